"""A gesture in the browser as a mask over all prepared rows, for when the plots draw only a sample."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from clusterlab._analysis.color_by import color_by_column
from clusterlab._analysis.run import Run
from clusterlab._methods.inputs import check_integer

NO_CLUSTER = 255
"""How the browser writes label -1."""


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


def _lasso(run: Run, polygon: Sequence[Sequence[float]]) -> np.ndarray:
    x, y = run.projection.points
    return inside_polygon(x, y, np.array(polygon, np.float64))


def _bars(run: Run, ranges: Sequence[Sequence[float]]) -> np.ndarray:
    labels, values = run.clustering.labels, run.silhouettes.values
    mask = np.zeros(len(labels), bool)
    for cluster, low, high in ranges:
        mask |= (labels == cluster) & (low <= values) & (values <= high)
    return mask


def _branch(run: Run, node: int) -> np.ndarray:
    tree = run.tree
    is_below = np.zeros(2 * tree.n_leaves - 1, bool)
    is_below[check_integer(node, "node", lowest=0)] = True
    for merge in reversed(range(len(tree.merges))):
        if is_below[tree.n_leaves + merge]:
            is_below[tree.merges[merge, :2].astype(int)] = True
    return tree.for_rows(is_below[: tree.n_leaves])


def _cluster(run: Run, cluster: int) -> np.ndarray:
    return run.clustering.labels == _signed(cluster)


def _category(run: Run, code: int) -> np.ndarray:
    column = run.source.column(run.settings.color_by)
    return color_by_column(run.source, column, run.prepared.rows).codes == _signed(code)


def _row(run: Run, row: int) -> np.ndarray:
    mask = np.zeros(run.prepared.n_rows, bool)
    mask[run.drawn_row(row)] = True
    return mask


def _signed(label: int) -> int:
    return -1 if check_integer(label, "label", lowest=0) == NO_CLUSTER else label


_GESTURES: dict[str, tuple[str, Callable[..., np.ndarray]]] = {
    "lasso": ("projection", _lasso),
    "bars": ("silhouettes", _bars),
    "branch": ("tree", _branch),
    "cluster": ("clustering", _cluster),
    "category": ("projection", _category),
    "row": ("projection", _row),
}


def rows_of_gesture(run: Run, kind: str, **fields: Any) -> np.ndarray | None:
    """None if the run does not yet have the result that the gesture was made on."""
    stage, select = _GESTURES[kind]
    return select(run, **fields) if run.has(stage) else None
