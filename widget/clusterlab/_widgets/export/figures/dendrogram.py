"""The tree."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from clusterlab._analysis.describe.color_by import color_by_column
from clusterlab._analysis.describe.leaf_names import leaf_names
from clusterlab._analysis.run import Run
from clusterlab._widgets.export.figures.content import MOST_VECTOR_MARKS, Content
from clusterlab._widgets.export.figures.legend import add_cluster_legend, add_column_key, colors_of
from clusterlab._widgets.export.figures.palette import FADED
from clusterlab._widgets.export.figures.text import inches_for, plain

_MOST_NAMED_LEAVES, _LONGEST_NAME, _FONT_SIZE = 200, 40, 7
_LEAF_INCHES = 0.115
_STRIP = 0.03
"""The height of the strip under the leaves, as a share of the tree's."""


def draw(figure: Figure, content: Content) -> None:
    run, axes = content.run, figure.subplots()
    tree, n_leaves = run.plan.tree, run.plan.tree.n_leaves
    children = tree.merges[:, :2].astype(int)
    heights = np.append(np.zeros(n_leaves), tree.merges[:, 2])
    stems, labels = _lay_out(children, tree.leaf_sizes, tree.leaf_labels(run.clustering.labels))
    nodes, parents = children.ravel(), np.repeat(np.arange(n_leaves, len(stems)), 2)
    corners = [(stems[a], heights[b]) for a, b in ((nodes, nodes), (nodes, parents), (parents, parents))]
    elbows = np.transpose(corners, (2, 0, 1))
    is_selected = np.bincount(tree.for_rows(np.arange(n_leaves)), content.is_selected) > 0
    colors = content.colors[labels]
    colors[_lay_out(children, tree.leaf_sizes, is_selected.astype(int))[1] < 1, 3] = 2 * FADED
    # The bar across belongs to the merge above, so one that joins two clusters is neutral.
    segments = [*elbows[:, :2], *elbows[:, 1:]]
    lines = LineCollection(segments, colors=colors[np.append(nodes, parents)], lw=0.9, capstyle="projecting")
    lines.set_rasterized(n_leaves > MOST_VECTOR_MARKS)
    axes.add_collection(lines)
    if run.clustering.tree and 1 < run.clustering.count <= n_leaves:
        axes.axhline(heights[len(heights) - run.clustering.count :][:2].mean(), color="black", ls="--", lw=1)
    top = 1.05 * heights.max() or 1
    axes.set(title=_title(run), xlim=(0, run.space.n_rows), ylim=(0, top), xticks=[])
    axes.set_ylabel(tree.height_label)
    is_named = not tree.micro_clusters and n_leaves <= _MOST_NAMED_LEAVES
    if is_named:
        _add_names(figure, axes, stems[:n_leaves], leaf_names(run.space, run.state.color_by), is_selected)
    else:
        axes.set_xlabel("Rows, in the tree's order")
    add_cluster_legend(figure, content)
    if run.state.color_by is not None and not tree.micro_clusters:
        column = color_by_column(run.space, run.state.color_by)
        strip = colors_of(column)[column.codes[stems[:n_leaves].argsort()]]
        extent = (0, n_leaves, -_STRIP * top, 0)
        axes.imshow(strip[None], extent=extent, aspect="auto", interpolation="nearest")
        axes.set_ylim(-_STRIP * top, top)
        axes.spines["bottom"].set_visible(False)
        if column.is_continuous or not is_named:
            add_column_key(figure, axes, column)


def _title(run: Run) -> str:
    tree = run.plan.tree
    distance = "" if tree.metric.is_euclidean else f", {tree.metric.name} distance"
    return f"Dendrogram: {tree.title}{distance}"


def _add_names(
    figure: Figure, axes: Any, places: np.ndarray, names: list[str], is_selected: np.ndarray
) -> None:
    order = places.argsort()
    texts = [plain(names[leaf], _LONGEST_NAME) for leaf in order]
    axes.set_xticks(places[order], texts, rotation=90, fontsize=_FONT_SIZE)
    for label, leaf in zip(axes.get_xticklabels(), order, strict=True):
        label.set_alpha(None if is_selected[leaf] else 0.45)
    axes.tick_params("x", length=0, pad=2)
    width, height = figure.get_size_inches()
    figure.set_size_inches(
        max(width, _LEAF_INCHES * len(texts) + 0.6), height + inches_for(texts, _FONT_SIZE)
    )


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
