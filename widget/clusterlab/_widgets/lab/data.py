"""What the consistency lab studies: a distribution or a table, and the plane in which it is drawn."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import FittedSpace, Space
from clusterlab._analysis.maps.base import Axis, Layout
from clusterlab._analysis.maps.linear import LinearMap, project
from clusterlab._cached import cached
from clusterlab._methods.consistency import as_population
from clusterlab._methods.consistency.population import Population

_TABLE_SIZES = 13
_LARGEST_DEFAULT_SIZE = 100_000


@dataclass(frozen=True, eq=False)
class LabData:
    title: str
    population: Population
    table: FittedSpace | None = None

    def default_sizes(self, n_clusters: int) -> np.ndarray | None:
        """For a table, sizes that lead up to its own."""
        if self.table is None:
            return None
        largest = max(n_clusters, min(self.table.n_rows, _LARGEST_DEFAULT_SIZE))
        return np.geomspace(max(n_clusters, min(10, largest / 4)), largest, _TABLE_SIZES)

    @cached
    def plane(self) -> Layout:
        """A table's usual axes, or a distribution's first two coordinates."""
        if self.table is not None:
            return LinearMap().fit(self.table)
        middle, unit = self.population.middle, self.population.spread or 1.0
        x, y = (Axis(name, float(at), unit) for name, at in zip("xy", [*middle, 0], strict=False))
        kind: Any = {1: "strip", 2: "plane"}.get(len(middle), "projection")
        return Layout(
            kind, "", np.empty((2, 0)), (x, y), partial(project, middle, np.eye(2, len(middle)) / unit)
        )


def read_lab_data(distribution: Any, columns: Any, scale: str) -> LabData:
    if isinstance(distribution, str) or callable(getattr(distribution, "rvs", None)):
        if columns is not None or scale != "auto":
            raise ValueError("columns and scale apply to a table, not to a distribution.")
        population = as_population(distribution)
        if isinstance(distribution, str):
            return LabData(distribution, population)
        family = getattr(getattr(distribution, "dist", None), "name", type(distribution).__name__)
        return LabData(f"SciPy's {family.removesuffix('_frozen')}", population)
    table = Space(read_data(distribution), columns, scale).fit()
    return LabData(table.prepared.summary, as_population(table.matrix), table)
