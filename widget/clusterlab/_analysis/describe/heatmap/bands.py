"""A *band* is one line of the heatmap: a cluster, a row, or a run of rows that are neighbours in the tree."""

from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.tree import Tree
from clusterlab._methods.agreement import contingency_table

MOST_BANDS = 400
"""About one to a pixel. Up to as many again begin where the cluster changes."""


@dataclass(frozen=True, eq=False)
class Bands:
    of_row: np.ndarray
    sizes: np.ndarray
    clusters: np.ndarray
    """Each band's commonest cluster, or -1 for noise."""
    is_mixed: np.ndarray
    edges: np.ndarray
    """Where each band begins, and the last one ends, from 0 at the top to 1."""
    branches: np.ndarray
    """The tree's elbows, each a child's place and height, then its parent's. The highest merge is at 1."""

    def __len__(self) -> int:
        return len(self.sizes)


def cluster_bands(clustering: Clustering) -> Bands:
    """Equally tall, so that a small cluster can be read. Noise comes last."""
    of_row = np.where(clustering.labels < 0, clustering.count, clustering.labels).astype(np.int16)
    sizes = np.bincount(of_row, minlength=clustering.count)
    clusters = np.append(np.arange(clustering.count), -1)[: len(sizes)]
    edges = np.linspace(0, 1, len(sizes) + 1)
    return Bands(of_row, sizes, clusters, np.zeros(len(sizes), bool), edges, np.empty((0, 4)))


def tree_bands(clustering: Clustering, tree: Tree) -> Bands:
    """In the dendrogram's order, and as tall as they have rows. No leaf is divided."""
    labels, n_rows = clustering.labels, len(clustering.labels)
    starts, ends, stems = _place_nodes(tree)
    order = np.argsort(starts[: tree.n_leaves])
    begins = np.diff(starts[order] * MOST_BANDS // n_rows, prepend=-1) > 0
    changes = np.diff(tree.leaf_labels(labels)[order], prepend=-2) != 0
    if np.count_nonzero(changes) <= MOST_BANDS:
        begins |= changes
    of_leaf = np.empty(tree.n_leaves, np.int16)
    of_leaf[order] = np.cumsum(begins) - 1
    of_row, firsts = tree.for_rows(of_leaf), starts[order[begins]]

    counts = contingency_table(of_row.astype(np.intp), labels + 1, (len(firsts), clustering.count + 1))
    sizes = counts.sum(axis=1)

    spans_bands = firsts.searchsorted(starts, "right") < firsts.searchsorted(ends)
    heights = np.append(np.zeros(tree.n_leaves), tree.merges[:, 2])
    heights = np.where(spans_bands, heights / (heights.max() or 1), 0)
    parents = np.repeat(np.flatnonzero(spans_bands), 2)
    children = tree.merges[parents[::2] - tree.n_leaves, :2].astype(np.intp).ravel()
    branches = np.column_stack([part[at] for at in (children, parents) for part in (stems / n_rows, heights)])
    edges = np.append(firsts, n_rows) / n_rows
    return Bands(of_row, sizes, counts.argmax(axis=1) - 1, counts.max(axis=1) < sizes, edges, branches)


def _place_nodes(tree: Tree) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each node, counted in rows from the top: where it starts and ends, and where its stem is."""
    pairs, sizes = tree.merges[:, :2].astype(np.intp).tolist(), tree.leaf_sizes.tolist()
    for first, second in pairs:
        sizes.append(sizes[first] + sizes[second])
    starts = [0] * len(sizes)
    for node, (first, second) in reversed(list(enumerate(pairs, tree.n_leaves))):
        starts[first], starts[second] = starts[node], starts[node] + sizes[first]
    stems = [starts[leaf] + sizes[leaf] / 2 for leaf in range(tree.n_leaves)]
    for first, second in pairs:
        stems.append((stems[first] + stems[second]) / 2)
    return np.array(starts), np.add(starts, sizes), np.array(stems)
