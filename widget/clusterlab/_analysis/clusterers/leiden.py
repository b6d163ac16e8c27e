"""Leiden's communities of the neighbour graph, as a tree that can be cut anywhere."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.clusterers.base import Candidate, Count, Hierarchical, Series
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering, from_labels
from clusterlab._analysis.core.controls import Control
from clusterlab._analysis.core.neighbors import shared_neighbors
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import identify, stage
from clusterlab._analysis.core.subspace import DistinctSpace, distinct_rows
from clusterlab._analysis.core.tree import RowGroups, Tree
from clusterlab._kernels.progress import portion
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix, check_integer
from clusterlab._methods.leiden import link_neighbors, merge_communities, without_copies
from clusterlab._methods.neighbor_map import map_sample_size
from clusterlab._methods.neighbors import Neighbors, find_neighbors_quickly, search_among
from clusterlab._methods.trees import cut_by_count

_NEIGHBORS = 10, 30  # Fewer let one group fall apart by chance, and more cost time and gain nothing.
_LINKAGE = "modularity"


@dataclass(frozen=True)
class Leiden(Hierarchical):
    n_clusters: Count = "auto"
    random_state: int = 0

    label, has_keywords, cuts_tree = "Leiden", True, True

    @property
    def shown_linkage(self) -> str:
        return _LINKAGE

    def __post_init__(self) -> None:
        check_integer(self.random_state, "random_state", lowest=0)

    def tree(self, space: FittedSpace) -> Tree:
        return _community_tree(space, self.random_state)

    def fit(self, space: FittedSpace) -> Clustering:
        tree = self.tree(space)
        return from_labels(space, tree.cut(int(self.n_clusters)), tree=tree)

    @classmethod
    def candidates(cls, space: FittedSpace, counts: Sequence[int]) -> Iterator[Candidate]:
        tree = cls().tree(space)
        for count in counts:
            labels = tree.for_rows(cut_by_count(tree.merges, min(count, tree.n_leaves)))
            yield Candidate(cls(count), labels, "{} communities of neighbours")

    def series(self, space: FittedSpace) -> Series:
        def cuts(rows: Matrix, counts: np.ndarray) -> Iterator[np.ndarray]:
            neighbors = find_neighbors_quickly(rows, neighbor_count(rows.shape[0]), metric=space.distance)
            kinds = np.arange(rows.shape[0])
            merges, leaves = _grow(rows, space.distance, kinds, self.random_state, neighbors)
            return (cut_by_count(merges, min(count, len(merges) + 1))[leaves] for count in counts)

        return Series(cuts, takes_distances=True)

    def controls(self, space: FittedSpace) -> list[Control]:
        return [Control("random_state", "Seed", self.random_state, "Equal seeds give equal runs")]


def neighbor_count(n_rows: int) -> int:
    """The root of the rows, so that in a small table a row's neighbours are not mostly of other groups."""
    return min(n_rows - 1, int(np.clip(math.isqrt(n_rows), *_NEIGHBORS)))


@stage("Finding the communities")
def _community_tree(space: FittedSpace, seed: int) -> Tree:
    within, distinct = distinct_rows(space)
    merges, leaves, notes = _merge(within, seed)
    leaves = leaves[distinct.places]
    title, groups = "Leiden's tree", None
    if len(merges) + 1 == space.n_rows:
        nodes = np.append(leaves.argsort(), np.arange(space.n_rows, 2 * space.n_rows))
        merges = np.column_stack([np.sort(nodes[merges[:, :2].astype(np.intp)]), merges[:, 2:]])
    else:
        title, groups = (
            f"{title} over {len(merges) + 1:,} communities",
            RowGroups(leaves, np.bincount(leaves)),
        )
    own = identify(space, _LINKAGE, seed)
    return Tree(own, _LINKAGE, space.distance, merges, groups, title, "log(1 + 1 / resolution)", notes)


@stage("Finding the communities")
def _merge(space: DistinctSpace, seed: int) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The merges, each row's leaf, and what was cut short."""
    rows, metric, kinds = space.pairwise, space.distance, space.distinct.kinds
    if not space.is_sampled_past(size := map_sample_size(rows, metric=metric)):
        with portion(0, 0.6):
            neighbors = shared_neighbors(space).first(neighbor_count(space.n_rows))
        with portion(0.6, 1):
            return *_grow(rows, metric, kinds, seed, neighbors), _of_recall(neighbors)
    sample, leaves = space.distinct.sample(size), np.empty(space.n_rows, np.int32)
    with portion(0, 0.5):
        linked = metric.take(rows, sample)
        neighbors = find_neighbors_quickly(linked, neighbor_count(size), metric=metric)
        merges, leaves[sample] = _grow(linked, metric, kinds[sample], seed, neighbors)
    with portion(0.5, 1):
        others = np.delete(np.arange(space.n_rows), sample)
        leaves[others] = leaves[sample][search_among(rows, sample, others, 1, metric).indices[:, 0]]
    leaves[kinds[sample]] = leaves[sample]
    sampled = f"Leiden links a sample of {size:,} rows, and each other row follows its nearest among them."
    return merges, leaves, [f"{sampled} {limits.FOR_EVERY_ROW}", *_of_recall(neighbors)]


def _of_recall(neighbors: Neighbors) -> list[str]:
    text = f"Leiden's quick search found about {neighbors.recall:.0%} of the true neighbours."
    return [f"{text} Set exact=True to find them all."] if neighbors.recall < 1 else []


def _grow(
    rows: Matrix, metric: Distance, kinds: np.ndarray, seed: int, neighbors: Neighbors
) -> tuple[np.ndarray, np.ndarray]:
    network, nodes = without_copies(link_neighbors(neighbors), kinds)

    def among(some: np.ndarray) -> np.ndarray:
        taken = metric.prepare(metric.take(rows, np.unique(nodes, return_index=True)[1][some]))
        return metric.between(taken, taken)

    merges, leaves = merge_communities(network, limits.MAX_CLUSTERS, among, np.random.default_rng(seed))
    return merges, leaves[nodes]
