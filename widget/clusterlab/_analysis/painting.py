"""Strokes of a brush on two-column data, in the data's own units.

A stroke is geometry and not a list of rows, so it means the same whatever strokes came just before it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.inputs import as_matrix, check_choice, check_values

NEW_ROW = -1


@dataclass(frozen=True, eq=False)
class Painted:
    points: np.ndarray
    earlier_rows: np.ndarray
    """Where each point was before the stroke, or ``NEW_ROW``."""


def apply_stroke(points: np.ndarray, mode: str, path: Any, radii: Any) -> Painted:
    """Add the path's points, erase those near it, or move those near its start to its end."""
    stops, (reach,) = _pairs(path, "path"), _pairs([radii], "radii")
    rows = np.arange(len(points))
    if check_choice(mode, "mode", ("add", "move", "erase")) == "add":
        return Painted(np.vstack([points, stops]), np.append(rows, [NEW_ROW] * len(stops)))
    if not (reach > 0).all():
        raise ValueError("The brush's radii must be above 0.")
    is_touched = np.zeros(len(points), bool)
    for stop in stops if mode == "erase" else stops[:1]:
        is_touched |= np.square((points - stop) / reach).sum(axis=1) <= 1
    if mode == "erase":
        return Painted(points[~is_touched], rows[~is_touched])
    return Painted(points + is_touched[:, None] * (stops[-1] - stops[0]), rows)


def reverse(earlier_rows: np.ndarray, n_earlier: int) -> np.ndarray:
    """The ``earlier_rows`` of the stroke that undoes this one."""
    later_rows, is_kept = np.full(n_earlier, NEW_ROW), earlier_rows != NEW_ROW
    later_rows[earlier_rows[is_kept]] = np.flatnonzero(is_kept)
    return later_rows


def _pairs(values: Any, name: str) -> np.ndarray:
    pairs = as_matrix(values, name)
    check_values(pairs, name)
    if pairs.shape[1] != 2:
        raise ValueError(f"{name} must hold pairs of numbers.")
    return pairs
