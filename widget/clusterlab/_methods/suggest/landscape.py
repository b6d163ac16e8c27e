"""The density of the rows as a landscape, on which any method's clusters can be judged alike.

A cluster's *border* is the densest place where it meets another. Rows above it belong to the cluster
beyond doubt, and a cluster with such rows has a *peak* of its own.
"""

from dataclasses import dataclass

import numpy as np

from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import find_neighbors
from clusterlab._methods.sweep.noise import undo_rounding
from clusterlab._methods.trees.duplicates import first_occurrences

FEWEST_ROWS = 20
"""With fewer distinct rows, every row's neighbours are most of the table."""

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
    link_levels: np.ndarray
    error: float

    def relief(self, labels: np.ndarray) -> Relief:
        """Noise, labelled -1, counts as one more cluster."""
        labels = np.unique_inverse(labels).inverse_indices
        sizes, own = np.bincount(labels), labels[self.rows]
        sites, slots = np.nonzero(own[self.links] != own[:, None])
        borders, tops = np.full((2, len(sizes)), -np.inf)
        for side in sites, self.links[sites, slots]:
            np.maximum.at(borders, own[side], self.link_levels[sites, slots])
        heights = self.levels[self.site_of_row] - borders[labels]
        np.maximum.at(tops, labels, heights)
        # A row counts in full once it is e times as dense as the border, past half an error.
        certainty = np.clip(heights - self.error / 2, 0, 1)
        return Relief(
            float(certainty @ -np.log(sizes / len(labels))[labels]) / len(labels), tops / self.error
        )


def survey_landscape(matrix: Matrix) -> Landscape | None:
    """None if there are too few distinct rows."""
    smooth = undo_rounding(matrix)
    rows, site_of_row = np.unique_inverse(first_occurrences(smooth))
    if len(rows) < FEWEST_ROWS:
        return None
    k = max(_FEWEST_NEIGHBORS, int(_NEIGHBORS_PER_ROOT * len(rows) ** 0.5))
    neighbors = find_neighbors(smooth[rows], k)
    logs = np.log(np.maximum(neighbors.distances, np.finfo(float).tiny))
    # Levina and Bickel's estimate of how many directions the rows spread in, near any one of them.
    growth = (logs[:, _FEWEST_NEIGHBORS - 1, None] - logs[:, : _FEWEST_NEIGHBORS - 1]).mean()
    dimension = 1 / np.clip(growth, 1 / matrix.shape[1], 1)
    levels = -dimension * logs[:, -1]
    levels = (levels + levels[neighbors.indices].sum(axis=1)) / (k + 1)
    links = _mutual(neighbors.indices[:, :_LINKS])
    return Landscape(rows, site_of_row, levels, links, np.minimum(levels[:, None], levels[links]), k**-0.5)


def _mutual(links: np.ndarray) -> np.ndarray:
    """A link that is not returned leads back to its own site, since a thin group's links reach over gaps."""
    sites = np.arange(len(links))[:, None]
    return np.where((links[links] == sites[:, :, None]).any(axis=2), links, sites)
