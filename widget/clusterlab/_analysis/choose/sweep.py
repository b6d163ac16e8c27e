"""The explorer's sweep over k, which judges the current method and is reported as it grows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clusterlab._analysis.clusterers.base import Clusterer, Criterion
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import report, stage
from clusterlab._methods.distances import EUCLIDEAN
from clusterlab._methods.sweep import SweepStage, sweep_sample_size, sweep_stages
from clusterlab._methods.sweep.reach import EVERY_COUNT_UP_TO, affordable_clusters

# The range grows by doubling, so that moving the slider seldom starts another sweep.
_REACHES = (EVERY_COUNT_UP_TO, 25, 50, 100, 200)


def sample_size(space: FittedSpace) -> int | None:
    """How many rows the sweep samples, or None if it takes all. Nothing else samples sooner."""
    size = sweep_sample_size(space.matrix)
    return size if space.is_sampled_past(size) else None


def of_kmeans(space: FittedSpace) -> SweepStage:
    """Up to its suggestion."""
    return _until_suggestion(space, None, EVERY_COUNT_UP_TO)[0]


def suggested(space: FittedSpace, clusterer: Clusterer) -> int:
    """By the method's own criterion, or else by the sweep. It is 1 if there seem to be no clusters."""
    if criterion := clusterer.criterion(space):
        return criterion.best
    return _until_suggestion(space, _judged(space, clusterer), EVERY_COUNT_UP_TO)[0].suggested or 1


def measure(space: FittedSpace, clusterer: Clusterer) -> SweepStage:
    """The whole sweep, which goes past the count that the method is asked for."""
    judged, asked = _judged(space, clusterer), clusterer.count
    usual = EVERY_COUNT_UP_TO
    if not isinstance(asked, int) or asked < _until_suggestion(space, judged, usual)[0].n_clusters[-1]:
        return _measure(space, judged, usual)
    reach = next((each for each in _REACHES if each > asked), _REACHES[-1])
    return _measure(space, judged, max(usual, min(reach, affordable_clusters(space.matrix))))


def _judged(space: FittedSpace, clusterer: Clusterer) -> Clusterer | None:
    """The method whatever its count, or None if k-means stands in for it."""
    has_own_sweep = clusterer.series(space) or clusterer.criterion(space)
    return clusterer.with_count("auto") if has_own_sweep else None


@stage("Trying other numbers of clusters")
def _measure(space: FittedSpace, judged: Clusterer | None, reach: int) -> SweepStage:
    result, rest = _until_suggestion(space, judged, reach)
    # A cancelled generator is spent, so the next try starts afresh.
    for result in rest.pop() if rest else _start(space, judged, reach):
        report(result)
    return result


@stage("Choosing the number of clusters")
def _until_suggestion(
    space: FittedSpace, judged: Clusterer | None, reach: int
) -> tuple[SweepStage, list[Iterator[SweepStage]]]:
    """The sweep up to its suggestion, and in a list the generator of the rest, for ``_measure`` to pop."""
    results = _start(space, judged, reach)
    for result in results:
        report(result)
        if result.suggested is not None:
            break
    return result, [results]


def _start(space: FittedSpace, judged: Clusterer | None, reach: int) -> Iterator[SweepStage]:
    series, criterion = (judged.series(space), judged.criterion(space)) if judged else (None, None)
    rows, metric = space.pairwise, space.distance
    if space.measured.given is not None and not (series and series.takes_distances):
        rows, metric = space.matrix, EUCLIDEAN
    stages = sweep_stages(
        rows,
        _counts_beside(criterion, reach) if criterion else None,
        at_least=reach,
        sample_size=sample_size(space),
        fit=series.fit if series else None,
        metric=metric,
    )
    if judged and series:
        stages = (replace(each, method=judged.title) for each in stages)
    return (_with_criterion(each, criterion) for each in stages) if criterion else stages


def _counts_beside(criterion: Criterion, reach: int) -> list[int]:
    """The search for the best may have strayed far past it, where the other measures would cost much."""
    counts = criterion.counts[np.isfinite(criterion.values)]
    return [1, 2, *counts[counts <= max(2 * reach, 2 * criterion.best)].tolist()]


def _with_criterion(result: SweepStage, criterion: Criterion) -> SweepStage:
    known = dict(zip(criterion.counts.tolist(), criterion.values, strict=True))
    values = np.array([known.get(count, np.nan) for count in result.n_clusters.tolist()])
    return replace(
        result,
        suggested=result.suggested and criterion.best,
        criterion_name=criterion.name,
        criterion=np.where(np.isfinite(values), values, np.nan),
    )
