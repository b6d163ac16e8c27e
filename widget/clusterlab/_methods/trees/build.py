"""Building a tree: the arguments, and the choice of algorithm."""

from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._kernels.trees import clusters
from clusterlab._kernels.trees.numbering import number_merges
from clusterlab._methods.distance_matrices import as_distances, warn_if_condensed
from clusterlab._methods.distance_matrices.layout import count_rows
from clusterlab._methods.distances import EUCLIDEAN, Distance, find_distance
from clusterlab._methods.inputs import Matrix, check_choice, check_values
from clusterlab._methods.trees.divisive import divide
from clusterlab._methods.trees.duplicates import first_occurrences
from clusterlab._methods.trees.searched import merge_by_search, suits_search
from clusterlab._methods.trees.stored import merge_precomputed, merge_remaining, merge_rows

_AGGLOMERATIVE = {
    "single": clusters.SINGLE,
    "complete": clusters.COMPLETE,
    "average": clusters.AVERAGE,
    "centroid": clusters.CENTROID,
    "ward": clusters.WARD,
}
LINKAGES = (*_AGGLOMERATIVE, "divisive")
_FOR_ANY_METRIC = ("single", "complete", "average")


def linkage(X: Any, method: str = "ward", *, metric: str = "euclidean") -> np.ndarray:
    """Cluster rows into a tree.

    Parameters
    ----------
    X
        Rows of numbers, dense or sparse. A 1-D input is one column. With ``metric="precomputed"``, the
        distances among the rows instead: a square matrix, or a condensed one as ``pdist`` gives.
    method
        How far apart two clusters are: their ``"single"`` nearest pair of rows, their ``"complete"``
        farthest pair, the ``"average"`` pair, the distance between each ``"centroid"``, or by
        ``"ward"``'s rule the root of twice the k-means cost that merging them adds. These five are
        exact. ``"divisive"`` works from the top: it splits each cluster by 2-means, at a height that
        is the root of twice the cluster's k-means cost.
    metric
        ``"euclidean"``. Single, complete and average linkage also take ``"manhattan"``,
        ``"chebyshev"``, ``"cosine"`` and ``"correlation"``. All but divisive take ``"precomputed"``.
        Ward and centroid linkage then assume that the distances are Euclidean, as SciPy's do.

    Returns
    -------
    numpy.ndarray
        SciPy's linkage matrix. Row ``i`` merges the clusters in its first two columns into cluster
        ``n_rows + i``, at the height in its third. The fourth counts the new cluster's rows.
        Heights never fall, except under centroid linkage.

    Raises
    ------
    MemoryError
        If the distances must be stored, and cannot fit. For a precomputed matrix of n rows, 12 n² bytes
        must fit in 80% of the memory.

    Warns
    -----
    UserWarning
        If ``X`` looks like distances, square or condensed, and the metric is not ``"precomputed"``.

    See Also
    --------
    cut_tree : Flat clusters from the result.

    Examples
    --------
    >>> linkage([0, 1, 4], "single")
    array([[0., 1., 1., 2.],
           [2., 3., 3., 3.]])
    """
    distance = find_distance(metric)
    _check_pairing(method, distance)
    if distance.is_given:  # A condensed matrix stays so, which halves the memory.
        return build_tree(as_distances(X), method, metric=distance)
    matrix = distance.read(X)
    warn_if_condensed(X, matrix)
    return build_tree(matrix, method, metric=distance)


def linkage_obstacle(linkage: str, metric: Distance) -> str | None:
    """Why a linkage cannot honour a metric, or None if it can."""
    if metric.is_euclidean or linkage in _FOR_ANY_METRIC:
        return None
    if not metric.is_given:
        return (
            f"The method {linkage!r} rests on means, so it needs the Euclidean metric. "
            f"With {metric.name!r}, use one of {', '.join(map(repr, _FOR_ANY_METRIC))}."
        )
    if linkage == "divisive":
        return (
            "The method 'divisive' splits by 2-means, so it needs the rows themselves and the Euclidean "
            f"metric. With 'precomputed', use one of {', '.join(map(repr, _AGGLOMERATIVE))}."
        )
    return None


def build_tree(
    matrix: Matrix, method: str, *, metric: Distance = EUCLIDEAN, weights: np.ndarray | None = None
) -> np.ndarray:
    """``linkage``, where each row stands for ``weights`` equal rows but is counted as one leaf.

    Under "precomputed" the matrix is from ``as_square_distances`` or ``as_distances``.
    """
    _check_pairing(method, metric)
    if metric.is_given:
        weights = _check_weights(weights, count_rows(matrix))
        return number_merges(merge_precomputed(_AGGLOMERATIVE[method], matrix, weights))
    check_values(matrix)
    weights = _check_weights(weights, matrix.shape[0])
    rows = metric.prepare(matrix)

    # Copies merge first under every linkage. As weights they cost nothing, and leave no ties at zero.
    firsts = first_occurrences(rows)
    is_first = firsts == np.arange(len(firsts))
    distinct, copies = np.flatnonzero(is_first), np.flatnonzero(~is_first)
    rows = rows[distinct] if len(copies) else rows
    log = _merge_distinct(rows, np.bincount(firsts, weights)[distinct], method, metric)
    if len(copies):
        log[:, :2] = distinct[log[:, :2].astype(np.intp)]
        log = np.vstack([np.column_stack([firsts[copies], copies, np.zeros(len(copies))]), log])
    return number_merges(log)


def _merge_distinct(rows: Matrix, weights: np.ndarray, method: str, metric: Distance) -> np.ndarray:
    if len(weights) == 1:
        return np.empty((0, 3))
    if method == "divisive":
        return divide(rows, weights)
    code = _AGGLOMERATIVE[method]
    # Single and complete linkage need only the order of the distances. An average needs a rule of its own.
    has_rule = metric.is_euclidean or metric.is_half_square or method != "average"
    if sparse.issparse(rows) or not (metric.follows_lengths and has_rule):
        return merge_rows(code, rows, weights, metric)
    if method == "average" and metric.is_half_square:
        code = clusters.MEAN_SQUARE
    log = _merge_euclidean(code, rows, weights)
    log[:, 2] = metric.from_lengths(log[:, 2])
    return log


def _merge_euclidean(code: int, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if suits_search(code, *rows.shape):
        return merge_by_search(code, rows, weights)
    return merge_remaining(clusters.Clusters.of_rows(code, rows, weights), np.arange(len(rows)))


def _check_pairing(method: Any, metric: Distance) -> None:
    if obstacle := linkage_obstacle(check_choice(method, "method", LINKAGES), metric):
        raise ValueError(obstacle)


def _check_weights(weights: np.ndarray | None, n_rows: int) -> np.ndarray:
    if weights is None:
        return np.ones(n_rows)
    counts = np.asarray(weights, np.float64)
    if counts.shape != (n_rows,) or not (np.isfinite(counts) & (counts >= 1)).all():
        raise ValueError(f"weights must give a count of at least 1 for each of the {n_rows:,} rows.")
    return counts
