"""From a tree to HDBSCAN's clusters, in a few passes over its merges.

Going down the tree, a *branch* sheds groups that are too small, until it vanishes or forks into two
branches that are both large enough. Its *stability* sums, over its rows, the range of densities through
which each stayed in it. Branch 0 is the trunk, and a fork's two branches are consecutive.
"""

from typing import NamedTuple, Self

import numpy as np

from clusterlab._kernels.jit import kernel
from clusterlab._kernels.trees.numbering import find_root

NOISE = -1
_TRUNK = 0
_NOT_SHED = -1.0


class _Branches(NamedTuple):
    parents: np.ndarray
    births: np.ndarray
    """The density at which each begins."""
    deaths: np.ndarray
    stabilities: np.ndarray
    best_below: np.ndarray
    """The most stability that a choice among its descendants can have."""
    chosen: np.ndarray
    """The branch that is the cluster of this one's rows, or ``NOISE``."""
    labels: np.ndarray

    @classmethod
    def room_for(cls, count: int) -> Self:
        parents, chosen, labels = np.full((3, count), NOISE)
        births, deaths, stabilities, best_below = np.zeros((4, count))
        return cls(parents, births, deaths, stabilities, best_below, chosen, labels)


def label_stable_branches(tree: np.ndarray, min_size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each leaf's label, numbered by first appearance, and its probability."""
    n_rows = len(tree) + 1
    branches = _Branches.room_for(2 * (n_rows // min_size) + 1)
    owners, shed_at = np.full(2 * n_rows - 1, _TRUNK), np.full(2 * n_rows - 1, _NOT_SHED)
    labels, probabilities = np.full(n_rows, NOISE), np.zeros(n_rows)
    _choose(branches, _condense(tree, min_size, branches, owners, shed_at))
    _label(branches, owners, shed_at, labels, probabilities)
    return labels, probabilities


@kernel
def _condense(
    tree: np.ndarray, min_size: int, branches: _Branches, owners: np.ndarray, shed_at: np.ndarray
) -> int:
    """Give each node its last branch and the density at which that shed it. Counts the branches."""
    n_rows, n_branches = len(tree) + 1, 1
    for step in range(len(tree) - 1, -1, -1):
        branch, shed = owners[n_rows + step], shed_at[n_rows + step]
        left, right = int(tree[step, 0]), int(tree[step, 1])
        owners[left] = owners[right] = branch
        if shed != _NOT_SHED:
            shed_at[left] = shed_at[right] = shed
            continue
        density = branches.deaths[branch] = 1 / abs(tree[step, 2])
        # Copies of a row are infinitely dense, and infinity less infinity is no number.
        stay = density - branches.births[branch] if density > branches.births[branch] else 0.0
        left_size = tree[left - n_rows, 3] if left >= n_rows else 1.0
        forks = min(left_size, tree[step, 3] - left_size) >= min_size
        for child, size in (left, left_size), (right, tree[step, 3] - left_size):
            if forks:
                owners[child] = n_branches
                branches.parents[n_branches], branches.births[n_branches] = branch, density
                n_branches += 1
            elif size < min_size:
                shed_at[child] = density
            else:
                continue
            branches.stabilities[branch] += size * stay
    return n_branches


@kernel
def _choose(branches: _Branches, n_branches: int) -> None:
    """Choose the branches, none within another and not the trunk, with the most stability in all."""
    parents, stabilities, best_below = branches.parents, branches.stabilities, branches.best_below
    for branch in range(n_branches - 1, _TRUNK, -1):
        best_below[parents[branch]] += max(stabilities[branch], best_below[branch])
    for branch in range(_TRUNK + 1, n_branches):
        inherited = branches.chosen[parents[branch]]
        is_cluster = inherited == NOISE and stabilities[branch] >= best_below[branch]
        branches.chosen[branch] = branch if is_cluster else inherited


@kernel
def _label(
    branches: _Branches,
    owners: np.ndarray,
    shed_at: np.ndarray,
    labels: np.ndarray,
    probabilities: np.ndarray,
) -> None:
    n_clusters = 0
    for row in range(len(labels)):
        branch = branches.chosen[owners[row]]
        if branch != NOISE:
            if branches.labels[branch] == NOISE:
                branches.labels[branch] = n_clusters
                n_clusters += 1
            labels[row], death = branches.labels[branch], branches.deaths[branch]
            probabilities[row] = shed_at[row] / death if shed_at[row] < death else 1.0


@kernel
def spread_labels(edges: np.ndarray, parents: np.ndarray, labels: np.ndarray) -> None:
    """Along sorted edges, let each group of noise take the label of the first cluster that it meets."""
    for edge in range(len(edges)):
        a, b = find_root(parents, int(edges[edge, 0])), find_root(parents, int(edges[edge, 1]))
        if labels[a] == NOISE:
            parents[a] = b
        elif labels[b] == NOISE:
            parents[b] = a
    for row in range(len(labels)):
        labels[row] = labels[find_root(parents, row)]
