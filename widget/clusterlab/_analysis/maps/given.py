"""The user's own coordinates, which are drawn and never enter the distance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import identify
from clusterlab._analysis.maps.base import Axis, Layout, Map, in_one_unit

_EXPECTED = "map must be 'pca', 'neighbors', or two numbers for each input row"


class Coordinates:
    """A checked, read-only copy, with a line for each input row. A row with a NaN is not drawn."""

    def __init__(self, values: Any, n_rows: int) -> None:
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
        self.key = identify(self.values)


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
        points, middle, unit = in_one_unit(self.coordinates.values[space.prepared.rows].T)
        across, up = (Axis(label, float(at), unit) for label, at in zip("xy", middle, strict=True))
        return Layout("projection", "Your map", points, (across, up))
