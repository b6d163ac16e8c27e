"""The rows on the map."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from clusterlab._analysis.describe.color_by import color_by_column
from clusterlab._widgets.export.figures.content import MOST_VECTOR_MARKS, Content
from clusterlab._widgets.export.figures.legend import add_cluster_legend, add_column_key, colors_of
from clusterlab._widgets.export.figures.palette import FADED
from clusterlab._widgets.export.figures.text import plain

_MOST_TICKS = 9


def draw(figure: Figure, content: Content) -> None:
    run, axes = content.run, figure.subplots()
    plane, (across, up) = run.layout, run.layout.axes
    labels, colors = run.clustering.labels, content.colors
    if run.state.color_by is None:
        add_cluster_legend(figure, content)
    else:
        column = color_by_column(run.space, run.state.color_by)
        labels, colors = column.codes, colors_of(column)
        add_column_key(figure, axes, column)

    x, y = plane.points[:, run.space.drawn].astype(np.float64)
    centers = plane.project(run.clustering.centers)
    if plane.kind == "strip":
        y, centers[:, 1] = np.arange(len(x)) * 0.6180339887 % 1, 0.5
        axes.set_yticks([])
    else:
        axes.set_aspect(across.factor / up.factor, "datalim")  # Equal scales in the clustered space.
    faces = colors[labels[run.space.drawn]]
    faces[:, 3] = np.where(content.is_selected[run.space.drawn], 0.8, FADED)
    style = {"s": np.clip(320 / len(x) ** 0.45, 0.3, 30), "lw": 0, "rasterized": len(x) > MOST_VECTOR_MARKS}
    axes.scatter(across.offset + across.factor * x, up.offset + up.factor * y, c=faces, **style)
    for cluster, center in enumerate(centers * [across.factor, up.factor] + [across.offset, up.offset]):
        ring = {"boxstyle": "circle", "fc": "white", "ec": content.colors[cluster], "lw": 2}
        axes.text(center[0], center[1], str(cluster), ha="center", va="center", fontsize=8, bbox=ring)
    axes.set(title=run.space.summary, xlabel=plain(across.label), ylabel=plain(up.label))
    for axis, drawn in ((across, axes.xaxis), (up, axes.yaxis)):
        if axis.ticks:
            _mark_ticks(drawn, {axis.offset + axis.factor * at: value for at, value in axis.ticks})


def _mark_ticks(axis: Any, ticks: dict[float, float]) -> None:
    gap, places = (max(ticks) - min(ticks)) / _MOST_TICKS, list[float]()
    for place in ticks:
        places += [place] * all(abs(place - other) > gap for other in places)
    axis.set_ticks(places, [f"{ticks[place]:,.12g}" for place in places])
