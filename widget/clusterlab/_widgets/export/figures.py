"""The explorer's plots as files, drawn by Matplotlib so that no browser is needed."""

import re
from collections.abc import Callable
from colorsys import hls_to_rgb
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from clusterlab._analysis.describe.color_by import SHADES, color_by_column
from clusterlab._analysis.run import Run
from clusterlab._methods.inputs import check_choice
from clusterlab._methods.sweep import candidates

FORMATS = (".svg", ".png", ".pdf")
# The light palette of js/src/draw/palette.ts.
PALETTE = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #6a4fd0 #a3a321 #882255 #5c4630".split()  # noqa: SIM905
NEUTRAL, FADED = "#8f959c", 0.16

_MOST_VECTOR_MARKS = 5_000
_MOST_BARS, _MOST_TICKS = 2_000, 9
_MOST_LEGEND_ENTRIES = 25
_STYLE: Any = {
    "text.parse_math": False,  # A dollar sign in a column's name is a dollar sign.
    "text.usetex": False,
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
}


@dataclass(frozen=True, eq=False)
class _Content:
    run: Run
    colors: np.ndarray
    """RGBA by cluster. The last row serves label -1."""
    names: list[str]
    is_selected: np.ndarray
    """By prepared row. All True when nothing is selected."""


def check_request(path: str | PathLike[str], panel: str) -> None:
    check_choice(panel, "panel", _PANELS)
    if Path(path).suffix.lower() not in FORMATS:
        raise ValueError(f"The path must end in {', '.join(FORMATS)}, but it is {str(path)!r}.")


def save(path: str | PathLike[str], panel: str, run: Run) -> None:
    is_selected, slots = run.space.among_kept(run.state.selection), run.outcome.colors
    names = [run.naming.texts.get(cluster, f"Cluster {cluster}") for cluster in range(len(slots))]
    content = _Content(run, _colors(slots), names, is_selected if is_selected.any() else ~is_selected)
    with rc_context(_STYLE):
        figure = Figure(figsize=(7.5, 4.8), layout="constrained")
        _PANELS[panel](figure, content)
        figure.savefig(path, dpi=200)


def _colors(slots: Any) -> np.ndarray:
    def generated(slot: int) -> Any:
        return hls_to_rgb(slot * 137.508 % 360 / 360, 0.38 + 0.11 * (slot % 3), 0.6)

    return to_rgba_array([*(PALETTE[s] if s < len(PALETTE) else generated(s) for s in slots), NEUTRAL])


def _plain(text: str, longest: int = 60) -> str:
    """Without the control characters that XML cannot hold, and short enough to leave room for the plot."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _add_legend(figure: Figure, colors: np.ndarray, names: list[str], labels: np.ndarray, rest: str) -> None:
    n_rest, *sizes = np.bincount(labels + 1, minlength=len(names) + 1)
    entries = [*zip(colors, names, sizes, strict=False)][:_MOST_LEGEND_ENTRIES]
    entries += [(colors[-1], rest, n_rest)] if n_rest else []
    figure.legend(
        [Line2D([], [], marker="o", linestyle="", color=color) for color, _, _ in entries],
        [f" {_plain(name, 30)} ({size:,})" for _, name, size in entries],  # A leading "_" would hide it.
        loc="outside right upper",
        frameon=False,
        fontsize=8,
    )


def _scatter(figure: Figure, content: _Content) -> None:
    run, axes = content.run, figure.subplots()
    plane, (across, up) = run.layout, run.layout.axes
    labels, colors, names, rest = run.clustering.labels, content.colors, content.names, "Noise"
    is_shaded = False
    if run.state.color_by is not None:
        column = color_by_column(run.space, run.state.color_by)
        labels, names, rest, is_shaded = column.codes, column.levels, "missing", column.is_continuous
        colors = _add_shades(figure, axes, column.label, names) if is_shaded else _colors(range(len(names)))
    if not is_shaded:
        _add_legend(figure, colors, names, labels, rest)

    x, y = plane.points[:, run.space.drawn].astype(np.float64)
    centers = plane.project(run.clustering.centers)
    if plane.kind == "strip":
        y, centers[:, 1] = np.arange(len(x)) * 0.6180339887 % 1, 0.5
        axes.set_yticks([])
    else:
        axes.set_aspect(across.factor / up.factor, "datalim")  # Equal scales in the clustered space.
    faces = colors[labels[run.space.drawn]]
    faces[:, 3] = np.where(content.is_selected[run.space.drawn], 0.8, FADED)
    style = {"s": np.clip(320 / len(x) ** 0.45, 0.3, 30), "lw": 0, "rasterized": len(x) > _MOST_VECTOR_MARKS}
    axes.scatter(across.offset + across.factor * x, up.offset + up.factor * y, c=faces, **style)
    for cluster, center in enumerate(centers * [across.factor, up.factor] + [across.offset, up.offset]):
        ring = {"boxstyle": "circle", "fc": "white", "ec": content.colors[cluster], "lw": 2}
        axes.text(center[0], center[1], str(cluster), ha="center", va="center", fontsize=8, bbox=ring)
    axes.set(title=run.space.summary, xlabel=_plain(across.label), ylabel=_plain(up.label))
    for axis, drawn in ((across, axes.xaxis), (up, axes.yaxis)):
        if axis.ticks:
            _mark_ticks(drawn, {axis.offset + axis.factor * at: value for at, value in axis.ticks})


def _mark_ticks(axis: Any, ticks: dict[float, float]) -> None:
    gap, places = (max(ticks) - min(ticks)) / _MOST_TICKS, list[float]()
    for place in ticks:
        places += [place] * all(abs(place - other) > gap for other in places)
    axis.set_ticks(places, [f"{ticks[place]:,.12g}" for place in places])


def _add_shades(figure: Figure, axes: Any, label: str, ends: list[str]) -> np.ndarray:
    shades = axes.scatter([], [], c=[], cmap="viridis", vmin=0, vmax=1)
    figure.colorbar(shades, label=_plain(label)).set_ticks([0, 1], labels=ends)
    return np.vstack([shades.to_rgba(np.linspace(0, 1, SHADES)), to_rgba_array(NEUTRAL)])


def _silhouette(figure: Figure, content: _Content) -> None:
    axes, labels, measured = figure.subplots(), content.run.clustering.labels, content.run.silhouettes
    if len(content.names) < 2:
        raise ValueError(
            "The silhouette is undefined for fewer than two clusters, so there is nothing to draw."
        )
    top, middles = 0.0, []
    for cluster, color in enumerate(content.colors[:-1]):
        values = np.sort(measured.values[labels == cluster])[::-1]
        ranks = np.linspace(0, len(values), min(len(values), _MOST_BARS) + 1)
        ends = values[np.minimum(ranks.astype(int), len(values) - 1)]
        axes.fill_betweenx(top + ranks, ends, step="post", color=color, lw=0)
        middles.append(top + len(values) / 2)
        top += len(values) + len(labels) * min(0.025, 0.2 / len(content.names))
    axes.axvline(measured.mean, color="black", linestyle="--", lw=1)
    every = -(-len(middles) // _MOST_LEGEND_ENTRIES)
    axes.set_yticks(middles[::every], map(str, range(0, len(middles), every)))
    axes.invert_yaxis()
    title = f"Silhouettes: mean {measured.mean:.3f}" + (", estimated" if measured.error else "")
    axes.set(title=title, xlabel="Silhouette", ylabel="Rows by cluster")
    _add_legend(figure, content.colors, content.names, labels, "Noise")


def _dendrogram(figure: Figure, content: _Content) -> None:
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
    lines.set_rasterized(n_leaves > _MOST_VECTOR_MARKS)
    axes.add_collection(lines)
    if run.clustering.tree and 1 < run.clustering.count <= n_leaves:
        axes.axhline(heights[len(heights) - run.clustering.count :][:2].mean(), color="black", ls="--", lw=1)
    axes.set(title=f"Dendrogram: {tree.linkage.capitalize()} linkage", ylabel="Merge height")
    axes.set(xlim=(0, run.space.prepared.n_rows), ylim=(0, 1.05 * heights.max() or 1), xticks=[])
    axes.set_xlabel("Rows, in the tree's order")
    _add_legend(figure, content.colors, content.names, run.clustering.labels, "Noise")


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


def _sweep(figure: Figure, content: _Content) -> None:
    sweep = content.run.sweep
    measures = {"Cost": sweep.inertia, "Silhouette": sweep.silhouette}
    measures |= {"Gap": sweep.gap, "Stability": sweep.stability}
    bands = figure.subplots(len(measures), sharex=True)
    is_candidate = np.isin(sweep.n_clusters, candidates(sweep))
    for axes, (name, values) in zip(bands, measures.items(), strict=True):
        shown = axes.axvline(len(content.names), color=PALETTE[0], alpha=FADED, lw=12)
        axes.plot(sweep.n_clusters, values, ".-", color=NEUTRAL)
        (marks,) = axes.plot(sweep.n_clusters[is_candidate], values[is_candidate], "o", color=PALETTE[0])
        axes.set_ylabel(name)
    bands[0].set_title("Choosing k")
    bands[-1].set_xlabel("Number of clusters")
    bands[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.align_ylabels()
    figure.legend([shown, marks], ["Shown", "Candidate"], loc="outside right upper", frameon=False)


_PANELS: dict[str, Callable[[Figure, _Content], None]] = {
    "scatter": _scatter,
    "silhouette": _silhouette,
    "dendrogram": _dendrogram,
    "sweep": _sweep,
}
