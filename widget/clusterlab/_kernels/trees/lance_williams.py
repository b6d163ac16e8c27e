"""Merging on stored distances, which the Lance-Williams formulas keep up to date.

Each row remembers a lower bound on its entries, and is scanned again only when its bound is the
lowest and no longer attained. Scans run along rows, so only the update has to cross them.
"""

from typing import Any

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.progress import checkpoint
from clusterlab._kernels.trees.clusters import AVERAGE, CENTROID, COMPLETE, SINGLE, WARD, ward_factor
from clusterlab._kernels.trees.tournament import ROOT, set_key, start_tournament
from clusterlab._kernels.trees.triangle import Triangle

_ENTRIES_PER_CALL = 2**22
_PREFETCH_ROWS = 16


def merge_stored(method: int, triangle: Triangle, sizes: np.ndarray) -> np.ndarray:
    """The log of all merges, cheapest first, in the triangle's own units. Overwrites both arguments.

    Centroid and Ward linkage need squared distances between centroids.
    """
    count = len(sizes)
    if method == WARD and (sizes != 1).any():
        _weigh_for_ward(triangle, sizes)
    live, nearest, bounds = np.arange(count), np.arange(count), np.full(count, -1.0)
    barriers = np.concatenate([np.zeros(count), np.full(simd.lane_count(np.float64), np.inf)])
    winners, log = start_tournament(bounds), np.empty((count - 1, 3))
    done = 0
    while done < len(log):
        checkpoint(1 - (1 - done / count) ** 2)
        remaining = live[: count - done]
        done += _merge(method, triangle, sizes, remaining, barriers, nearest, bounds, winners, log[done:])
    return log


@kernel
def _weigh_for_ward(triangle: Triangle, sizes: np.ndarray) -> None:
    for a in range(len(sizes)):
        for b in range(a + 1, len(sizes)):
            triangle.values[triangle.starts[a] + b] *= ward_factor(sizes[a], sizes[b])


@kernel
def _merge(
    method: int,
    triangle: Triangle,
    sizes: np.ndarray,
    live: np.ndarray,
    barriers: np.ndarray,
    nearest: np.ndarray,
    bounds: np.ndarray,
    winners: np.ndarray,
    log: np.ndarray,
) -> int:
    """Merge until a checkpoint is due, and count the merges. ``barriers`` is infinite at dead columns."""
    values, starts = triangle
    n_merges = entries = 0
    while n_merges < len(log) and entries < _ENTRIES_PER_CALL:
        a = winners[ROOT]
        b, n_live = nearest[a], len(live) - n_merges
        if b > a and values[starts[a] + b] + barriers[b] == bounds[a]:
            log[n_merges, 0], log[n_merges, 1], log[n_merges, 2] = a, b, bounds[a]
            n_merges += 1
            between, size_a, size_b, kept = bounds[a], sizes[a], sizes[b], 0
            for position in range(n_live):
                ahead = _at(live, min(position + _PREFETCH_ROWS, n_live - 1))
                simd.prefetch(values, _entry(starts, ahead, a))
                simd.prefetch(values, _entry(starts, ahead, b))
                c = live[np.uintp(kept)] = _at(live, position)
                kept += c != b
                if (c != a) & (c != b):
                    to_a, to_b = _at(values, _entry(starts, c, a)), _at(values, _entry(starts, c, b))
                    merged = _combine(method, to_a, to_b, between, size_a, size_b, _at(sizes, c))
                    values[np.uintp(_entry(starts, c, a))] = merged
                    if (merged < _at(bounds, c)) & (c < a):
                        nearest[c] = a
                        set_key(winners, bounds, c, merged)
            sizes[a], barriers[b] = size_a + size_b, np.inf
            set_key(winners, bounds, b, np.inf)
        nearest[a], lowest = _scan_row(triangle, barriers, a)
        set_key(winners, bounds, a, lowest)
        entries += n_live
    return n_merges


@helper
def _at(array: np.ndarray, position: int) -> Any:
    return array[np.uintp(position)]  # Unsigned, so that Numba adds no test for negative positions.


@helper
def _entry(starts: np.ndarray, a: int, b: int) -> int:
    return _at(starts, min(a, b)) + max(a, b)


@helper
def _combine(
    method: int, to_a: float, to_b: float, between: float, size_a: float, size_b: float, size: float
) -> float:
    """The distance from a cluster of some size to the union of ``a`` and ``b``."""
    if method == SINGLE:
        return min(to_a, to_b)
    if method == COMPLETE:
        return max(to_a, to_b)
    share_a, share_b = size_a / (size_a + size_b), size_b / (size_a + size_b)
    if method == AVERAGE:
        return share_a * to_a + share_b * to_b
    if method == CENTROID:
        return share_a * to_a + share_b * to_b - share_a * share_b * between
    return ((size_a + size) * to_a + (size_b + size) * to_b - size * between) / (size_a + size_b + size)


@helper
def _scan_row(triangle: Triangle, barriers: np.ndarray, row: int) -> tuple[int, float]:
    """The first live column with the row's lowest entry, and that entry."""
    values, start, count = triangle.values, triangle.starts[row], len(triangle.starts)
    lanes = simd.lanes(values)
    nearest, lowest = row, np.inf
    for first in range((row + 1) // lanes * lanes, count, lanes):
        lower = simd.bits(
            simd.load(values, start + first) + simd.load(barriers, first) < simd.splat(values, lowest)
        )
        while lower:
            column = first + simd.lowest_bit(lower)
            lower &= lower - 1
            if column > row and values[start + column] < lowest:
                nearest, lowest = column, values[start + column]
    return nearest, lowest
