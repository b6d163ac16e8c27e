"""Flat clusters from a linkage matrix.

Everything here climbs the tree by pointer jumping, which halves the depth in each array operation,
so a deep tree needs neither recursion nor a compiled loop.
"""

import math
import numbers
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clusterlab._methods.inputs import check_cluster_count

# Heights that differ by less than this share are one height, reached by two roundings.
_TIE_TOLERANCE = 1e-10


def cut_tree(Z: ArrayLike, n_clusters: int | None = None, *, height: float | None = None) -> np.ndarray:
    """Cut a tree into flat clusters, by count or by height.

    Parameters
    ----------
    Z
        A linkage matrix, from ``linkage`` or from SciPy.
    n_clusters
        Make the merges in their order until exactly this many clusters remain.
    height
        Make every merge at this height or under it. After an inversion, where a merge is lower
        than one inside it, the outer merge waits for the inner one.

    Returns
    -------
    numpy.ndarray
        Each row's cluster, numbered from 0 in order of first appearance.

    Warns
    -----
    UserWarning
        If ``n_clusters`` falls between two merges of equal height, so that other clusters are as good.

    Examples
    --------
    >>> cut_tree(linkage([0, 1, 4, 20], "single"), height=3)
    array([0, 0, 0, 1])
    """
    tree = _as_tree(Z)
    if (n_clusters is None) == (height is None):
        raise TypeError("Give exactly one of n_clusters and height.")
    if height is not None:
        return _label_leaves(tree, _merges_within(tree, _check_height(height)))
    count = check_cluster_count(n_clusters, len(tree) + 1)
    if splits_tie(tree, count):
        warnings.warn(
            f"The cut into {count:,} clusters splits a tie between merges at height "
            f"{tree[1 - count, 2]:.6g}, so other clusters are as good. Cut by height to keep ties together.",
            stacklevel=2,
        )
    return cut_by_count(tree, count)


def cut_by_count(Z: np.ndarray, n_clusters: int) -> np.ndarray:
    """The labels of ``cut_tree``, for a valid matrix and count."""
    return _label_leaves(Z, np.arange(len(Z)) <= len(Z) - n_clusters)


def splits_tie(Z: np.ndarray, n_clusters: int) -> bool:
    """Whether the last merge made and the first one left out are equally high."""
    if not 1 < n_clusters <= len(Z):
        return False
    return math.isclose(Z[-n_clusters, 2], Z[1 - n_clusters, 2], rel_tol=_TIE_TOLERANCE)


def _parents(tree: np.ndarray, made: np.ndarray) -> np.ndarray:
    """Each node's parent under the merges made. A root is its own parent."""
    parents = np.arange(2 * len(tree) + 1)
    parents[tree[made, :2].astype(np.intp)] = len(tree) + 1 + np.flatnonzero(made)[:, None]
    return parents


def _label_leaves(tree: np.ndarray, made: np.ndarray) -> np.ndarray:
    roots = _parents(tree, made)
    while not np.array_equal(higher := roots[roots], roots):
        roots = higher
    _, first_leaves, clusters = np.unique(roots[: len(tree) + 1], return_index=True, return_inverse=True)
    return first_leaves.argsort().argsort()[clusters]


def _merges_within(tree: np.ndarray, height: float) -> np.ndarray:
    """Which merges neither exceed a height nor contain one that does."""
    n_leaves = len(tree) + 1
    ancestors = _parents(tree, np.ones(len(tree), bool))
    too_high = np.concatenate([np.zeros(n_leaves, bool), tree[:, 2] > height])
    for _ in range(n_leaves.bit_length()):
        too_high[ancestors[too_high]] = True
        ancestors = ancestors[ancestors]
    return ~too_high[n_leaves:]


def _check_height(height: Any) -> float:
    if isinstance(height, bool) or not isinstance(height, numbers.Real):
        raise TypeError(f"height must be a number, not {height!r}.")
    if not float(height) >= 0:
        raise ValueError(f"height must be at least 0, not {height}.")
    return float(height)


def _as_tree(Z: ArrayLike) -> np.ndarray:
    try:
        tree = np.asarray(Z, np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"Z must be the matrix of numbers that linkage returns: {error}") from None
    if fault := _find_fault(tree):
        raise ValueError(f"Z is not a linkage matrix: {fault}. Pass the result of linkage.")
    return tree


def _find_fault(tree: np.ndarray) -> str | None:
    if tree.ndim != 2 or tree.shape[1] != 4:
        return f"it must have 4 columns, but its shape is {tree.shape}"
    if not (np.isfinite(tree) & (tree >= 0)).all():
        return "it has a negative, missing or infinite value"
    children = tree[:, :2]
    if not np.array_equal(np.sort(children, axis=None), np.arange(2 * len(tree))):
        return f"its first two columns must name each of the clusters 0 to {2 * len(tree) - 1:,} once"
    early = np.flatnonzero(children.max(axis=1) > len(tree) + np.arange(len(tree)))
    return f"row {early[0]} merges a cluster before it is formed" if len(early) else None
