"""The user's own coordinates, which are drawn and never enter the distance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import identify
from clusterlab._analysis.maps.base import Axis, Layout, Map, in_one_unit

_MOST_ELONGATED = 4
"""A plot is at most about this many times as wide as tall. Coordinates that differ more get a scale each."""
_EXPECTED = "map must be 'pca', 'neighbors', or two numbers for each input row"


class Coordinates:
    """A checked, read-only copy, with a line for each input row. A row with a NaN is not drawn."""

    def __init__(self, values: Any, n_rows: int, labels: Sequence[Any] = ()) -> None:
        array = np.asarray(values.toarray() if sparse.issparse(values) else values)
        if array.shape != (n_rows, 2):
            found = f"the shape {array.shape}" if array.ndim else repr(values)
            hint = " Give NaN for rows that are set aside." if array.shape[1:] == (2,) else ""
            raise ValueError(f"{_EXPECTED}, so of shape {(n_rows, 2)}, not {found}.{hint}")
        try:
            self.values = array.astype(np.float64, casting="unsafe" if array.dtype == object else "same_kind")
        except (TypeError, ValueError):
            raise TypeError(f"{_EXPECTED}, but it holds other values.") from None
        if len(endless := np.flatnonzero(np.isinf(self.values).any(axis=1))):
            raise ValueError(f"map is infinite in row {endless[0]:,}. Give NaN for a row with no place.")
        self.values.flags.writeable = False
        self.labels = (
            tuple(labels) if labels and all(isinstance(each, str) for each in labels) else ("x", "y")
        )
        self.key = identify(self.values, self.labels)


@dataclass(frozen=True)
class GivenMap(Map):
    coordinates: Any = None

    label = "Yours"
    discloses = ("Each row's two coordinates on the map that was given, whichever columns they came from.",)

    @property
    def is_offered(self) -> bool:
        return self.coordinates is not None

    def check(self, space: FittedSpace) -> None:
        if np.isnan(self.coordinates.values[space.prepared.rows]).any(axis=1).all():
            raise ValueError("map has NaN for every clustered row, so there is nothing to draw.")

    def fit(self, space: FittedSpace) -> Layout:
        values = self.coordinates.values[space.prepared.rows].T
        points, middle, unit = in_one_unit(values)
        units: Sequence[float] = unit, unit
        if (spans := np.nanmax(points, axis=1)).max() > _MOST_ELONGATED * spans.min():
            values = np.where(np.isnan(points), np.nan, values)
            axes, _, units = zip(*(in_one_unit(axis[None]) for axis in values), strict=True)
            points = np.vstack(axes)
        across, up = map(Axis, self.coordinates.labels, middle.tolist(), units)
        return Layout("projection", "Your map", points, (across, up))
