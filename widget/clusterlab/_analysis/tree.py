"""The explorer's tree: over rows, or over weighted micro-clusters when there are too many rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._analysis import limits
from clusterlab._analysis.space import FittedSpace, sample_rows
from clusterlab._analysis.stages import identify, stage
from clusterlab._arrays import group_means
from clusterlab._kernels.progress import portion
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, nearest_centers
from clusterlab._methods.trees import build_tree, cut_by_count, linkage_obstacle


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
    metric: str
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
        is_below = np.arange(2 * self.n_leaves - 1) == node
        for merge in reversed(range(len(self.merges))):
            if is_below[self.n_leaves + merge]:
                is_below[self.merges[merge, :2].astype(int)] = True
        return self.for_rows(is_below[: self.n_leaves])

    def cut(self, n_clusters: int) -> np.ndarray:
        """Each row's *path*: clusters are numbered in the order that lowering the cut splits them off.

        At a split the side with more rows keeps its number, and so its colour. The browser numbers
        its cuts the same way, which is how colours stay put while the cut is dragged.
        """
        n_clusters = min(n_clusters, self.n_leaves)
        groups = cut_by_count(self.merges, n_clusters)
        sizes = self.leaf_sizes.tolist()
        any_leaf = list(range(self.n_leaves))
        children = self.merges[:, :2].astype(int).tolist()
        for left, right in children:
            sizes.append(sizes[left] + sizes[right])
            any_leaf.append(any_leaf[left])
        paths = {len(sizes) - 1: 0}
        for path in range(1, n_clusters):
            left, right = children[-path]
            heavy, light = (left, right) if sizes[left] >= sizes[right] else (right, left)
            paths[heavy], paths[light] = paths.pop(len(sizes) - path), path
        path_of_group = np.empty(n_clusters, np.int16)
        path_of_group[groups[[any_leaf[node] for node in paths]]] = list(paths.values())
        return self.for_rows(path_of_group[groups])


@stage("Building the tree")
def grow_tree(space: FittedSpace, linkage: str) -> Tree:
    is_wide = sparse.issparse(space.matrix) or space.width > limits.WIDE_COLUMNS
    is_large = space.is_sampled_past(limits.EXACT_WIDE_TREE_ROWS if is_wide else limits.EXACT_TREE_ROWS)
    micro = _find_micro_clusters(space) if is_large and space.measured.given is None else None
    # A linkage that rests on means takes the coordinates, and the straight lines between them.
    follows_distance = linkage_obstacle(linkage, space.distance.metric) is None
    rows, metric = (
        (space.pairwise, space.distance.metric) if follows_distance else (space.matrix, "euclidean")
    )
    leaves, weights = (micro.centers, micro.sizes) if micro else (rows, None)
    merges = build_tree(leaves, linkage, metric=metric, weights=weights)
    title, notes = f"{linkage.capitalize()} linkage", list[str]()
    if micro:
        title += f" over {len(micro.sizes):,} micro-clusters"
        built = f"The tree is built over {len(micro.sizes):,} weighted k-means micro-clusters."
        notes.append(f"{built} {limits.FOR_EVERY_ROW}")
    return Tree(identify(space, linkage), linkage, metric, merges, micro, title, notes=notes)


@stage("Building the tree")
def _find_micro_clusters(space: FittedSpace) -> MicroClusters:
    """A short k-means run on a sample places the centres; then every row joins its nearest."""
    matrix = space.matrix
    affordable = max(limits.MAX_CLUSTERS, limits.MICRO_CLUSTER_VALUES // matrix.shape[1])
    count = min(limits.MICRO_CLUSTERS, affordable)
    sample = matrix[sample_rows(matrix.shape[0], 10 * count)]
    with portion(0, 0.4):
        centers = fit_kmeans(sample, count, KMeansSettings(init_trials=1, refine=False, max_iter=5)).centers
    with portion(0.4, 1):
        nearest = nearest_centers(matrix, centers)
    sizes = np.bincount(nearest)
    labels = (np.cumsum(sizes > 0) - 1).astype(np.int16)[nearest]
    sizes, seeds = sizes[sizes > 0], centers[np.flatnonzero(sizes)]
    return MicroClusters(labels, sizes, group_means(matrix, labels, len(sizes)), seeds)
