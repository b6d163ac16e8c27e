"""Strokes of a brush on two-column data, in the data's own units.

A stroke is geometry and not a list of rows, so it means the same whatever strokes came just before it.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice, pairwise
from typing import Any

import numpy as np

from clusterlab._analysis.core.data import Data, Stroke
from clusterlab._tables import read_source


def paint(data: Data, strokes: Sequence[Stroke]) -> Data:
    """Rows of a pandas table keep their labels in its index, and new rows get ones that no row ever had."""
    if data.source.header.width != 2:
        raise ValueError("Painting needs data of just two columns.")
    points, ids, canvas = data.points, data.row_ids, data.canvas or data
    places = np.arange(len(ids))  # Among these rows, and then all that the strokes add.
    n_places = len(places)
    for stroke in strokes:
        points, places = _apply(stroke, points, places, n_places)
        n_places += _count_added([stroke])
    if (index := data.source.index) is None:
        source = read_source(points, [column.label for column in data.source.columns])
    else:
        import pandas as pd

        new = islice(_unused_labels(canvas.source.index), _count_added(data.strokes), None)
        if labels := [*islice(new, n_places - len(ids))]:
            index = pd.Index([*index, *labels]).set_names(index.names)
        source = read_source(pd.DataFrame(points, index[places], [c.key for c in data.source.columns]))
    ids = np.append(ids, -1)[np.minimum(places, len(ids))]
    return Data(source, None, data.example, ids, canvas, (*data.strokes, *strokes), data.variable)


def _apply(
    stroke: Stroke, points: np.ndarray, ids: np.ndarray, next_id: int
) -> tuple[np.ndarray, np.ndarray]:
    """Add the stops as points, erase those near their path, or move those near the first to the last."""
    mode, stops, radii = stroke.mode, np.array(stroke.stops, float), np.array(stroke.radii, float)
    if not (len(stops) and np.isfinite(stops).all() and (radii > 0).all()):
        raise ValueError("A stroke needs a finite path, and a brush whose radii are above 0.")
    if mode == "add":
        return np.vstack([points, stops]), np.append(ids, next_id + np.arange(len(stops)))
    corners = (stops if mode == "erase" else stops[:1]) / radii
    is_touched = np.zeros(len(points), bool)
    for start, end in pairwise([corners[0], *corners]):
        offsets, along = points / radii - start, end - start
        shares = np.clip(offsets @ along / (along @ along or 1), 0, 1)
        is_touched |= np.square(offsets - shares[:, None] * along).sum(axis=1) <= 1
    if mode == "move":
        return points + is_touched[:, None] * (stops[-1] - stops[0]), ids
    if is_touched.all():
        raise ValueError("That would erase every point. Leave some to cluster.")
    return points[~is_touched], ids[~is_touched]


def _count_added(strokes: Sequence[Stroke]) -> int:
    return sum(len(stroke.stops) for stroke in strokes if stroke.mode == "add")


def _unused_labels(index: Any) -> Iterator[Any]:
    if index.dtype.kind in "iu":
        return count(index.max() + 1)
    texts, taken = (f"painted {number}" for number in count(1)), set(index)
    labels = texts if index.nlevels == 1 else ((text,) * index.nlevels for text in texts)
    return (label for label in labels if label not in taken)
