"""Strokes of a brush on two-column data, in the data's own units.

A stroke is geometry and not a list of rows, so it means the same whatever strokes came just before it.
"""

from typing import Literal, TypeAlias

import numpy as np

StrokeMode: TypeAlias = Literal["add", "move", "erase"]


def apply_stroke(
    points: np.ndarray, ids: np.ndarray, mode: StrokeMode, stops: np.ndarray, radii: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Add the stops as points, erase those near them, or move those near the first to the last.

    Returns the points and their ids, with -1 for the new ones.
    """
    if not (len(stops) and np.isfinite(stops).all() and (radii > 0).all()):
        raise ValueError("A stroke needs a finite path, and a brush whose radii are above 0.")
    if mode == "add":
        return np.vstack([points, stops]), np.append(ids, [-1] * len(stops))
    is_touched = np.zeros(len(points), bool)
    for stop in stops if mode == "erase" else stops[:1]:
        is_touched |= np.square((points - stop) / radii).sum(axis=1) <= 1
    if mode == "move":
        return points + is_touched[:, None] * (stops[-1] - stops[0]), ids
    if is_touched.all():
        raise ValueError("That would erase every point. Leave some to cluster.")
    return points[~is_touched], ids[~is_touched]
