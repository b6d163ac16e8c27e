"""From a log of merges to SciPy's linkage matrix."""

import numpy as np

from clusterlab._kernels.jit import helper, kernel


def number_merges(log: np.ndarray) -> np.ndarray:
    """The matrix of a log that is in its final order. A cluster may go by any of its rows."""
    n_rows = len(log) + 1
    tree = np.empty((len(log), 4))
    _number(log, np.arange(n_rows), np.arange(n_rows), np.ones(n_rows), tree)
    return tree


def sort_merges(log: np.ndarray) -> np.ndarray:
    """Order by height the merges of a linkage that has no inversions but those of rounding."""
    _lift_inversions(log, np.zeros(len(log) + 1))
    return sort_by_height(log)


def sort_by_height(log: np.ndarray) -> np.ndarray:
    """A stable sort, by way of a much quicker one when no two heights are equal."""
    order = log[:, 2].argsort()
    if not np.diff(log[order, 2]).all():
        order = log[:, 2].argsort(kind="stable")
    return log.take(order, axis=0)


@helper
def find_root(parents: np.ndarray, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


@kernel
def _lift_inversions(log: np.ndarray, heights: np.ndarray) -> None:
    for step in range(len(log)):
        kept, absorbed = int(log[step, 0]), int(log[step, 1])
        log[step, 2] = heights[kept] = max(log[step, 2], heights[kept], heights[absorbed])


@kernel
def _number(
    log: np.ndarray, parents: np.ndarray, nodes: np.ndarray, leaves: np.ndarray, tree: np.ndarray
) -> None:
    for step in range(len(log)):
        a, b = find_root(parents, int(log[step, 0])), find_root(parents, int(log[step, 1]))
        if leaves[a] < leaves[b]:
            a, b = b, a
        tree[step, 0], tree[step, 1] = min(nodes[a], nodes[b]), max(nodes[a], nodes[b])
        tree[step, 2], tree[step, 3] = log[step, 2], leaves[a] + leaves[b]
        parents[b], nodes[a], leaves[a] = a, len(parents) + step, tree[step, 3]
