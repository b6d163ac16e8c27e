"""HDBSCAN as the user calls it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.density.selection import check_cluster_size, select_clusters
from clusterlab._methods.density.spanning import reachability_tree
from clusterlab._methods.distance_matrices import warn_if_condensed
from clusterlab._methods.distances import find_distance
from clusterlab._methods.inputs import check_integer


@dataclass(frozen=True, eq=False)
class HDBSCANResult:
    """Clusters of dense rows, and the tree that they were chosen from.

    Attributes
    ----------
    labels
        Each row's cluster, numbered in order of first appearance, or -1 for noise.
    probabilities
        How firmly each row belongs to its cluster: 1 at its heart, less at its edge, and 0 for noise.
    linkage_matrix
        SciPy's matrix for single linkage under the mutual reachability distance.
    """

    labels: np.ndarray
    probabilities: np.ndarray
    linkage_matrix: np.ndarray


def hdbscan(
    X: Any, min_cluster_size: int = 5, *, min_samples: int | None = None, metric: str = "euclidean"
) -> HDBSCANResult:
    """Find dense clusters of any shape, and leave the rows between them as noise.

    The definitions are scikit-learn's. All rows are never one cluster, so a single group is all noise.

    Parameters
    ----------
    X
        Rows of numbers, dense or sparse. A 1-D input is one column. With ``metric="precomputed"``, the
        distances among the rows instead: a square matrix, or a condensed one as ``pdist`` gives.
    min_cluster_size
        The fewest rows that count as a cluster.
    min_samples
        A row's density is judged by the distance within which it has this many rows, itself included.
        More give a smoother density and more noise. The default is ``min_cluster_size``.
    metric
        ``"euclidean"``, ``"manhattan"``, ``"chebyshev"``, ``"cosine"``, ``"correlation"`` or
        ``"precomputed"``.

    Returns
    -------
    HDBSCANResult
        With ``labels``, ``probabilities`` and ``linkage_matrix``.

    Warns
    -----
    UserWarning
        If ``X`` looks like distances, square or condensed, and the metric is not ``"precomputed"``.

    Examples
    --------
    >>> hdbscan([0, 1, 2, 10, 11, 12, 50], 3).labels
    array([ 0,  0,  0,  1,  1,  1, -1])
    """
    size, distance = check_cluster_size(min_cluster_size), find_distance(metric)
    count = size if min_samples is None else check_integer(min_samples, "min_samples")
    matrix = distance.read(X)
    if not distance.is_given:
        warn_if_condensed(X, matrix)
    if count > (n_rows := matrix.shape[0]):
        name = "min_samples, which defaults to min_cluster_size," if min_samples is None else "min_samples"
        rows = "is only 1 row" if n_rows == 1 else f"are only {n_rows:,} rows"
        raise ValueError(f"{name} is {count:,}, but there {rows}. Ask for at most {n_rows:,}.")
    tree = reachability_tree(matrix, count, distance)
    return HDBSCANResult(*select_clusters(tree, size), tree)
