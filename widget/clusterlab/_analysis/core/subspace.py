"""Some of a space's rows as a space of their own, which serves only to fit a method."""

from dataclasses import replace

import numpy as np

from clusterlab._analysis.core import limits
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import Cache, identify, stage
from clusterlab._methods.distinct import Distinct, find_distinct
from clusterlab._methods.inputs import Matrix


class Subspace(FittedSpace):
    """The rows stay as they were prepared with the rest. Its results go with it."""

    def __init__(self, whole: FittedSpace, rows: np.ndarray) -> None:
        vars(self).update({name: value for name, value in vars(whole).items() if name != "prepared"})
        self.key = self.id = identify(whole, rows)
        self.cache, self.whole, self.rows = Cache(limits.CACHE_BYTES), whole, rows
        self.n_rows, self.n_components = len(rows), min(whole.n_components, len(rows))

    @property
    @stage(None)
    def matrix(self) -> Matrix:
        return self.take(slice(None))

    def take(self, rows: np.ndarray | slice) -> Matrix:
        """Straight from the table's rows, so that a sample of the distinct ones needs no copy of them all."""
        places = self.rows[rows]
        return self.whole.take(places) if isinstance(self.whole, Subspace) else self.whole.matrix[places]

    @property
    @stage(None)
    def pairwise(self) -> Matrix:
        is_given = self.measured.given is not None
        return self.distance.take(self.whole.pairwise, self.rows) if is_given else self.matrix


class DistinctSpace(Subspace):
    """The distinct rows in the order of their values. Its results are kept with those of the whole."""

    def __init__(self, whole: FittedSpace, distinct: Distinct) -> None:
        super().__init__(whole, distinct.rows[:0])
        self.key = self.id = identify(whole, "distinct")
        self.cache, self.rows, self.distinct = whole.cache, distinct.rows, distinct
        self.n_rows, self.n_components = len(self.rows), min(whole.n_components, len(self.rows))

    @property
    @stage(None)
    def pairwise(self) -> Matrix:
        return self.distinct.untie(super().pairwise, self.distance)


def distinct_rows(space: FittedSpace) -> tuple[DistinctSpace, Distinct]:
    """The space of the distinct rows, and how they lie among the rows of this one."""
    if isinstance(space, DistinctSpace):
        return space, replace(space.distinct, rows=np.arange(space.n_rows), places=space.distinct.kinds)
    distinct = _find_distinct(space)
    return DistinctSpace(space, distinct), distinct


@stage("Sorting the rows")
def _find_distinct(space: FittedSpace) -> Distinct:
    return find_distinct(space.pairwise, space.distance)
