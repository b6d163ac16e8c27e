"""The stages that rest on one neighbour search: the search, the neighbour map and the density.

They take the distinct rows in their own order, so nothing that comes of them depends on order or copies.
"""

from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from clusterlab._analysis.core.stages import report, stage
from clusterlab._analysis.core.subspace import DistinctSpace
from clusterlab._methods.density import DensityModel, fit_density, needs_embedding
from clusterlab._methods.neighbor_map import NeighborMap, fit_neighbor_map, map_sample_size
from clusterlab._methods.neighbors import Neighbors, find_neighbors, find_neighbors_quickly

_SHARED_COUNT = 40  # The most that any of its users asks for.


@dataclass(frozen=True, eq=False)
class Frame:
    """The neighbour map on its way to rest. One space always passes through the same frames."""

    space_id: str
    number: int
    points: np.ndarray


@stage("Finding the neighbours")
def shared_neighbors(space: DistinctSpace) -> Neighbors:
    """Each row's nearest under the space's distance."""
    search = find_neighbors if space.chosen.exact else find_neighbors_quickly
    return search(space.pairwise, min(_SHARED_COUNT, space.n_rows - 1), metric=space.distance)


def _unless_sampled(space: DistinctSpace) -> Neighbors | None:
    is_sampled = space.is_sampled_past(map_sample_size(space.pairwise, metric=space.distance))
    return None if is_sampled else shared_neighbors(space)


@stage("Mapping the neighbours")
def map_neighbors(space: DistinctSpace) -> NeighborMap:
    rows, metric = space.pairwise, space.distance
    size = None if space.chosen.exact else map_sample_size(rows, metric=metric)
    neighbors, numbers = _unless_sampled(space), count()
    report("Settling the neighbour map")

    def on_frame(points: np.ndarray) -> None:
        report(Frame(space.whole.id, next(numbers), points[space.distinct.places]))

    return fit_neighbor_map(rows, metric=metric, neighbors=neighbors, sample_size=size, on_frame=on_frame)


@stage("Measuring the density")
def density_model(space: DistinctSpace) -> DensityModel:
    rows, metric = space.pairwise, space.distance
    fit = partial(fit_density, rows, metric=metric, exact=space.chosen.exact)
    if needs_embedding(rows, metric=metric):
        return fit(embedding=map_neighbors(space).points)
    neighbors = _unless_sampled(space)
    return fit(neighbors=neighbors if neighbors and neighbors.recall == 1 else None)
