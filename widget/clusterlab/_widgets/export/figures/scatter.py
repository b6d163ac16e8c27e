"""The rows on the map."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from clusterlab._analysis.core.certainty import certainty_at, soft_steps
from clusterlab._analysis.describe.color_by import color_by_column
from clusterlab._analysis.maps.anchors import find_anchors
from clusterlab._analysis.maps.base import Layout
from clusterlab._analysis.run import Run
from clusterlab._methods.trace import Step
from clusterlab._widgets.export.figures.content import MOST_VECTOR_MARKS, Content
from clusterlab._widgets.export.figures.legend import add_cluster_legend, add_column_key, colors_of
from clusterlab._widgets.export.figures.names import add_names
from clusterlab._widgets.export.figures.palette import FADED
from clusterlab._widgets.export.figures.text import plain

_MOST_TICKS = 9
_MOST_RINGS = 12  # More would hide the points, so then a centre is just a small number.
_PALEST = 0.2  # As in js/src/draw/points.ts.


def draw(figure: Figure, content: Content) -> None:
    run, axes = content.run, figure.subplots()
    plane, (across, up) = run.plan.map.layout, run.plan.map.layout.axes
    labels, colors = run.clustering.labels, content.colors
    if run.state.color_by is None:
        add_cluster_legend(figure, content)
    else:
        column = color_by_column(run.space, run.state.color_by)
        labels, colors = column.codes, colors_of(column)
        add_column_key(figure, axes, column)

    x, y = plane.points[:, run.space.drawn].astype(np.float64)
    centers, soft = _place_centers(run), soft_steps(run.clustering.renumbered_trace())
    if plane.kind == "strip":
        y, centers[:, 1] = np.arange(len(x)) * 0.6180339887 % 1, 0.5
        axes.set_yticks([])
    else:
        axes.set_aspect(across.factor / up.factor, "datalim")  # Equal scales in the clustered space.
    faces = colors[labels[run.space.drawn]]
    faces[:, 3] = np.where(content.is_selected[run.space.drawn], 0.8, FADED)
    if soft and run.state.color_by is None and not run.state.selection:
        faces[:, 3] *= _PALEST + (1 - _PALEST) * certainty_at(run.space, soft[-1]) ** 3
        axes.set_title("Fainter rows are less certain", loc="right", fontsize=8, y=0)
    if soft and plane.directions is not None:
        _add_ellipses(axes, plane, centers, soft[-1].components.projected(plane.directions), content.colors)
    style = {"s": np.clip(320 / len(x) ** 0.45, 0.3, 30), "lw": 0, "rasterized": len(x) > MOST_VECTOR_MARKS}
    axes.scatter(across.offset + across.factor * x, up.offset + up.factor * y, c=faces, **style)
    centers, has_rings = (
        centers * [across.factor, up.factor] + [across.offset, up.offset],
        len(centers) <= _MOST_RINGS,
    )
    has_group_names = run.state.color_by is None and run.grouping and run.grouping.naming.names
    for cluster, center in enumerate(centers if has_rings or not has_group_names else ()):
        ring = {"boxstyle": "circle", "fc": "white", "ec": content.colors[cluster], "lw": 2}
        mark = {"fontsize": 8, "bbox": ring} if has_rings else {"fontsize": 5}
        axes.text(center[0], center[1], str(cluster), ha="center", va="center", **mark)
    axes.set(title=content.title, xlabel=plain(across.label), ylabel=plain(up.label))
    for axis, drawn in ((across, axes.xaxis), (up, axes.yaxis)):
        if axis.ticks == []:
            drawn.set_ticks([])
        elif axis.ticks:
            _mark_ticks(drawn, {axis.offset + axis.factor * at: value for at, value in axis.ticks})
    if run.state.color_by is None:
        add_names(axes, content, centers, is_on_centers=bool(has_group_names and not has_rings))


def _place_centers(run: Run) -> np.ndarray:
    space, layout, clustering = run.space, run.plan.map.layout, run.clustering
    if layout.is_linear:
        return layout.project(clustering.centers)
    result = Step("assign", clustering.centers, np.nan, np.arange(space.n_rows), clustering.labels)
    return layout.points[:, space.drawn].T[find_anchors(space, layout, [result])[0]]


def _add_ellipses(
    axes: Any, layout: Layout, centers: np.ndarray, shapes: np.ndarray, colors: np.ndarray
) -> None:
    """Each reaches two standard deviations from its centre."""
    across, up = layout.axes
    if layout.kind == "strip":
        shapes[:, 1, 1] = 0.3**2
    angles = np.linspace(0, 2 * np.pi, 100)
    for center, variances, turn, color in zip(centers, *np.linalg.eigh(shapes), colors, strict=False):
        x, y = center[:, None] + 2 * turn * np.sqrt(variances.clip(0)) @ [np.cos(angles), np.sin(angles)]
        axes.plot(across.offset + across.factor * x, up.offset + up.factor * y, color=color, lw=1.2)


def _mark_ticks(axis: Any, ticks: dict[float, float]) -> None:
    gap, places = (max(ticks) - min(ticks)) / _MOST_TICKS, list[float]()
    for place in ticks:
        if all(abs(place - other) > gap for other in places):
            places.append(place)
    axis.set_ticks(places, [f"{ticks[place]:,.12g}" for place in places])
