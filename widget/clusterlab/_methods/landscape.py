"""The density of the rows as a landscape, on which any method's clusters can be judged alike.

A cluster's *peak* is its densest row, and a *pass* is the densest place where it meets another.
"""

from dataclasses import dataclass

import numpy as np

from clusterlab._cached import cached
from clusterlab._methods.agreement import contingency_table
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import find_neighbors
from clusterlab._methods.trees.duplicates import first_occurrences

SIGNIFICANT = 3
"""In standard errors. The deepest of many valleys is tested, so two would not be enough."""

_FEWEST_NEIGHBORS = 10  # With under twice as many distinct rows, a row's neighbours are most of the table.
_NEIGHBORS_PER_ROOT = 0.4  # The usual root of the rows, less what the averaging over neighbours adds.
_LINKS = 8  # Enough neighbours to keep evenly spread rows connected, and too few to bridge a real gap.
_MANY = 4 * _LINKS  # Fewer rows cannot go round a hollow.
_FLAT = 3  # In this many directions or more, real groups often lack peaks.


@dataclass(frozen=True, eq=False)
class Landscape:
    """Each distinct row is a *site*, with a log density and links to its nearest sites."""

    rows: np.ndarray
    site_of_row: np.ndarray
    levels: np.ndarray
    links: np.ndarray
    error: float
    dimension: float
    """How many directions the rows spread in, near any one of them."""
    is_line: bool

    @property
    def is_flat(self) -> bool:
        return self.dimension < _FLAT

    def crossings(self, labels: np.ndarray) -> float:
        """The share of the links that join two clusters."""
        own = labels[self.rows]
        return float(np.mean(own[self.links] != own[:, None]))

    def passes(self, labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """For every two clusters: their links, and how many errors the lower peak is above their pass."""
        own = labels[self.rows]
        n_links, passes = self._meetings(own, count, self.links)
        peaks = np.full(count, self.levels.min())
        np.maximum.at(peaks, own, self.levels)
        return n_links, (np.minimum.outer(peaks, peaks) - passes) / self.error

    def are_fused(self, labels: np.ndarray, count: int) -> np.ndarray:
        """Whether two clusters meet where both are about as dense as usual, as the halves of a ring do."""
        if self.is_line or not self.is_flat:
            return np.zeros((count, count), bool)
        own = labels[self.rows]
        sizes = np.bincount(own, minlength=count)
        usual = np.where(sizes >= _MANY, np.bincount(own, self.levels, count) / sizes.clip(1), np.inf)
        return self._meetings(own, count, self.links)[1] > np.maximum.outer(usual, usual) - self.error

    def clarity(self, labels: np.ndarray, *, mutual: bool = False) -> float:
        """The entropy of the cluster sizes, counting only rows that are above all of their cluster's passes.

        It is 0 if clusters meet at their densest, and log k for k equal clusters with nothing between them.
        With ``mutual`` only links that are returned count, unless the rows lie on a line.
        """
        sizes, links = (
            np.bincount(labels),
            self._returned_links if mutual and not self.is_line else self.links,
        )
        borders = self._meetings(labels[self.rows], len(sizes), links)[1].max(axis=1)
        # A row counts in full once it is e times as dense as the border, past half an error.
        certainty = np.clip(self.levels[self.site_of_row] - borders[labels] - self.error / 2, 0, 1)
        return float(certainty @ -np.log(sizes / len(labels))[labels]) / len(labels)

    @cached
    def _returned_links(self) -> np.ndarray:
        """Each other link leads back to its own site."""
        sites = np.arange(len(self.links))[:, None]
        return np.where((self.links[self.links] == sites[:, :, None]).any(axis=2), self.links, sites)

    def _meetings(self, own: np.ndarray, count: int, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sites, slots = np.nonzero(own[links] != own[:, None])
        others = links[sites, slots]
        cells, levels = (own[sites], own[others]), np.full((count, count), -np.inf)
        np.maximum.at(levels, cells, np.minimum(self.levels[sites], self.levels[others]))
        n_links = contingency_table(*cells, (count, count))
        return n_links + n_links.T, np.maximum(levels, levels.T)


def survey_landscape(matrix: Matrix) -> Landscape | None:
    """None if there are too few distinct rows. Rounding should be undone first, or its steps are gaps."""
    rows, site_of_row = np.unique_inverse(first_occurrences(matrix))
    if len(rows) < 2 * _FEWEST_NEIGHBORS:
        return None
    k = max(_FEWEST_NEIGHBORS, int(_NEIGHBORS_PER_ROOT * len(rows) ** 0.5))
    neighbors = find_neighbors(matrix[rows], k)
    logs = np.log(np.maximum(neighbors.distances, np.finfo(float).tiny))
    # Levina and Bickel's estimate.
    growth = (logs[:, _FEWEST_NEIGHBORS - 1, None] - logs[:, : _FEWEST_NEIGHBORS - 1]).mean()
    dimension = 1 / np.clip(growth, 1 / matrix.shape[1], 1)
    levels = -dimension * logs[:, -1]
    levels = (levels + levels[neighbors.indices].sum(axis=1)) / (k + 1)
    # On a line there is no way around a chance gap, so it takes more links to bridge one.
    is_line = matrix.shape[1] == 1
    links = np.ascontiguousarray(neighbors.indices[:, : k if is_line else _LINKS])
    return Landscape(rows, site_of_row, levels, links, k**-0.5, float(dimension), is_line)
