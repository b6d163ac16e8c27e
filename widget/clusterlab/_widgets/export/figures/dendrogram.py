"""The tree."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from clusterlab._widgets.export.figures.content import MOST_VECTOR_MARKS, Content
from clusterlab._widgets.export.figures.legend import add_legend


def draw(figure: Figure, content: Content) -> None:
    run, axes = content.run, figure.subplots()
    tree, n_leaves = run.tree, run.tree.n_leaves
    children = tree.merges[:, :2].astype(int)
    heights = np.append(np.zeros(n_leaves), tree.merges[:, 2])
    stems, labels = _lay_out(children, tree.leaf_sizes, tree.leaf_labels(run.clustering.labels))
    nodes, parents = children.ravel(), np.repeat(np.arange(n_leaves, len(stems)), 2)
    elbows = [(stems[a], heights[b]) for a, b in ((nodes, nodes), (nodes, parents), (parents, parents))]
    lines = LineCollection(
        list(np.transpose(elbows, (2, 0, 1))), colors=content.colors[labels[nodes]], lw=0.8
    )
    lines.set_rasterized(n_leaves > MOST_VECTOR_MARKS)
    axes.add_collection(lines)
    if run.clustering.tree and 1 < run.clustering.count <= n_leaves:
        axes.axhline(heights[len(heights) - run.clustering.count :][:2].mean(), color="black", ls="--", lw=1)
    axes.set(title=f"Dendrogram: {tree.title}", ylabel=tree.height_label)
    axes.set(xlim=(0, run.space.prepared.n_rows), ylim=(0, 1.05 * heights.max() or 1), xticks=[])
    axes.set_xlabel("Rows, in the tree's order")
    add_legend(figure, content.colors, content.names, run.clustering.labels, "Noise")


def _lay_out(children: np.ndarray, sizes: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's place across the plot, and the cluster that all its leaves share, or -1."""
    pairs, widths, shared = children.tolist(), sizes.tolist(), labels.tolist()
    for left, right in pairs:
        widths.append(widths[left] + widths[right])
        shared.append(shared[left] if shared[left] == shared[right] else -1)
    starts = [0] * len(widths)
    for node, (left, right) in reversed(list(enumerate(pairs, len(sizes)))):
        starts[left], starts[right] = starts[node], starts[node] + widths[left]
    stems = [start + width / 2 for start, width in zip(starts, sizes, strict=False)]
    for left, right in pairs:
        stems.append((stems[left] + stems[right]) / 2)
    return np.array(stems), np.array(shared)
