"""Choosing the number of components by the Bayesian information criterion."""

import math
from collections.abc import Callable

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import Matrix, check_integer, check_values
from clusterlab._methods.kmeans import prepare
from clusterlab._methods.mixture.climb import Climber, Summit
from clusterlab._methods.mixture.fit import bic, draw_sample
from clusterlab._methods.mixture.floors import variance_floors
from clusterlab._methods.mixture.settings import CORRELATED, TRIAL_ITERATIONS, MixtureSettings, check_mixture
from clusterlab._methods.mixture.starts import from_kmeans

_SAMPLE_ROWS = 5000  # Fifty for each of a hundred components.
_SAMPLE_CELLS, _FEWEST_ROWS = 2**21, 200  # Wide rows cost more, so fewer are taken.
_ROWS_PER_COLUMN = 4  # What the widest matrices need, to be estimated at all.
_REFINED_WORK = 2**24  # Past this many cells times centres, refining a start takes a good part of a second.
_PATIENCE = 4  # How many counts in a row may fail to beat the best before the search hurries on.
_STRAY_SHARE = 0.1  # The share of rows that may be outliers, in components too small to estimate.


def choose_mixture_count(
    matrix: Matrix,
    covariance: str = "full",
    *,
    random_state: int | np.random.Generator | None = 0,
    most: int = 100,
) -> tuple[int, np.ndarray, np.ndarray]:
    """The count with the lowest BIC, the counts tried in rising order, and their BICs.

    The BICs are those of a sample if there are many rows. One is infinite if the rows cannot support so
    many components. Values count as rounded, or each level of a column of whole numbers would earn a
    component of its own.
    """
    settings = MixtureSettings(covariance, max_iter=TRIAL_ITERATIONS, random_state=random_state)
    most = check_integer(most, "most")
    n_rows, n_columns = matrix.shape
    check_values(matrix)
    check_mixture(n_rows, n_columns, sparse.issparse(matrix), covariance)
    needed = max(_FEWEST_ROWS, _ROWS_PER_COLUMN * n_columns if covariance in CORRELATED else 0)
    size = max(needed, min(_SAMPLE_ROWS, _SAMPLE_CELLS // n_columns))
    sample, positions = draw_sample(matrix, size, np.random.default_rng(random_state))
    climber = Climber(sample, positions, n_rows, variance_floors(sample, as_rounded=True), settings)
    rows = prepare(sample)

    def score(count: int) -> float:
        refine = len(positions) * n_columns * count <= _REFINED_WORK
        with portion(0, 0):  # How far the search will go is not known.
            summit = climber.climb(
                *from_kmeans(rows, count, np.random.default_rng(random_state), refine=refine)
            )
        if count > 1 and not _is_supported(summit, count):
            return math.inf
        return bic(summit.components, summit.log_likelihood, len(positions))

    # A BIC that is higher by 1 for each row is half a unit of log-likelihood for each: plainly worse.
    scores = _search(score, min(most, len(positions)), near_miss=len(positions))
    counts = np.array(sorted(scores))
    return _best(scores), counts, np.array([scores[count] for count in counts])


def _is_supported(summit: Summit, count: int) -> bool:
    """Whether the likelihood comes from the rows, rather than from the floor under the variances."""
    sizes, n_columns = np.bincount(summit.labels), summit.components.centers.shape[1]
    if len(sizes) < count:
        return False
    if summit.components.covariance == "tied":
        return bool(sizes.sum() - count >= n_columns)
    needed = n_columns + 1 if summit.components.covariance == "full" else 2
    return bool(sizes[sizes < needed].sum() <= _STRAY_SHARE * sizes.sum())


def _best(scores: dict[int, float]) -> int:
    return min(sorted(scores), key=scores.__getitem__)


def _search(score: Callable[[int], float], most: int, near_miss: float) -> dict[int, float]:
    """Go up by about a fifth at a time, then halve the gaps beside the best until none is left.

    On a grid of clusters the score is level for many counts before it falls. So out of patience, the
    search still goes up in longer strides for as long as it stays within ``near_miss`` of the best.
    """
    scores = {1: score(1)}
    while True:
        best, last = _best(scores), max(scores)
        above = sorted(count for count in scores if count > best)
        below = max((count for count in scores if count < best), default=best)
        if last < most and len(above) < _PATIENCE:
            count = min(most, last + max(1, last // 5))
        elif last < most and scores[last] < scores[best] + near_miss:
            count = min(most, last + last // 2)
        elif best - below > 1:
            count = (below + best) // 2
        elif above and above[0] - best > 1:
            count = (best + above[0]) // 2
        else:
            return scores
        scores[count] = score(count)
