"""What the consistency lab studies: a distribution or a table, and the plane in which it is drawn."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from clusterlab._analysis.projection import Axis, Projection, build_projection, count_components, read_axes
from clusterlab._methods.consistency import as_population
from clusterlab._methods.consistency.population import Population
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.pca import fit_pca
from clusterlab._tables import Prepared, prepare, read_source

_TABLE_SIZES = 13
_LARGEST_DEFAULT_SIZE = 100_000


@dataclass(frozen=True, eq=False)
class Subject:
    title: str
    population: Population
    table: Prepared | None = None

    def default_sizes(self, n_clusters: int) -> np.ndarray | None:
        """For a table, sizes that lead up to its own."""
        if self.table is None:
            return None
        largest = max(n_clusters, min(self.table.n_rows, _LARGEST_DEFAULT_SIZE))
        return np.geomspace(max(n_clusters, min(10, largest / 4)), largest, _TABLE_SIZES)

    @cached_property
    def plane(self) -> Projection:
        """A table's usual axes, or a distribution's first two coordinates."""
        if self.table is not None:
            pca = fit_pca(self.table.matrix, count_components(self.table))
            return build_projection(self.table, pca, read_axes(None, self.table))
        middle, unit = self.population.middle, self.population.spread or 1.0
        x, y = (Axis(name, float(at), unit) for name, at in zip("xy", [*middle, 0], strict=False))
        kind: Any = {1: "strip", 2: "plane"}.get(len(middle), "projection")
        return Projection(kind, np.empty((2, 0)), (x, y), middle, np.eye(2, len(middle)), unit)

    def place(self, rows: Matrix) -> np.ndarray:
        """``plane.project``, for rows that may be sparse."""
        plane = self.plane
        return (rows @ plane.directions.T - plane.directions @ plane.origin) / plane.unit


def read_subject(distribution: Any, columns: Any, scale: str) -> Subject:
    if isinstance(distribution, str) or callable(getattr(distribution, "rvs", None)):
        if columns is not None or scale != "auto":
            raise ValueError("columns and scale apply to a table, not to a distribution.")
        population = as_population(distribution)
        if isinstance(distribution, str):
            return Subject(distribution, population)
        family = getattr(getattr(distribution, "dist", None), "name", type(distribution).__name__)
        return Subject(f"SciPy's {family.removesuffix('_frozen')}", population)
    table = prepare(read_source(distribution), columns, scale)
    return Subject(table.summary, as_population(table.matrix), table)
