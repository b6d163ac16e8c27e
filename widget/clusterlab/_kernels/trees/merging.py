"""Two ways to merge clusters from their nearest neighbours, with no matrix of distances."""

import math

import numpy as np

from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.trees.clusters import Clusters, merge
from clusterlab._kernels.trees.search import Neighbours, Probes, search
from clusterlab._kernels.trees.sieve import Sieve, place, vacate
from clusterlab._kernels.trees.tournament import ROOT, set_key

_WORK_PER_CALL = 2**25


@kernel
def merge_mutual(names: np.ndarray, clusters: Clusters, neighbours: Neighbours, log: np.ndarray) -> None:
    """Merge all clusters that are each other's neighbours.

    This is right if a merged cluster is never nearer to a third than both of its parts were, which
    holds for every linkage but the centroid's.
    """
    n_merges = 0
    for name in names:
        other = neighbours.nearest[name]
        if (
            name < other
            and neighbours.nearest[other] == name
            and _is_fresh(clusters, neighbours, name)
            and _is_fresh(clusters, neighbours, other)
        ):
            _merge_and_log(clusters, neighbours, name, other, log, n_merges)
            n_merges += 1


@kernel
def merge_cheapest(
    slots: np.ndarray,
    winners: np.ndarray,
    probes: Probes,
    sieve: Sieve,
    clusters: Clusters,
    neighbours: Neighbours,
    log: np.ndarray,
) -> int:
    """Merge the cheapest pair until the log is full or a checkpoint is due, and return the work done.

    Each pair was seen by a search from one of its clusters, after both were formed. So a stale cost
    still bounds the pairs that it covered, and needs a new search only when it is the lowest.
    """
    costs, n_merges, work = neighbours.costs, 0, 0
    while n_merges < len(log) and work < _WORK_PER_CALL:
        name = winners[ROOT]
        other = neighbours.nearest[name]
        if _is_fresh(clusters, neighbours, name):
            _merge_and_log(clusters, neighbours, name, other, log, n_merges)
            n_merges += 1
            place(sieve, clusters, slots[name])
            vacate(sieve, slots[other])
            set_key(winners, costs, other, np.inf)
        probes.slots[0] = slots[name]
        work += search(1, probes, sieve, clusters, neighbours)
        set_key(winners, costs, name, costs[name])
    return work


@helper
def _is_fresh(clusters: Clusters, neighbours: Neighbours, name: int) -> bool:
    return clusters.sizes[neighbours.nearest[name]] == neighbours.seen_sizes[name]


@helper
def _merge_and_log(
    clusters: Clusters, neighbours: Neighbours, kept: int, absorbed: int, log: np.ndarray, row: int
) -> None:
    log[row, 0], log[row, 1], log[row, 2] = kept, absorbed, math.sqrt(neighbours.costs[kept])
    merge(clusters, kept, absorbed)
