"""The heatmap, with the tree or the clusters' names beside it."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from clusterlab._analysis.describe.heatmap.bands import Bands
from clusterlab._analysis.describe.heatmap.build import Heatmap, heatmap_of
from clusterlab._widgets.export.figures.content import MOST_VECTOR_MARKS, Content
from clusterlab._widgets.export.figures.palette import NEUTRAL, category_colors
from clusterlab._widgets.export.figures.text import inches_for, plain

DIVERGING = ("#1c549e", "#7caed6", "#f5f5f3", "#ec9474", "#aa1c2a")
"""The light colours of js/src/draw/palette.ts."""

_FONT_SIZE, _LONGEST_LABEL = 7, 40
_MOST_NAMED_ROWS, _MOST_LISTED_CLUSTERS = 120, 20
# In inches.
_PITCH, _TREE, _STRIP, _GAUGE, _KEY = 0.115, 0.9, 0.16, 0.12, 1.8


def draw(figure: Figure, content: Content) -> None:
    heatmap = heatmap_of(content.run)
    bands, is_by_row = heatmap.bands, heatmap.choices.by == "row"
    labels = [plain(column.label, _LONGEST_LABEL) for column in heatmap.columns]
    names = _band_names(heatmap, content)
    shares = np.bincount(bands.of_row, content.is_selected, len(bands)) / bands.sizes.clip(1)
    has_selection = not content.is_selected.all()

    widths = {
        "tree": _TREE * is_by_row,
        "selected": _GAUGE * has_selection,
        "clusters": _STRIP,
        "strip": _STRIP * (1 if is_by_row else 4) * bool(heatmap.strip),
        "cells": _cells_width(heatmap),
    }
    widths = {part: width for part, width in widths.items() if width}
    height = max(_PITCH * len(names), min(2.5, 0.4 * len(names))) if names else 5
    parts = figure.subplot_mosaic([list(widths)], width_ratios=list(widths.values()))
    for part, axes in parts.items():
        axes.set(xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[], frame_on=False)
        axes.tick_params(length=0, pad=2, labelsize=_FONT_SIZE)
        axes.xaxis.tick_top()
        headings = {"selected": "Selected", "clusters": "Cluster", "strip": heatmap.choices.strip}
        if heading := headings.get(part):
            axes.set_xticks([0.5], [plain(heading, _LONGEST_LABEL)], rotation=90)

    mesh = _draw_cells(parts["cells"], heatmap, labels, shares)
    _draw_clusters(parts["clusters"], bands, content, height)
    if is_by_row:
        _draw_tree(parts["tree"], bands)
    if has_selection:
        parts["selected"].barh(bands.edges[:-1], shares, np.diff(bands.edges), align="edge", color="black")
    if names:
        named = parts["cells"] if is_by_row else next(iter(parts.values()))
        named.yaxis.set_ticks_position("right" if is_by_row else "left")
        named.set_yticks((bands.edges[:-1] + bands.edges[1:]) / 2, names)
    entries = _cluster_entries(heatmap, content) + _draw_strip(parts.get("strip"), heatmap)
    _add_keys(figure, parts["cells"], mesh, heatmap, entries, height)

    def room(texts: list[str]) -> float:
        return inches_for(texts, _FONT_SIZE)

    across = sum(widths.values()) + room(names) + room([text for _, text in entries]) + 0.9
    down = height + room([*labels, "Selected", plain(heatmap.choices.strip or "", _LONGEST_LABEL)]) + 1
    figure.set_size_inches(max(across, 0.07 * len(heatmap.note) + 0.7), max(down, 0.135 * len(entries) + 0.3))
    figure.set_layout_engine("constrained", w_pad=0.03, wspace=0)
    figure.suptitle(f"Heatmap: {heatmap.note}", x=0.01, ha="left", fontsize=9)


def _cells_width(heatmap: Heatmap) -> float:
    return max(_PITCH * len(heatmap.columns), min(4, 0.45 * len(heatmap.columns)))


def _band_names(heatmap: Heatmap, content: Content) -> list[str]:
    if heatmap.choices.by == "row":
        names = heatmap.names if heatmap.names and len(heatmap.names) <= _MOST_NAMED_ROWS else []
        return [plain(name, _LONGEST_LABEL) for name in names]
    names, bands = [*content.names, "Noise"], heatmap.bands
    return [
        f"{plain(names[at], _LONGEST_LABEL)} ({n:,})"
        for at, n in zip(bands.clusters, bands.sizes, strict=True)
    ]


def _draw_cells(axes: Any, heatmap: Heatmap, labels: list[str], shares: np.ndarray) -> Any:
    edges, scores, across = heatmap.bands.edges, heatmap.cells.scores, np.linspace(0, 1, len(labels) + 1)
    colors = LinearSegmentedColormap.from_list("diverging", DIVERGING).with_extremes(bad=NEUTRAL)
    mesh = axes.pcolormesh(across, edges, scores, cmap=colors, vmin=-heatmap.reach, vmax=heatmap.reach)
    mesh.set_rasterized(scores.size > MOST_VECTOR_MARKS)
    if (is_faded := shares == 0).any():
        axes.fill_betweenx(edges, np.append(is_faded, 0), step="post", color="white", alpha=0.7, lw=0)
    axes.set_xticks((across[:-1] + across[1:]) / 2, labels, rotation=90)
    seams = edges[1:-1][np.diff(heatmap.bands.clusters) != 0]
    if len(seams) < 2 * len(set(heatmap.bands.clusters)):  # With more, the lines would hide the cells.
        axes.hlines(seams, 0, 1, color="white", lw=0.8)
    return mesh


def _draw_clusters(axes: Any, bands: Bands, content: Content, inches: float) -> None:
    firsts, colors = np.flatnonzero(np.diff(bands.clusters, prepend=-2)), content.colors
    clusters, tops = bands.clusters[firsts], bands.edges[firsts]
    heights = np.diff(tops, append=1)
    axes.barh(tops, 1, heights, align="edge", color=colors[clusters], lw=0)
    for cluster, top, height in zip(clusters, tops, heights, strict=True):
        if cluster >= 0 and height * inches > 0.8 * _PITCH:
            ink = "black" if colors[cluster, :3] @ [0.3, 0.6, 0.1] > 0.55 else "white"
            axes.text(
                0.5,
                top + height / 2,
                str(content.numbers[cluster]),
                ha="center",
                va="center_baseline",
                size=6,
                color=ink,
            )


def _draw_tree(axes: Any, bands: Bands) -> None:
    place, height, parent_place, parent_height = bands.branches.T
    elbows = [(1 - height, place), (1 - parent_height, place), (1 - parent_height, parent_place)]
    lines = LineCollection(list(np.transpose(elbows, (2, 0, 1))), colors="black", lw=0.6, clip_on=False)
    axes.add_collection(lines, autolim=False)


def _cluster_entries(heatmap: Heatmap, content: Content) -> list[tuple[Any, str]]:
    """The strip has the numbers, so only names need a legend."""
    names = [*content.names, "Noise"]
    shown = [at for at in dict.fromkeys(heatmap.bands.clusters.tolist()) if names[at] != f"Cluster {at}"]
    if heatmap.choices.by != "row" or not 0 < len(shown) <= _MOST_LISTED_CLUSTERS:
        return []
    return [(None, "Clusters"), *((content.colors[at], plain(names[at], _LONGEST_LABEL)) for at in shown)]


def _draw_strip(axes: Any, heatmap: Heatmap) -> list[tuple[Any, str]]:
    """Returns its entries for the legend."""
    if (strip := heatmap.strip) is None:
        return []
    colors, edges = category_colors(len(strip.levels) - 1), heatmap.bands.edges
    shares = strip.counts / heatmap.bands.sizes.clip(1)[:, None]
    band, level = np.nonzero(shares)
    lefts = (shares.cumsum(axis=1) - shares)[band, level]
    axes.barh(
        edges[band], shares[band, level], np.diff(edges)[band], lefts, align="edge", color=colors[level], lw=0
    )
    entries = [(colors[at], plain(strip.levels[at], _LONGEST_LABEL)) for at in np.unique(level)]
    return [(None, plain(strip.label, _LONGEST_LABEL)), *entries]


def _add_keys(
    figure: Figure, axes: Any, mesh: Any, heatmap: Heatmap, entries: list[tuple[Any, str]], inches: float
) -> None:
    """An entry with no colour is a heading."""
    scores, reach = heatmap.cells.scores, heatmap.reach
    extend = ("neither", "min", "max", "both")[int((scores < -reach).any()) + 2 * int((scores > reach).any())]
    place = axes.inset_axes((0, -0.2 / inches, min(1, _KEY / _cells_width(heatmap)), 0.1 / inches))
    key = figure.colorbar(mesh, place, orientation="horizontal", extend=extend, ticks=[-reach, 0, reach])
    missing = "; grey is missing" if np.isnan(scores).any() else ""
    key.set_label(heatmap.key_label + missing, size=_FONT_SIZE, loc="left")
    key.ax.tick_params(labelsize=_FONT_SIZE)
    if entries:
        legend = figure.legend(
            [Patch(color="none" if color is None else color) for color, _ in entries],
            [f" {text}" for _, text in entries],  # A leading "_" would hide it.
            loc="outside right center",
            frameon=False,
            fontsize=_FONT_SIZE,
            handlelength=0.8,
            handletextpad=0.2,
            labelspacing=0.3,
        )
        for text, (color, _) in zip(legend.get_texts(), entries, strict=True):
            text.set_fontweight("bold" if color is None else "normal")
