"""Building a tree: the arguments, and the choice of algorithm."""

from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._kernels.trees import clusters
from clusterlab._kernels.trees.numbering import number_merges
from clusterlab._methods.distance_matrices import warn_if_distances
from clusterlab._methods.inputs import Matrix, as_matrix, check_choice, check_values
from clusterlab._methods.metrics import check_metric, prepare_rows
from clusterlab._methods.trees.divisive import divide
from clusterlab._methods.trees.duplicates import first_occurrences
from clusterlab._methods.trees.searched import merge_by_search, suits_search
from clusterlab._methods.trees.stored import merge_rows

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
        Rows of numbers, dense or sparse. A 1-D input is one column, never a list of distances.
    method
        How far apart two clusters are: their ``"single"`` nearest pair of rows, their ``"complete"``
        farthest pair, the ``"average"`` pair, the distance between each ``"centroid"``, or by
        ``"ward"``'s rule the root of twice the k-means cost that merging them adds. These five are
        exact. ``"divisive"`` works from the top: it splits each cluster by 2-means, at a height that
        is the root of twice the cluster's k-means cost.
    metric
        ``"euclidean"``. Single, complete and average linkage also take ``"manhattan"``,
        ``"chebyshev"`` and ``"cosine"``.

    Returns
    -------
    numpy.ndarray
        SciPy's linkage matrix. Row ``i`` merges the clusters in its first two columns into cluster
        ``len(X) + i``, at the height in its third. The fourth counts the new cluster's rows.
        Heights never fall, except under centroid linkage.

    Raises
    ------
    MemoryError
        If the distances must be stored, and cannot fit.

    See Also
    --------
    cut_tree : Flat clusters from the result.

    Examples
    --------
    >>> linkage([0, 1, 4], "single")
    array([[0., 1., 1., 2.],
           [2., 3., 3., 3.]])
    """
    matrix = as_matrix(X)
    warn_if_distances(matrix)
    return build_tree(matrix, method, metric=metric)


def build_tree(
    matrix: Matrix, method: str, *, metric: str = "euclidean", weights: np.ndarray | None = None
) -> np.ndarray:
    """``linkage``, where each row stands for ``weights`` equal rows but is counted as one leaf."""
    metric = _check_pairing(check_choice(method, "method", LINKAGES), check_metric(metric))
    check_values(matrix)
    weights = _check_weights(weights, matrix.shape[0])
    rows = prepare_rows(matrix, metric)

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


def _merge_distinct(rows: Matrix, weights: np.ndarray, method: str, metric: str) -> np.ndarray:
    if len(weights) == 1:
        return np.empty((0, 3))
    if method == "divisive":
        return divide(rows, weights)
    code = _AGGLOMERATIVE[method]
    if metric == "euclidean" and not sparse.issparse(rows) and suits_search(code, *rows.shape):
        return merge_by_search(code, rows, weights)
    return merge_rows(code, rows, weights, metric)


def _check_pairing(method: str, metric: str) -> str:
    if metric != "euclidean" and method not in _FOR_ANY_METRIC:
        raise ValueError(
            f"The method {method!r} rests on means, so it needs the Euclidean metric. "
            f"With {metric!r}, use one of {', '.join(map(repr, _FOR_ANY_METRIC))}."
        )
    return metric


def _check_weights(weights: np.ndarray | None, n_rows: int) -> np.ndarray:
    if weights is None:
        return np.ones(n_rows)
    counts = np.asarray(weights, np.float64)
    if counts.shape != (n_rows,) or not (np.isfinite(counts) & (counts >= 1)).all():
        raise ValueError(f"weights must give a count of at least 1 for each of the {n_rows:,} rows.")
    return counts
