"""How many of each row's true neighbours a map keeps beside it."""

from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._kernels.dense_distances import squared_distances
from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix, as_matrix, check_integer
from clusterlab._methods.neighbor_map.rows import as_points
from clusterlab._methods.neighbors import nearest_rows

_WORK = 2e9  # The multiply-adds of about a tenth of a second.
_QUERY_LIMITS = 50, 1000  # Shares spread by about 0.2, which leaves standard errors of 0.03 and 0.006.
_SCOUT_SPACING, _FEWEST_SCOUTS = 32, 1000  # One row in so many scouts for a shortlist.
_TIE = 1e-6  # Distances within this share of each other tie: values stored as float32 are rounded that much.


def kept_neighbors(matrix: Matrix, points: Any, *, metric: Distance = EUCLIDEAN, k: int = 10) -> float:
    """The share of a row's ``k`` nearest rows that are among its ``k`` nearest points, on average.

    Of rows that tie for the last places, any will do. Large data is judged by a fixed sample of its rows,
    each against all rows. Under "precomputed" the matrix is from ``as_square_distances``.
    """
    n_rows = matrix.shape[0]
    points, k = as_points(points, n_rows, "points"), check_integer(k, "k")
    if k >= n_rows - 1:
        return 1.0
    count = min(n_rows, int(np.clip(_WORK / (n_rows * metric.pair_cost(matrix)), *_QUERY_LIMITS)))
    queries = np.sort(np.random.default_rng(0).choice(n_rows, count, replace=False))
    with portion(0, 0.7):
        true = _nearest_others(matrix, queries, k, metric)
    with portion(0.7, 1):
        shown = _nearest_others(points, queries, k, EUCLIDEAN)
    to_true, to_shown = np.hsplit(_measure(matrix, queries, np.hstack([true, shown]), metric), 2)

    radii = to_true.max(axis=1, keepdims=True)
    # Rows of one direction are rounded apart when they are scaled to length 1.
    slack = _TIE * radii + (np.finfo(np.float64).eps if metric.is_half_square else 0)
    n_tied_places = (to_true >= radii - slack).sum(axis=1)
    n_inside, n_tied = (to_shown < radii - slack).sum(axis=1), (abs(to_shown - radii) <= slack).sum(axis=1)
    return float((n_inside + np.minimum(n_tied, n_tied_places)).mean() / k)


def _nearest_others(matrix: Matrix, queries: np.ndarray, k: int, metric: Distance) -> np.ndarray:
    if metric.is_given or matrix.shape[0] <= _SCOUT_SPACING * max(_FEWEST_SCOUTS, k + 1):
        found = nearest_rows(matrix, matrix[queries], k + 1, metric=metric).indices
    else:
        with portion(0, 0.9):
            rows = _shortlist(matrix, queries, k + 1, metric)
        with portion(0.9, 1):
            found = rows[nearest_rows(matrix[rows], matrix[queries], k + 1, metric=metric).indices]
    is_own = found == queries[:, None]
    is_own[:, -1] |= ~is_own.any(axis=1)  # Earlier copies can push a row off its own list.
    return found[~is_own].reshape(len(queries), k)


def _shortlist(matrix: Matrix, queries: np.ndarray, k: int, metric: Distance) -> np.ndarray:
    """Rows that include ``k`` nearest of every query: its nearest among some scouts, and all nearer ones.

    For so few queries, one plain pass over the rows costs far less than arranging them for a search.
    """
    n_rows, is_dense = matrix.shape[0], not sparse.issparse(matrix)
    scouts = np.random.default_rng(0).choice(n_rows, n_rows // _SCOUT_SPACING, replace=False)
    with portion(0, 0.2):
        scouted = nearest_rows(matrix[scouts], matrix[queries], k, metric=metric)
    radii, is_listed = scouted.distances[:, -1], np.zeros(n_rows, bool)
    for span in row_spans(n_rows, len(queries), cells=2**19):
        checkpoint(0.2 + 0.8 * span.start / n_rows)
        if is_dense and metric.is_euclidean:
            is_listed[span] = (squared_distances(matrix[queries], matrix[span]) < radii[:, None] ** 2).any(
                axis=0
            )
        else:
            stack = np.vstack if is_dense else sparse.vstack
            rows = metric.prepare(as_matrix(stack([matrix[queries], matrix[span]])))
            block = metric.between(rows[: len(queries)], rows[len(queries) :])
            is_listed[span] = (block < radii[:, None]).any(axis=0)
    is_listed[scouts[scouted.indices]] = True
    return np.flatnonzero(is_listed)


def _measure(matrix: Matrix, queries: np.ndarray, others: np.ndarray, metric: Distance) -> np.ndarray:
    """From each query to the rows on its line of ``others``."""
    if metric.is_given:
        return matrix[queries[:, None], others]
    lines = []
    for span in row_spans(len(queries), 1, cells=16, fewest=16):
        count = len(queries[span])
        rows = metric.prepare(matrix[np.concatenate([queries[span], others[span].ravel()])])
        block = metric.between(rows[:count], rows[count:]).reshape(count, count, -1)
        lines.append(block[np.arange(count), np.arange(count)])
    return np.vstack(lines)
