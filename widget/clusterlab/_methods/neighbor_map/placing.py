"""Rows outside the sample that was laid out go among their neighbours in it."""

from typing import NamedTuple

import numpy as np

from clusterlab._kernels.map_placing import place_rows
from clusterlab._kernels.pool import map_spans
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import search_among

_N_GUIDES = 8


class Guides(NamedTuple):
    """For each row to be placed, its nearest rows of the sample, by their positions in it."""

    nearest: np.ndarray
    weights: np.ndarray

    def place(self, points: np.ndarray) -> np.ndarray:
        placed = np.empty((len(self.nearest), 2))
        map_spans(place_rows, len(placed), points, self.nearest, self.weights, placed, span=2**14)
        return placed


def find_guides(matrix: Matrix, sample: np.ndarray, rows: np.ndarray, metric: Distance) -> Guides:
    """Weights are inverse squares, so that a copy of a sampled row lands on that row."""
    found = search_among(matrix, sample, rows, min(_N_GUIDES, len(sample)), metric)
    lengths = metric.to_lengths(found.distances)
    ratios = np.divide(lengths[:, :1], lengths, out=np.ones(lengths.shape, np.float32), where=lengths > 0)
    return Guides(found.indices, ratios * ratios)
