"""Rows outside the sample that was laid out go among their neighbours in it."""

from typing import NamedTuple

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._kernels.map_placing import place_rows
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbor_map.rows import pair_cost, take_rows
from clusterlab._methods.neighbors import nearest_rows

_N_GUIDES = 5
_EXACT_WORK = 5e10  # About a second's multiply-adds.
_DISTRICTS_PER_ROW = 4  # Districts overlap, so that a row near a border finds its neighbours across it.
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
    matrix: Matrix, sample: np.ndarray, rows: np.ndarray, metric: str, random: np.random.Generator
) -> Guides:
    """Exactly if that is quick, and otherwise within the district of the sample that each row falls in."""
    k = min(_N_GUIDES, len(sample))
    guides = Guides(np.empty((len(rows), k), np.int32), np.empty((len(rows), k), np.float32))
    is_quick = len(rows) * len(sample) * pair_cost(matrix, metric) <= _EXACT_WORK
    with portion(0, 0.4):
        everywhere = [(np.arange(len(rows)), np.arange(len(sample)))]
        districts = everywhere if is_quick else _districts(matrix, sample, rows, metric, random)
    n_done = 0
    for visitors, residents in districts:
        if len(residents) < k:
            residents = np.arange(len(sample))
        with portion(*(0.4 + 0.6 * np.array([n_done, n_done + len(visitors)]) / len(rows))):
            indices, distances = _search(matrix, sample[residents], rows[visitors], k, metric)
        guides.nearest[visitors], guides.weights[visitors] = residents[indices], _weights(distances)
        n_done += len(visitors)
    return guides


def _districts(
    matrix: Matrix, sample: np.ndarray, rows: np.ndarray, metric: str, random: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Around each of some landmarks, the positions in ``rows`` and in ``sample`` of those that are near."""
    # With this many, finding a row's landmark costs as much as searching its district.
    count = min(len(sample), int(np.sqrt(_DISTRICTS_PER_ROW * len(sample))))
    landmarks = random.choice(sample, count, replace=False)
    with portion(0, 0.1):
        homes = _search(matrix, landmarks, sample, min(_DISTRICTS_PER_ROW, count), metric)[0]
    with portion(0.1, 1):
        visited = _search(matrix, landmarks, rows, 1, metric)[0]
    districts = zip(_members(visited, count), _members(homes, count), strict=True)
    return [(visitors, residents) for visitors, residents in districts if len(visitors)]


def _members(groups: np.ndarray, count: int) -> list[np.ndarray]:
    """For each group, the lines of ``groups`` that name it."""
    flat = groups.ravel().astype(np.min_scalar_type(count))  # Short integers sort in linear time.
    lines = np.argsort(flat, kind="stable") // groups.shape[1]
    return np.split(lines, np.cumsum(np.bincount(flat, minlength=count))[:-1])


def _search(
    matrix: Matrix, among: np.ndarray, rows: np.ndarray, k: int, metric: str
) -> tuple[np.ndarray, np.ndarray]:
    """``nearest_rows`` between two parts of a matrix, which copies only a chunk of the second at a time."""
    known = take_rows(matrix, among, metric)
    indices, distances = np.empty((len(rows), k), np.int32), np.empty((len(rows), k))
    for span in row_spans(len(rows), known.size // len(among) + 1, cells=_CHUNK_CELLS):
        with portion(span.start / len(rows), min(1, span.stop / len(rows))):
            found = nearest_rows(known, take_rows(matrix, rows[span], metric, among=among), k, metric=metric)
        indices[span], distances[span] = found.indices, found.distances
    checkpoint(1)
    return indices, distances


def _weights(distances: np.ndarray) -> np.ndarray:
    """Inverse squares, so that a copy of a sampled row lands on that row."""
    ratios = np.divide(distances[:, :1], distances, out=np.ones(distances.shape), where=distances > 0)
    return ratios * ratios
