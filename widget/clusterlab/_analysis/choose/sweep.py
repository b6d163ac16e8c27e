"""The explorer's sweep over k, which measures the current method and is reported as it grows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from clusterlab._analysis.choose.counts import advise_counts
from clusterlab._analysis.clusterers.base import Clusterer, Criterion
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import FittedSpace, Space
from clusterlab._analysis.core.stages import report, stage
from clusterlab._methods.choose import FIRST_REACH, counts_up_to
from clusterlab._methods.distances import EUCLIDEAN
from clusterlab._methods.inputs import as_matrix, check_values
from clusterlab._methods.kmeans.settings import check_random_state
from clusterlab._methods.sweep import SweepResult, SweepStage, check_counts, sweep_sample_size, sweep_stages

# The range grows by doubling, so that moving the slider seldom starts another sweep.
_REACHES = (FIRST_REACH, 25, 50, 100, 200)


def sweep(
    X: Any, n_clusters: Iterable[int] = range(1, 11), *, random_state: int | np.random.Generator | None = 0
) -> SweepResult:
    """Run k-means for several numbers of clusters, measure each, and suggest one.

    Each run starts from the centres of the one before and is then refined, so the cost never rises.
    Every row is measured, and exact silhouettes take time that grows with the square of their number.
    The suggestion is the count whose clusters other methods bear out best, as ``suggest`` judges them.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_columns)
    n_clusters : iterable of int
        The numbers to try. Any above the number of rows are left out.
    random_state : int, Generator or None
        The seed. One seed gives one result, with any number of threads.

    Returns
    -------
    SweepResult
        With ``n_clusters``, ``inertia``, ``silhouette``, ``gap``, ``gap_error``, ``stability`` and
        ``suggested``, which is 1 when the rows show no structure.

    Examples
    --------
    >>> result = sweep([0, 1, 2, 10, 11, 12], range(1, 4))
    >>> result.inertia, result.suggested
    (array([154. ,   4. ,   2.5]), 2)
    """
    check_random_state(random_state)
    check_values(matrix := as_matrix(X))
    counts = check_counts(n_clusters, matrix.shape[0])
    *_, last = sweep_stages(matrix, counts, random_state=random_state)
    # Where a further cluster gains nothing, there are no more distinct rows.
    usable = counts[np.isfinite(last.gap) & (counts > 1)].tolist()
    space = Space(read_data(matrix), scale="none").fit() if usable else None
    suggested = advise_counts(space, KMeans(), usable).suggested if space else 1
    return SweepResult(
        counts, last.inertia, last.silhouette, last.gap, last.gap_error, last.stability, suggested
    )


def sample_size(space: FittedSpace) -> int | None:
    """How many rows the sweep samples, or None if it takes all. Nothing else samples sooner."""
    size = sweep_sample_size(space.matrix)
    return size if space.is_sampled_past(size) else None


def measure(space: FittedSpace, clusterer: Clusterer) -> SweepStage:
    """The whole sweep, which goes past the count that the method is asked for."""
    has_own = clusterer.series(space) or clusterer.criterion(space)
    asked = clusterer.count if isinstance(clusterer.count, int) else 0
    reach = next((each for each in _REACHES if each > asked), _REACHES[-1])
    reach = max(FIRST_REACH, min(reach, limits.TRIED_CENTER_VALUES // space.width))
    return _measure(space, clusterer.with_count("auto") if has_own else KMeans(), reach)


@stage("Trying other numbers of clusters")
def _measure(space: FittedSpace, method: Clusterer, reach: int) -> SweepStage:
    series, criterion = method.series(space), method.criterion(space)
    rows, metric = space.pairwise, space.distance
    if space.measured.given is not None and not (series and series.takes_distances):
        rows, metric = space.matrix, EUCLIDEAN

    def advise() -> tuple[int, list[int], list[int]]:
        suggested, rivals = advise_counts(space, method)
        beyond = [] if criterion else [*counts_up_to(max([suggested, *rivals]) * 5 // 4), suggested + 1]
        return suggested, rivals, beyond

    stages = sweep_stages(
        rows,
        _counts_beside(criterion, reach) if criterion else [1, *counts_up_to(reach), reach],
        sample_size=sample_size(space),
        fit=series.fit if series else None,
        metric=metric,
        advise=advise,
    )
    for each in stages:
        result = replace(each, method=method.title) if series else each
        report(result := _with_criterion(result, criterion) if criterion else result)
    return result


def _counts_beside(criterion: Criterion, reach: int) -> list[int]:
    """The search for the best may have strayed far past it, where the other measures would cost much."""
    counts = criterion.counts[np.isfinite(criterion.values)]
    return [1, 2, *counts[counts <= max(2 * reach, 2 * criterion.best)].tolist()]


def _with_criterion(result: SweepStage, criterion: Criterion) -> SweepStage:
    known = dict(zip(criterion.counts.tolist(), criterion.values, strict=True))
    values = np.array([known.get(count, np.nan) for count in result.n_clusters.tolist()])
    return replace(
        result, criterion_name=criterion.name, criterion=np.where(np.isfinite(values), values, np.nan)
    )
