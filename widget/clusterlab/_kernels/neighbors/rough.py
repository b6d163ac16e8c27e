"""The nearest references by float32 dot products: twice as quick as the sieve, and sometimes wrong.

Rounding can swap two references that are all but equally near. Those that are kept are priced exactly.
"""

import math

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel, summing_helper
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.tile import TILE_ROWS, aligned_empty, block_width, dot_tile, squared_distance

_SPAN_WORK = 2**28  # Multiply-adds: a few milliseconds.


def roughly_nearest(
    known: np.ndarray, references: np.ndarray, matrix: np.ndarray, queries: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """For some rows of ``matrix``, the nearest among some rows of ``known``: places there, and lengths."""
    n_columns, width = known.shape[1], block_width(np.float32)
    # About a typical reference and at a typical length, float32 is sharp whatever the units and outliers.
    sample = known[references[:: 1 + len(references) // 16]]
    origin = np.sort(sample, axis=0)[len(sample) // 2]
    scale = 1 / max(np.median(abs(sample - origin).max(axis=1)), abs(origin).max() * 1e-15, 1e-150)
    staged = np.zeros((len(references) + -len(references) % TILE_ROWS, n_columns + 1), np.float32)
    staged[len(references) :, -1] = np.inf
    map_spans(_stage, len(references), known, references, origin, scale, staged, span=1 + 2**17 // n_columns)
    places, lengths = np.empty((len(queries), k), np.int32), np.empty((len(queries), k))

    def search(start: int, stop: int) -> None:
        block, limits = aligned_empty((1, n_columns, width), np.float32), aligned_empty((width,), np.float32)
        _search(start, stop, staged, matrix, queries, origin, scale, block, limits, places, lengths)
        _price(start, stop, known, references, matrix, queries, places, lengths)

    span = width * int(np.clip(_SPAN_WORK // (staged.size * width), 1, 1 + len(queries) // (4 * width)))
    map_spans(search, len(queries), span=span, report=True)
    return places, lengths


@helper
def _rounded(value: float) -> float:
    return min(max(value, -1e12), 1e12)  # No sum of products then overflows.


@kernel
def _stage(
    start: int,
    stop: int,
    known: np.ndarray,
    references: np.ndarray,
    origin: np.ndarray,
    scale: float,
    staged: np.ndarray,
) -> None:
    """A query's product with a line, plus its last column, then ranks the references by distance."""
    for place in range(start, stop):
        row, line = known[references[place]], staged[place]
        for column in range(len(row)):
            line[column] = -2 * _rounded((row[column] - origin[column]) * scale)
        line[len(row)] = _squared_length(line) / 4


@summing_helper
def _squared_length(line: np.ndarray) -> np.floating:
    total = np.float32(0)
    for at in range(len(line)):
        total += line[at] * line[at]
    return total


@kernel
def _search(
    start: int,
    stop: int,
    staged: np.ndarray,
    matrix: np.ndarray,
    queries: np.ndarray,
    origin: np.ndarray,
    scale: float,
    block: np.ndarray,
    limits: np.ndarray,
    places: np.ndarray,
    scores: np.ndarray,
) -> None:
    lanes, k = simd.lanes(block), places.shape[1]
    for first in range(start, stop, 2 * lanes):
        for lane in range(2 * lanes):  # Spare lanes repeat the last query, and admit nothing.
            query = min(first + lane, stop - 1)
            row = matrix[queries[query]]
            for column in range(len(row)):
                block[0, column, lane] = _rounded((row[column] - origin[column]) * scale)
            limits[lane] = np.inf if first + lane < stop else -np.inf
            for rank in range(k):
                scores[query, rank] = np.inf
        place = 0
        for tile in range(0, len(staged), TILE_ROWS):
            for low, high in dot_tile(staged, tile, block, 0):
                norm = simd.broadcast(staged, (place + 1) * staged.shape[1] - 1)
                _admit(low + norm, 0, place, first, limits, places, scores)
                _admit(high + norm, lanes, place, first, limits, places, scores)
                place += 1


@helper
def _admit(
    found: simd.Vector,
    offset: int,
    place: int,
    first: int,
    limits: np.ndarray,
    places: np.ndarray,
    scores: np.ndarray,
) -> None:
    passing, last = simd.bits(found < simd.load(limits, offset)), places.shape[1] - 1
    while passing:
        lane = simd.lowest_bit(passing)
        passing &= passing - 1
        query = first + offset + lane
        _insert(places[query], scores[query], last, place, simd.lane(found, lane))
        limits[offset + lane] = scores[query, last]


@kernel
def _price(
    start: int,
    stop: int,
    known: np.ndarray,
    references: np.ndarray,
    matrix: np.ndarray,
    queries: np.ndarray,
    places: np.ndarray,
    lengths: np.ndarray,
) -> None:
    for query in range(start, stop):
        for rank in range(places.shape[1]):
            place = places[query, rank]
            length = math.sqrt(squared_distance(matrix, queries[query], known, references[place]))
            _insert(places[query], lengths[query], rank, place, length)


@helper
def _insert(places: np.ndarray, values: np.ndarray, last: int, place: int, value: float) -> None:
    """Into a sorted list, whose entry at ``last`` drops out."""
    at, one = np.uintp(last), np.uintp(1)  # Unsigned, so that Numba adds no test for negative positions.
    while at and values[at - one] > value:
        places[at], values[at] = places[at - one], values[at - one]
        at -= one
    places[at], values[at] = place, value
