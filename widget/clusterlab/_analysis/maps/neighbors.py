"""The neighbour map. On wide data it is also the one in which density is measured."""

from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.core import limits
from clusterlab._analysis.core.neighbors import Frame, map_neighbors
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.subspace import distinct_rows
from clusterlab._analysis.maps.base import Axis, Layout, Map, in_one_unit

_AXES = Axis("Map 1 (no unit)", 0.0, 1.0, ticks=[]), Axis("Map 2 (no unit)", 0.0, 1.0, ticks=[])


@dataclass(frozen=True)
class NeighborsMap(Map):
    label, is_slow = "Neighbours", True
    discloses = ("Each row's place on the neighbour map.",)

    def fit(self, space: FittedSpace) -> Layout:
        within, distinct = distinct_rows(space)
        result = map_neighbors(within)
        points = result.points[distinct.places]
        if result.sample is None:
            return _layout(points)
        sampled = (
            f"The neighbour map lays out a sample of {len(result.sample):,} rows, and places the others "
            f"among their neighbours in it. {limits.FOR_EVERY_ROW}"
        )
        return _layout(points, sampled)


def lay_out_frame(frame: Frame) -> Layout:
    return _layout(frame.points)


def _layout(points: np.ndarray, *notes: str) -> Layout:
    return Layout("projection", "Neighbour map", in_one_unit(points.T)[0], _AXES, notes=notes)
