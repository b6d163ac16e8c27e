"""Rows outside the sample that was laid out go among their neighbours in it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._arrays import group_means, row_spans
from clusterlab._kernels.map_placing import place_rows
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import portion
from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import nearest_rows

_N_GUIDES = 8
_EXACT_WORK = 5e10  # About a second's multiply-adds.
_DISTRICTS_PER_ROW = 4  # Districts overlap, so that a row near a border finds its neighbours across it.
_CENTERING_STEPS = 3
_CHUNK_CELLS = 2**22


class Guides(NamedTuple):
    """For each row to be placed, its nearest rows of the sample, by their positions in it."""

    nearest: np.ndarray
    weights: np.ndarray

    def place(self, points: np.ndarray) -> np.ndarray:
        placed = np.empty((len(self.nearest), 2))
        map_spans(place_rows, len(placed), points, self.nearest, self.weights, placed, span=2**14)
        return placed


def find_guides(
    matrix: Matrix, sample: np.ndarray, rows: np.ndarray, metric: Distance, random: np.random.Generator
) -> Guides:
    """Exactly if that is quick, and otherwise within the district of the sample that each row falls in."""
    if metric.follows_lengths and not metric.is_euclidean:
        prepared = metric.prepare(matrix)  # It names a refused row by its position among all rows.
        if not sparse.issparse(matrix):
            matrix, metric = prepared, EUCLIDEAN  # The order is the same, and means are defined.
    k = min(_N_GUIDES, len(sample))
    guides = Guides(np.empty((len(rows), k), np.int32), np.empty((len(rows), k), np.float32))
    is_quick = len(rows) * len(sample) * metric.pair_cost(matrix) <= _EXACT_WORK
    with portion(0, 0.4):
        everywhere = [(np.arange(len(rows)), np.arange(len(sample)))]
        districts = everywhere if is_quick else _districts(matrix, sample, rows, metric, random)
    n_done = 0
    for visitors, residents in districts:
        if len(residents) < k:
            residents = np.arange(len(sample))
        among = sample[residents]
        with portion(0.4 + 0.6 * n_done / len(rows), 0.4 + 0.6 * (n_done + len(visitors)) / len(rows)):
            indices, distances = _search(metric.take(matrix, among), among, matrix, rows[visitors], k, metric)
        guides.nearest[visitors], guides.weights[visitors] = residents[indices], _weights(distances)
        n_done += len(visitors)
    return guides


def _districts(
    matrix: Matrix, sample: np.ndarray, rows: np.ndarray, metric: Distance, random: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Around each of some landmarks, the positions in ``rows`` and in ``sample`` of those that are near."""
    # With this many, finding a row's landmark costs as much as searching its district.
    count = min(len(sample), int(np.sqrt(_DISTRICTS_PER_ROW * len(sample))))
    chosen = random.choice(sample, count, replace=False)
    landmarks = metric.take(matrix, chosen)
    if not metric.is_given and not sparse.issparse(matrix):
        with portion(0, 0.1):
            landmarks = _centered(landmarks, matrix[sample], metric)
    count = landmarks.shape[0]
    with portion(0.1, 0.2):
        homes = _search(landmarks, chosen, matrix, sample, min(_DISTRICTS_PER_ROW, count), metric)[0]
    with portion(0.2, 1):
        visited = _search(landmarks, chosen, matrix, rows, 1, metric)[0]
    districts = zip(_members(visited, count), _members(homes, count), strict=True)
    return [(visitors, residents) for visitors, residents in districts if len(visitors)]


def _centered(landmarks: np.ndarray, rows: np.ndarray, metric: Distance) -> np.ndarray:
    """The landmarks after some of Lloyd's steps. In many columns a single row is too noisy to steer by."""
    for step in range(_CENTERING_STEPS):
        with portion(step / _CENTERING_STEPS, (step + 1) / _CENTERING_STEPS):
            nearest = nearest_rows(landmarks, rows, 1, metric=metric).indices[:, 0]
        landmarks = group_means(rows, nearest, len(landmarks))[np.unique(nearest)]
    return landmarks


def _members(groups: np.ndarray, count: int) -> list[np.ndarray]:
    """For each group, the lines of ``groups`` that name it."""
    flat = groups.ravel().astype(np.min_scalar_type(count))  # Short integers sort in linear time.
    lines = np.argsort(flat, kind="stable") // groups.shape[1]
    return np.split(lines, np.cumsum(np.bincount(flat, minlength=count))[:-1])


def _search(
    known: Matrix, among: np.ndarray, matrix: Matrix, rows: np.ndarray, k: int, metric: Distance
) -> tuple[np.ndarray, np.ndarray]:
    """``nearest_rows`` for some rows of a matrix, of which only a chunk is copied at a time.

    Under "precomputed", ``among`` says which of its rows the ``known`` ones are.
    """
    indices, distances = np.empty((len(rows), k), np.int32), np.empty((len(rows), k))
    for span in row_spans(len(rows), known.size // known.shape[0] + 1, cells=_CHUNK_CELLS):
        with portion(span.start / len(rows), min(1, span.stop / len(rows))):
            found = nearest_rows(known, metric.take(matrix, rows[span], among), k, metric=metric)
        indices[span], distances[span] = found.indices, found.distances
    return indices, distances


def _weights(distances: np.ndarray) -> np.ndarray:
    """Inverse squares, so that a copy of a sampled row lands on that row."""
    ratios = np.divide(distances[:, :1], distances, out=np.ones(distances.shape), where=distances > 0)
    return ratios * ratios
