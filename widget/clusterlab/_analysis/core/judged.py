"""The rows on which clusterings are judged: the distinct ones, or a sample of those."""

from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.core import limits
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.core.subspace import DistinctSpace, Subspace, distinct_rows
from clusterlab._methods.trust import Terrain, survey_terrain
from clusterlab._methods.trust.terrain import without_piles


@dataclass(frozen=True, eq=False)
class Judged:
    space: DistinctSpace
    rows: np.ndarray
    """Their positions among the kept rows."""
    share: float
    """Of all distinct rows."""


def judged_size(space: FittedSpace) -> int:
    """How many rows all methods can be tried on in a few seconds."""
    if space.chosen.exact:
        return space.n_rows
    return int(np.clip(limits.JUDGED_VALUES * space.n_rows / max(space.matrix.size, 1), *limits.JUDGED_ROWS))


@stage("Sorting the rows")
def judged_rows(space: FittedSpace, size: int, seed: int) -> Judged:
    within, distinct = distinct_rows(space)
    if within.n_rows <= size:
        return Judged(within, distinct.rows, 1.0)
    sample = distinct.sample(size, seed)
    sampled, among = distinct_rows(Subspace(within, sample))
    return Judged(sampled, distinct.rows[sample][among.rows], size / within.n_rows)


@stage("Measuring the density")
def terrain_of(space: DistinctSpace) -> Terrain:
    return survey_terrain(space.matrix)


@stage("Measuring the density")
def terrain_without_piles(space: DistinctSpace) -> Terrain:
    spread = without_piles(space.matrix)
    return terrain_of(space) if spread is None else survey_terrain(spread)
