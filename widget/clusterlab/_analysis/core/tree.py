"""The explorer's tree: over rows, or over weighted micro-clusters when there are too many rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._analysis.core import limits
from clusterlab._analysis.core.space import FittedSpace, sample_rows
from clusterlab._analysis.core.stages import identify, stage
from clusterlab._arrays import group_means
from clusterlab._kernels.progress import portion
from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, nearest_centers
from clusterlab._methods.trees import build_tree, cut_by_count, linkage_obstacle
from clusterlab._methods.trees.thinning import leaves_before

_SEARCHED_TO_THE_END = ("ward", "centroid", "single")  # The others compare all pairs of rows in the end.
_SHORT_RUN = KMeansSettings(init_trials=1, refine=False, max_iter=5)


@dataclass(frozen=True, eq=False)
class RowGroups:
    """Each row's leaf, and each leaf's number of rows."""

    labels: np.ndarray
    sizes: np.ndarray


@dataclass(frozen=True, eq=False)
class MicroClusters(RowGroups):
    centers: np.ndarray
    seeds: np.ndarray
    """Each row joined the nearest of these. The centres are the means that came of it."""


@dataclass(frozen=True, eq=False)
class Tree:
    id: str
    linkage: str | None
    """None if the tree is a method's own, and so is not there to be cut."""
    metric: Distance
    merges: np.ndarray
    """SciPy's linkage matrix."""
    micro_clusters: RowGroups | None
    title: str
    height_label: str = "Merge height"
    notes: Sequence[str] = ()

    @property
    def n_leaves(self) -> int:
        return len(self.merges) + 1

    @property
    def leaf_sizes(self) -> np.ndarray:
        return np.ones(self.n_leaves, int) if self.micro_clusters is None else self.micro_clusters.sizes

    def leaf_labels(self, labels: np.ndarray) -> np.ndarray:
        """The commonest label of each leaf's rows."""
        if self.micro_clusters is None:
            return labels
        n_labels = int(labels.max()) + 2
        pairs = self.micro_clusters.labels.astype(np.intp) * n_labels + labels + 1
        return np.bincount(pairs, minlength=self.n_leaves * n_labels).reshape(-1, n_labels).argmax(axis=1) - 1

    def for_rows(self, leaf_values: np.ndarray) -> np.ndarray:
        return leaf_values if self.micro_clusters is None else leaf_values[self.micro_clusters.labels]

    def rows_below(self, node: int) -> np.ndarray:
        starts = leaves_before(self.merges)
        count = self.merges[node - self.n_leaves, 3] if node >= self.n_leaves else 1
        places = starts[: self.n_leaves] - starts[node]
        return self.for_rows((places >= 0) & (places < count))

    def cut(self, n_clusters: int) -> np.ndarray:
        """Each row's *path*: clusters are numbered in the order that lowering the cut splits them off.

        At a split the side with more rows keeps its number, and so its colour. The browser numbers
        its cuts the same way, which is how colours stay put while the cut is dragged.
        """
        n_clusters = min(n_clusters, self.n_leaves)
        groups = cut_by_count(self.merges, n_clusters)
        top = range(2 * self.n_leaves - n_clusters, 2 * self.n_leaves - 1)
        children = {node: self.merges[node - self.n_leaves, :2].astype(int).tolist() for node in top}
        tips = [node for pair in children.values() for node in pair if node not in top] or [top.stop - 1]
        group_of = dict(zip(tips, groups[self._any_leaf(tips)], strict=True))
        group_sizes = np.bincount(groups, self.leaf_sizes)
        sizes = {tip: group_sizes[group] for tip, group in group_of.items()}
        for node, (left, right) in children.items():
            sizes[node] = sizes[left] + sizes[right]
        paths = {top.stop - 1: 0}
        for path, (node, (left, right)) in enumerate(reversed(children.items()), 1):
            heavy, light = (left, right) if sizes[left] >= sizes[right] else (right, left)
            paths[heavy], paths[light] = paths.pop(node), path
        path_of_group = np.empty(n_clusters, np.int16)
        path_of_group[[group_of[tip] for tip in paths]] = list(paths.values())
        return self.for_rows(path_of_group[groups])

    def _any_leaf(self, nodes: list[int]) -> np.ndarray:
        found = np.array(nodes)
        while (is_merge := found >= self.n_leaves).any():
            found[is_merge] = self.merges[found[is_merge] - self.n_leaves, :2].min(axis=1)
        return found


@stage("Building the tree")
def grow_tree(space: FittedSpace, linkage: str) -> Tree:
    is_large = space.is_sampled_past(_most_exact_rows(space, linkage))
    micro = _find_micro_clusters(space) if is_large and space.measured.given is None else None
    # A linkage that rests on means takes the coordinates, and the straight lines between them.
    follows_distance = linkage_obstacle(linkage, space.distance) is None
    rows, metric = (space.pairwise, space.distance) if follows_distance else (space.matrix, EUCLIDEAN)
    leaves, weights = (micro.centers, micro.sizes) if micro else (rows, None)
    merges = build_tree(leaves, linkage, metric=metric, weights=weights)
    title, notes = f"{linkage.capitalize()} linkage", list[str]()
    if micro:
        title += f" over {len(micro.sizes):,} micro-clusters"
        built = f"The tree is built over {len(micro.sizes):,} weighted k-means micro-clusters."
        notes.append(f"{built} {limits.FOR_EVERY_ROW}")
    return Tree(identify(space, linkage), linkage, metric, merges, micro, title, notes=notes)


def _most_exact_rows(space: FittedSpace, linkage: str) -> int:
    """How many rows' exact tree takes under about a second."""
    if sparse.issparse(space.matrix) or space.width > limits.WIDE_COLUMNS:
        return limits.EXACT_WIDE_TREE_ROWS
    is_searched = linkage in _SEARCHED_TO_THE_END and space.distance.follows_lengths
    if is_searched and space.width <= limits.NARROW_COLUMNS:
        return min(limits.EXACT_NARROW_TREE_VALUES // space.width, limits.EXACT_NARROW_TREE_ROWS)
    return limits.EXACT_TREE_ROWS


@stage("Building the tree")
def _find_micro_clusters(space: FittedSpace) -> MicroClusters:
    """A short k-means run on a sample places the centres; then every row joins its nearest."""
    matrix = space.matrix
    affordable = max(limits.MAX_CLUSTERS, limits.MICRO_CLUSTER_VALUES // matrix.shape[1])
    count = min(limits.MICRO_CLUSTERS, affordable)
    sample = matrix[sample_rows(matrix.shape[0], 10 * count)]
    with portion(0, 0.4):
        centers = _place_centers(sample, count)
    with portion(0.4, 1):
        nearest = nearest_centers(matrix, centers)
    sizes = np.bincount(nearest)
    labels = (np.cumsum(sizes > 0) - 1).astype(np.int16)[nearest]
    sizes, seeds = sizes[sizes > 0], centers[np.flatnonzero(sizes)]
    return MicroClusters(labels, sizes, group_means(matrix, labels, len(sizes)), seeds)


def _place_centers(sample: Matrix, count: int) -> np.ndarray:
    """Seeding reads all rows for each centre. If that is dear, the rows are first divided into cells."""
    if sample.size * count <= limits.SEEDING_WORK:
        return fit_kmeans(sample, count, _SHORT_RUN).centers
    cells = fit_kmeans(sample, math.isqrt(count), _SHORT_RUN).labels
    shares = np.bincount(cells) / len(cells)
    parts = [(sample[cells == cell], max(1, int(share * count))) for cell, share in enumerate(shares)]
    return np.vstack([fit_kmeans(rows, own_count, _SHORT_RUN).centers for rows, own_count in parts])
