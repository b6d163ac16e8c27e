"""A large tree, reduced to what can be drawn."""

import numpy as np

from clusterlab._kernels.trees.numbering import number_merges


def thin_tree(tree: np.ndarray, n_leaves: int) -> tuple[np.ndarray, np.ndarray]:
    """The tree among some evenly spaced leaves, and for every leaf the one of those that it joins first.

    The merges must be in order of height. Those that are kept keep their true heights.
    """
    n_all = len(tree) + 1
    starts = leaves_before(tree)
    # Each gap between two neighbours in the tree's order is closed by one merge.
    gaps = starts[tree[:, 1].astype(np.intp)] - 1
    merge_of_gap = np.empty(len(tree), np.intp)
    merge_of_gap[gaps] = np.arange(len(tree))
    kept = np.linspace(0, n_all - 1, n_leaves).round().astype(np.intp)
    joins = np.maximum.reduceat(merge_of_gap, kept[:-1])
    order = joins.argsort()
    thinned = number_merges(np.column_stack([order, order + 1, tree[joins[order], 2]]))
    return thinned, np.searchsorted(gaps[joins], starts[:n_all])


def leaves_before(tree: np.ndarray) -> np.ndarray:
    """How many leaves lie to the left of each node. Each pass doubles how far up a node has summed."""
    n_leaves, (left, right) = len(tree) + 1, tree[:, :2].T.astype(np.intp)
    root = 2 * n_leaves - 2
    above, starts = np.full(root + 1, root), np.zeros(root + 1, np.intp)
    above[left] = above[right] = np.arange(n_leaves, root + 1)
    starts[right] = np.append(np.ones(n_leaves), tree[:, 3])[left]
    while above.min() < root:
        starts, above = starts + starts.take(above), above.take(above)
    return starts
