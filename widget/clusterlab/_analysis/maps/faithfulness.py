"""How many of each row's true neighbours a map keeps, and whether the neighbour map would keep more."""

import numpy as np

from clusterlab._analysis.core.space import FittedSpace, sample_rows
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.maps.base import Layout
from clusterlab._methods.neighbor_map import fit_neighbor_map, kept_neighbors

N_NEIGHBORS = 10
_TRIAL_ROWS = 500  # Their map takes about a tenth of a second.
_FEW = 1 / 3  # With more, the groups on screen are mostly true, and readable axes are worth the rest.
_GAIN = 0.2  # Two more of the ten.


@stage("Checking the map")
def share_kept(space: FittedSpace, layout: Layout) -> float | None:
    """None if there is nothing to lose: the map is the whole space, or every row neighbours every other."""
    rows, metric = np.flatnonzero(layout.is_placed), space.distance
    if layout.kind != "projection" or len(rows) <= N_NEIGHBORS + 1:
        return None
    matrix = space.pairwise if len(rows) == space.n_rows else metric.take(space.pairwise, rows)
    return kept_neighbors(matrix, layout.points.T[rows], metric=metric, k=N_NEIGHBORS)


@stage("Checking the map")
def neighbors_would_help(space: FittedSpace, layout: Layout) -> bool:
    """Both maps are judged on one small sample, since among very many rows any map keeps few."""
    if (kept := share_kept(space, layout)) is None or kept >= _FEW:
        return False
    placed, metric = np.flatnonzero(layout.is_placed), space.distance
    rows = placed[sample_rows(len(placed), _TRIAL_ROWS)]
    matrix, points = metric.take(space.pairwise, rows), layout.points.T[rows]
    if (kept := kept_neighbors(matrix, points, metric=metric, k=N_NEIGHBORS)) >= _FEW:
        return False
    trial = fit_neighbor_map(matrix, metric=metric, start=points).points
    return kept_neighbors(matrix, trial, metric=metric, k=N_NEIGHBORS) >= kept + _GAIN
