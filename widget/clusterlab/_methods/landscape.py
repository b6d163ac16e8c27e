"""The density of the rows as a landscape, on which any method's clusters can be judged alike.

A cluster's *border* is the densest place where it meets another. Rows above it belong to the cluster
beyond doubt, and a cluster with such rows has a *peak* of its own.
"""

from dataclasses import dataclass, replace

import numpy as np

from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import find_neighbors
from clusterlab._methods.trees.duplicates import first_occurrences

FEWEST_ROWS = 20
"""With fewer distinct rows, every row's neighbours are most of the table."""

SIGNIFICANT = 3
"""In standard errors. The best of some thirty clusterings is tested, so two would not be enough."""

_FEWEST_NEIGHBORS = 10
_NEIGHBORS_PER_ROOT = 0.4  # The usual root of the rows, less what the averaging over neighbours adds.
_LINKS = 8  # Enough neighbours to keep evenly spread rows connected, and too few to bridge a real gap.


@dataclass(frozen=True, eq=False)
class Relief:
    """How a clustering lies on the landscape.

    Attributes
    ----------
    clarity
        The entropy of the cluster sizes, counting only rows above their cluster's border. It is 0 if
        clusters meet at their densest, and log k for k equal clusters with nothing between them.
    peaks
        How far each cluster rises above its border, in units of the error of one row's density.
    """

    clarity: float
    peaks: np.ndarray

    @property
    def has_gaps(self) -> bool:
        """Whether no two clusters are linked."""
        return bool(np.isinf(self.peaks).all())

    @property
    def has_clear_peaks(self) -> bool:
        """Whether every cluster rises above its border by more than chance would let a slice."""
        return bool(self.peaks.min() >= SIGNIFICANT)

    @property
    def has_peaks(self) -> bool:
        """Whether every cluster rises above its border by at least the error."""
        return bool(self.peaks.min() >= 1)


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

    def with_mutual_links(self) -> "Landscape":
        """Without the links that are not returned, by which a thin group reaches over a gap.

        It ranks clusterings better, but lets noise fall apart too, so it cannot show that there are groups.
        """
        sites = np.arange(len(self.links))[:, None]
        is_returned = (self.links[self.links] == sites[:, :, None]).any(axis=2)
        return replace(self, links=np.where(is_returned, self.links, sites))

    def relief(self, labels: np.ndarray) -> Relief:
        """Noise, labelled -1, counts as one more cluster."""
        labels = np.unique_inverse(labels).inverse_indices
        sizes, own = np.bincount(labels), labels[self.rows]
        sites, slots = np.nonzero(own[self.links] != own[:, None])
        borders, tops = np.full((2, len(sizes)), -np.inf)
        ends = sites, self.links[sites, slots]
        for side in ends:
            np.maximum.at(borders, own[side], np.minimum(self.levels[ends[0]], self.levels[ends[1]]))
        heights = self.levels[self.site_of_row] - borders[labels]
        np.maximum.at(tops, labels, heights)
        # A row counts in full once it is e times as dense as the border, past half an error.
        certainty = np.clip(heights - self.error / 2, 0, 1)
        return Relief(
            float(certainty @ -np.log(sizes / len(labels))[labels]) / len(labels), tops / self.error
        )


def survey_landscape(matrix: Matrix) -> Landscape | None:
    """None if there are too few distinct rows. Rounding should be undone first, or its steps are gaps."""
    rows, site_of_row = np.unique_inverse(first_occurrences(matrix))
    if len(rows) < FEWEST_ROWS:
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
    links = neighbors.indices[:, : _LINKS if matrix.shape[1] > 1 else k]
    return Landscape(rows, site_of_row, levels, links, k**-0.5, float(dimension))
