"""Strokes of a brush on two-column data, in the data's own units.

A stroke is geometry and not a list of rows, so it means the same whatever strokes came just before it.
"""

from collections.abc import Iterator
from itertools import count, islice, pairwise
from typing import Any, Literal, TypeAlias

import numpy as np

from clusterlab._analysis.core.data import Data
from clusterlab._tables import read_source

StrokeMode: TypeAlias = Literal["add", "move", "erase"]


def apply_stroke(
    points: np.ndarray, ids: np.ndarray, mode: StrokeMode, stops: np.ndarray, radii: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Add the stops as points, erase those near their path, or move those near the first to the last.

    Returns the points and their ids, with -1 for the new ones.
    """
    if not (len(stops) and np.isfinite(stops).all() and (radii > 0).all()):
        raise ValueError("A stroke needs a finite path, and a brush whose radii are above 0.")
    if mode == "add":
        return np.vstack([points, stops]), np.append(ids, [-1] * len(stops))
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


def repainted(data: Data, points: np.ndarray, ids: np.ndarray) -> Data:
    """Rows of a pandas table keep their labels in its index, and new rows get unused ones."""
    if (index := data.source.index) is None:
        source = read_source(points, [column.label for column in data.source.columns])
        return Data(source, example=data.example, painted_ids=ids)
    import pandas as pd

    positions = dict(zip(data.row_ids.tolist(), count()))
    kept = index[[positions[row] for row in ids[ids >= 0].tolist()]]
    if pd.api.types.is_integer_dtype(index.dtype):
        unused: Iterator[Any] = count(index.max() + 1)
    else:
        texts = (f"painted {number}" for number in count(1))
        labels = texts if index.nlevels == 1 else ((text,) * index.nlevels for text in texts)
        taken = set(index)
        unused = (label for label in labels if label not in taken)
    new = list(islice(unused, len(ids) - len(kept)))
    index = pd.Index([*kept, *new]).set_names(index.names) if new else kept
    table = pd.DataFrame(points, index, [column.key for column in data.source.columns])
    return Data(read_source(table), painted_ids=ids)
