"""Communities within communities, merged into a tree that has every number of clusters."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from clusterlab._kernels.trees.numbering import number_merges, sort_by_height
from clusterlab._methods.distances import PRECOMPUTED
from clusterlab._methods.leiden.communities import Network, find_communities, improve
from clusterlab._methods.trees import build_tree

_COARSEST = 0.1  # A lower resolution leaves little but the graph's connected parts.
_FINER = 3  # The factor between resolutions, which about doubles the communities.
_FAINT = 1e-4  # A resolution below that of any real link between large groups.
_ABOVE = 1.02  # How far a merge is drawn above one within it, so that a cut can pass between them.


def merge_communities(
    network: Network, n_leaves: int, among: Callable[[np.ndarray], np.ndarray], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A linkage matrix with at least ``n_leaves``, if there are that many nodes, and each node's leaf.

    Two groups merge at a height of log(1 + 1 / r), where r is the resolution below which that raises the
    modularity. ``among`` gives the square of distances among some nodes, which orders groups with no link.
    """
    levels = _nested_communities(network, n_leaves, rng)
    leaves, firsts = levels[-1], np.unique(levels[-1], return_index=True)[1]
    if len(firsts) == 1:
        return np.empty((0, 4)), leaves
    starts, others, weights, volumes = network.among(leaves, len(firsts))
    links = sparse.csr_array((weights, others, starts), shape=(len(firsts),) * 2).toarray()
    distances = among(firsts)
    resolutions = links * volumes.sum() / np.outer(volumes, volumes)
    resolutions += _FAINT / (1 + distances / (distances.mean() or 1))

    # The resolution of two groups is the mean of their members' by volume, so this is average linkage.
    # Each level at which two leaves are apart adds a whole step, so a community is finished before it joins.
    step = 2 * resolutions.max()
    gaps = step * sum(level[firsts, None] != level[firsts] for level in levels) - resolutions
    np.fill_diagonal(gaps, 0)
    tree = build_tree((gaps + gaps.T) / 2, "average", metric=PRECOMPUTED, weights=volumes / volumes.min())
    return _with_heights(tree, np.log1p(1 / (-tree[:, 2] % step))), leaves


def _nested_communities(network: Network, n_leaves: int, rng: np.random.Generator) -> list[np.ndarray]:
    resolution = _COARSEST
    levels = [find_communities(network, resolution, rng)]
    while levels[-1].max() + 1 < min(n_leaves, len(network.volumes)):
        network, resolution = network.within(levels[-1]), _FINER * resolution
        levels.append(improve(network, resolution, rng))
    return levels


def _with_heights(tree: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The same branches, merged in the order of other heights."""
    members, tops, log = list(range(len(tree) + 1)), [0.0] * (len(tree) + 1), []
    for (left, right), height in zip(tree[:, :2].astype(int).tolist(), heights.tolist(), strict=True):
        members.append(members[left])
        tops.append(max(height, _ABOVE * tops[left], _ABOVE * tops[right]))
        log.append((members[left], members[right], tops[-1]))
    return number_merges(sort_by_height(np.array(log)))
