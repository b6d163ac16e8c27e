"""The neighbour map, which is reported frame by frame as it settles."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from clusterlab._analysis import limits
from clusterlab._analysis.maps.base import Axis, Frame, Layout, Map, in_one_unit
from clusterlab._analysis.space import FittedSpace
from clusterlab._analysis.stages import report
from clusterlab._methods.neighbor_map import fit_neighbor_map, map_sample_size

_AXES = Axis("Map 1 (no unit)", 0.0, 1.0, ticks=[]), Axis("Map 2 (no unit)", 0.0, 1.0, ticks=[])


@dataclass(frozen=True)
class NeighborsMap(Map):
    label, is_slow = "Neighbours", True

    def fit(self, space: FittedSpace) -> Layout:
        metric, scores, numbers = space.distance.metric, space.pca.scores, count()
        affordable = map_sample_size(space.pairwise, metric=metric)
        report("Settling the neighbour map")
        result = fit_neighbor_map(
            space.pairwise,
            metric=metric,
            start=scores
            if scores.shape[1] == 2
            else None,  # Turned alike, the two maps are a short glide apart.
            sample_size=affordable if space.is_sampled_past(affordable) else None,
            on_frame=lambda points: report(Frame(next(numbers), lambda: _layout(points))),
        )
        sampled = (
            f"The neighbour map lays out a sample of {affordable:,} rows, and places the others among their "
            f"neighbours in it. {limits.FOR_EVERY_ROW}"
        )
        return _layout(result.points, *[sampled] * (result.sample is not None))


def _layout(points: np.ndarray, *notes: str) -> Layout:
    return Layout("projection", "Neighbour map", in_one_unit(points.T)[0], _AXES, notes=notes)
