"""Distances between sparse rows.

One block of rows at a time is spread into a small table, with a line for each column that the block
uses. Every other row then reads only the lines of its own columns, a vector of distances at once.
That takes a difference of large sums, so a pair for which it cancels is measured again, term by term.
"""

from typing import Any, TypeAlias

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.tile import aligned_empty, block_width

Rows: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A CSR matrix's row starts, columns and values."""

SQUARED, ABSOLUTE, LARGEST = range(3)
"""How differences make a distance: the sum of their squares, the sum of their sizes, or the largest."""

# A result below this share of the sums it came from has lost 4 of its 16 digits.
_CANCELLED = 1e-4


def sparse_distances(left: Any, right: Any, norm: int) -> np.ndarray:
    """From each row of one CSR matrix to each row of another."""
    width = block_width(np.float64)
    n_blocks = -(-right.shape[0] // width)
    out = aligned_empty((left.shape[0], n_blocks * width), np.float64)
    n_lines = 1 + min(right.shape[1], width * int(np.diff(right.indptr).max()))
    left_rows, right_rows = (
        (m.indptr.view(np.uint32), m.indices.view(np.uint32), m.data) for m in (left, right)
    )

    def measure(start: int, stop: int) -> None:
        table, lines = aligned_empty((n_lines, width), np.float64), np.zeros(right.shape[1], np.uint32)
        _measure_blocks(start, stop, left_rows, right_rows, norm, table, lines, out)

    work = (left.nnz + left.shape[0]) * (4 * width if norm == LARGEST else 1)
    map_spans(measure, n_blocks, span=max(1, 2**19 // work))
    return out[:, : right.shape[0]]


@kernel
def _measure_blocks(
    start: int,
    stop: int,
    left: Rows,
    right: Rows,
    norm: int,
    table: np.ndarray,
    lines: np.ndarray,
    out: np.ndarray,
) -> None:
    starts, columns, values = left
    lanes = simd.lanes(table)
    zero = simd.splat(table, 0)
    for first in range(start * 2 * lanes, stop * 2 * lanes, 2 * lanes):
        count = min(2 * lanes, len(right[0]) - 1 - first)
        n_lines = _spread(right, first, count, table, lines)
        low_size = high_size = zero
        for line in range(n_lines):
            low_size += _term(simd.load(table, 2 * lanes * line), norm)
            high_size += _term(simd.load(table, 2 * lanes * line + lanes), norm)

        for row in range(len(starts) - 1):
            doubtful = -1
            if norm != LARGEST:
                low = high = size = zero
                for cell in range(starts[row], starts[row + 1]):
                    value, at = simd.broadcast(values, cell), 2 * lanes * lines[columns[np.uint64(cell)]]
                    size += _term(value, norm)
                    low = _add_overlap(low, value, simd.load(table, at), norm)
                    high = _add_overlap(high, value, simd.load(table, at + lanes), norm)
                at = row * out.shape[1] + first
                doubtful = _store(out, at, size + low_size, low)
                doubtful |= _store(out, at + lanes, size + high_size, high) << lanes
            doubtful &= (1 << count) - 1
            while doubtful:
                other = first + simd.lowest_bit(doubtful)
                out[row, other] = _measure_pair(left, row, right, other, norm)
                doubtful &= doubtful - 1

        for cell in range(right[0][first], right[0][first + count]):
            lines[right[1][cell]] = 0


@helper
def _spread(rows: Rows, first: int, count: int, table: np.ndarray, lines: np.ndarray) -> int:
    """Fill the table, and point ``lines`` from columns into it. Unused columns point at zeros, in line 0."""
    starts, columns, values = rows
    n_lines = 1
    _clear(table, 0)
    for lane in range(count):
        for cell in range(starts[first + lane], starts[first + lane + 1]):
            if lines[columns[cell]] == 0:
                lines[columns[cell]] = n_lines
                _clear(table, n_lines)
                n_lines += 1
            table[lines[columns[cell]], lane] = values[cell]
    return n_lines


@helper
def _clear(table: np.ndarray, line: int) -> None:
    lanes = simd.lanes(table)
    simd.store(table, 2 * lanes * line, simd.splat(table, 0))
    simd.store(table, 2 * lanes * line + lanes, simd.splat(table, 0))


@helper
def _term(value: simd.Vector, norm: int) -> simd.Vector:
    return value * value if norm == SQUARED else simd.maximum(value, simd.splat(value, 0) - value)


@helper
def _add_overlap(total: simd.Vector, a: simd.Vector, b: simd.Vector, norm: int) -> simd.Vector:
    """The overlap is half of what ``term(a) + term(b)`` exceeds ``term(a - b)`` by: 0 if either is 0."""
    if norm == SQUARED:
        return simd.multiply_add(a, b, total)
    zero = simd.splat(a, 0)
    return total + simd.maximum(simd.maximum(simd.minimum(a, b), zero - simd.maximum(a, b)), zero)


@helper
def _store(out: np.ndarray, at: int, sizes: simd.Vector, overlap: simd.Vector) -> int:
    """Write a vector of distances, and return a bit for each that cancelled."""
    distances = sizes - (overlap + overlap)
    simd.store(out, at, distances)
    return simd.bits(distances < sizes * simd.splat(out, _CANCELLED))


@helper
def _measure_pair(left: Rows, row: int, right: Rows, other: int, norm: int) -> float:
    i, i_stop = np.int64(left[0][row]), np.int64(left[0][row + 1])
    j, j_stop = np.int64(right[0][other]), np.int64(right[0][other + 1])
    total = 0.0
    while i < i_stop or j < j_stop:
        in_left = j == j_stop or (i < i_stop and left[1][i] <= right[1][j])
        in_right = i == i_stop or (j < j_stop and right[1][j] <= left[1][i])
        gap = abs((left[2][i] if in_left else 0.0) - (right[2][j] if in_right else 0.0))
        total = max(total, gap) if norm == LARGEST else total + (gap * gap if norm == SQUARED else gap)
        i += in_left
        j += in_right
    return total
