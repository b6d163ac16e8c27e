"""A gesture in the browser as a mask over all prepared rows, for when the plots draw only a sample.

The browser sends the gesture, since it lacks the other rows and a message over 10 MiB closes the socket.
"""

from typing import Literal, TypeAlias, TypedDict

import numpy as np

from clusterlab._analysis.core.stages import expect
from clusterlab._analysis.describe.color_by import color_by_column
from clusterlab._analysis.describe.heatmap.build import bands_id, heatmap_of
from clusterlab._analysis.run import Run, measure


class LassoGesture(TypedDict):
    kind: Literal["lasso"]
    plane: str
    polygon: list[tuple[float, float]]


class BarsGesture(TypedDict):
    """Each range is a cluster, and the lowest and highest silhouette."""

    kind: Literal["bars"]
    run: str
    ranges: list[tuple[int, float, float]]


class BandsGesture(TypedDict):
    """The heatmap's bands from ``first`` to ``last``."""

    kind: Literal["bands"]
    of: str
    first: int
    last: int


class PickGesture(TypedDict):
    """``at`` counts in the result that ``of`` names: the run, the tree, or else the space."""

    kind: Literal["branch", "cluster", "category", "row"]
    of: str
    at: int


Gesture: TypeAlias = LassoGesture | BarsGesture | BandsGesture | PickGesture

_NO_CLUSTER = 255  # How the browser writes label -1.


def rows_of_gesture(run: Run, gesture: Gesture) -> np.ndarray:
    """It is refused if the result that it was made on has been replaced."""
    space = run.space
    if gesture["kind"] == "lasso":
        quick, plane = run.plan.quick_map, gesture["plane"]
        x, y = (quick if plane == quick.id else run.plan.map).layout_named(plane).points
        return inside_polygon(x, y, np.array(gesture["polygon"] or [(0, 0)], np.float64))
    if gesture["kind"] == "bands":
        expect(gesture["of"] == bands_id(run))
        bands = heatmap_of(run).bands.of_row
        return (gesture["first"] <= bands) & (bands <= gesture["last"])
    mask = np.zeros(space.n_rows, bool)
    if gesture["kind"] == "bars":
        expect((gesture["run"], space.id) == (run.shown.id, run.shown.space.id))
        labels, values = run.shown.clustering.labels, measure(space, run.shown.clustering).values
        for cluster, low, high in gesture["ranges"]:
            mask |= (labels == cluster) & (low <= values) & (values <= high)
        return mask
    kind, at = gesture["kind"], gesture["at"]
    label = -1 if at == _NO_CLUSTER else at
    if kind == "cluster":
        expect((gesture["of"], space.id) == (run.shown.id, run.shown.space.id))
        return run.shown.clustering.labels == label
    if kind == "branch":
        expect(gesture["of"] == run.plan.tree.id)
        return run.plan.tree.rows_below(at)
    if kind == "category":
        return color_by_column(space, run.state.color_by).codes == label
    mask[space.drawn_row(at)] = True
    return mask


def inside_polygon(x: np.ndarray, y: np.ndarray, polygon: np.ndarray) -> np.ndarray:
    """The even-odd rule. With the points sorted by height, each edge meets only one slice of them."""
    (left, low), (right, high) = polygon.min(axis=0), polygon.max(axis=0)
    near = np.flatnonzero((left <= x) & (x <= right) & (low <= y) & (y <= high))
    near = near[np.argsort(y[near])]
    xs, ys, is_odd = x[near], y[near].astype(np.float64), np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            met = slice(*np.searchsorted(ys, sorted([y0, y1])))
            is_odd[met] ^= xs[met] < x0 + (ys[met] - y0) * ((x1 - x0) / (y1 - y0))
    inside = np.zeros(len(x), bool)
    inside[near] = is_odd
    return inside
