"""The two passes of PCA over a tall matrix: its scatter about a point, and its projection.

Both copy a few rows at a time, less that point, into a flat buffer that stays in the fastest cache.
A vector read near the end of a row there runs on into the next. Those lanes are harmless: the scatter
puts them in padding that is cut off, and the projection multiplies them by zero.
"""

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.tile import aligned_empty

_BUFFER_ROWS = 32
_SPAN_VALUES = 2**19


def scatter_about(rows: np.ndarray, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """``shifted.T @ shifted`` and the column sums of ``shifted``, which is ``rows - origin``."""
    n_rows, n_columns = rows.shape
    width, origins = _padded(n_columns), np.tile(origin, _BUFFER_ROWS)

    def accumulate(start: int, stop: int) -> np.ndarray:
        moments = _zeros(width + 1, width)
        _accumulate(start, stop, rows, origins, _zeros(_BUFFER_ROWS + 1, width), moments)
        return moments

    return _totals(map_spans(accumulate, n_rows, span=_SPAN_VALUES // n_columns), n_columns)


def scatter_along(
    rows: np.ndarray, origin: np.ndarray, axes: np.ndarray, center: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """``scatter_about(project(rows, origin, axes), center)``, without storing the projection."""
    n_rows, n_columns = rows.shape
    width, origins = _padded(len(axes)), np.tile(origin, _BUFFER_ROWS)
    turn = _zeros(n_columns + 1, width)
    turn[:, : len(axes)] = np.vstack([axes.T, -center])

    def accumulate(start: int, stop: int) -> np.ndarray:
        buffer, turned = _zeros(_BUFFER_ROWS, n_columns), _zeros(_BUFFER_ROWS + 1, width)
        moments = _zeros(width + 1, width)
        _accumulate_turned(start, stop, rows, origins, buffer, turn, turned, moments)
        return moments

    return _totals(map_spans(accumulate, n_rows, span=_SPAN_VALUES // n_columns), len(axes))


def _totals(moments_by_span: list[np.ndarray], n_columns: int) -> tuple[np.ndarray, np.ndarray]:
    moments = np.sum(moments_by_span, axis=0)
    upper = np.triu(moments[:n_columns, :n_columns])
    return upper + np.triu(upper, 1).T, moments[-1, :n_columns]


def project(rows: np.ndarray, origin: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """``(rows - origin) @ axes.T``."""
    n_rows, n_columns = rows.shape
    width, origins = _padded(n_columns), np.tile(origin, _BUFFER_ROWS)
    padded_axes = _zeros(len(axes) + 1, width)
    padded_axes[:-1, :n_columns] = axes
    scores = np.empty((n_rows, len(axes)))

    def fill(start: int, stop: int) -> None:
        _project(start, stop, rows, origins, _zeros(_BUFFER_ROWS + 1, width), padded_axes, scores)

    map_spans(fill, n_rows, span=_SPAN_VALUES // n_columns)
    return scores


def _padded(n_columns: int) -> int:
    return n_columns + -n_columns % simd.lane_count(np.float64)


def _zeros(*shape: int) -> np.ndarray:
    array = aligned_empty(shape, np.float64)
    array.fill(0)
    return array


@helper
def _fill_buffer(rows: np.ndarray, first: int, count: int, origins: np.ndarray, buffer: np.ndarray) -> None:
    lanes, offset, size = simd.lanes(rows), first * rows.shape[1], count * rows.shape[1]
    in_vectors = size - size % lanes
    for at in range(0, in_vectors, lanes):
        simd.store(buffer, at, simd.load(rows, offset + at) - simd.load(origins, at))
        simd.prefetch(rows, offset + size + at)
    for at in range(in_vectors, size):
        buffer.flat[at] = rows.flat[offset + at] - origins[at]


@kernel
def _accumulate(
    start: int, stop: int, rows: np.ndarray, origins: np.ndarray, buffer: np.ndarray, moments: np.ndarray
) -> None:
    for first in range(start, stop, _BUFFER_ROWS):
        count = min(_BUFFER_ROWS, stop - first)
        _fill_buffer(rows, first, count, origins, buffer)
        _add_moments(buffer, count, rows.shape[1], moments)


@kernel
def _accumulate_turned(
    start: int,
    stop: int,
    rows: np.ndarray,
    origins: np.ndarray,
    buffer: np.ndarray,
    turn: np.ndarray,
    turned: np.ndarray,
    moments: np.ndarray,
) -> None:
    """``turn`` has a line of weights for each column, and then a line that every turned row starts from."""
    n_columns, width = rows.shape[1], turn.shape[1]
    for first in range(start, stop, _BUFFER_ROWS):
        count = min(_BUFFER_ROWS, stop - first)
        _fill_buffer(rows, first, count, origins, buffer)
        for row in range(0, count, 4):  # Four sums side by side, or each step would wait for the last.
            for axis in range(0, width, simd.lanes(rows)):
                a = b = c = d = simd.load(turn, n_columns * width + axis)
                for column in range(n_columns):
                    weights, at = simd.load(turn, column * width + axis), row * n_columns + column
                    a = simd.multiply_add(weights, simd.broadcast(buffer, at), a)
                    b = simd.multiply_add(weights, simd.broadcast(buffer, at + n_columns), b)
                    c = simd.multiply_add(weights, simd.broadcast(buffer, at + 2 * n_columns), c)
                    d = simd.multiply_add(weights, simd.broadcast(buffer, at + 3 * n_columns), d)
                simd.store(turned, row * width + axis, a)
                simd.store(turned, (row + 1) * width + axis, b)
                simd.store(turned, (row + 2) * width + axis, c)
                simd.store(turned, (row + 3) * width + axis, d)
        _add_moments(turned, count, width, moments)


@helper
def _add_moments(buffer: np.ndarray, count: int, n_columns: int, moments: np.ndarray) -> None:
    """Add to the upper triangle of ``moments``, four lines at a time, and to the sums in its last line."""
    width, lanes = moments.shape[1], simd.lanes(buffer)
    for line in range(0, n_columns, 4):
        for column in range(line - line % lanes, n_columns, lanes):
            a = b = c = d = total = simd.splat(buffer, 0)
            for row in range(count):
                values, at = simd.load(buffer, row * n_columns + column), row * n_columns + line
                a = simd.multiply_add(values, simd.broadcast(buffer, at), a)
                b = simd.multiply_add(values, simd.broadcast(buffer, at + 1), b)
                c = simd.multiply_add(values, simd.broadcast(buffer, at + 2), c)
                d = simd.multiply_add(values, simd.broadcast(buffer, at + 3), d)
                total += values
            _add(moments, line * width + column, a)
            _add(moments, (line + 1) * width + column, b)
            _add(moments, (line + 2) * width + column, c)
            _add(moments, (line + 3) * width + column, d)
            if line == 0:
                _add(moments, width * width + column, total)


@helper
def _add(array: np.ndarray, at: int, values: simd.Vector) -> None:
    simd.store(array, at, simd.load(array, at) + values)


@kernel
def _project(
    start: int,
    stop: int,
    rows: np.ndarray,
    origins: np.ndarray,
    buffer: np.ndarray,
    axes: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Two axes at a time, so ``axes`` ends with a spare line."""
    n_columns, width, lanes = rows.shape[1], axes.shape[1], simd.lanes(rows)
    for first in range(start, stop, _BUFFER_ROWS):
        count = min(_BUFFER_ROWS, stop - first)
        _fill_buffer(rows, first, count, origins, buffer)
        for axis in range(0, scores.shape[1], 2):
            for row in range(count):
                a = b = simd.splat(rows, 0)
                for column in range(0, n_columns, lanes):
                    values = simd.load(buffer, row * n_columns + column)
                    a = simd.multiply_add(values, simd.load(axes, axis * width + column), a)
                    b = simd.multiply_add(values, simd.load(axes, (axis + 1) * width + column), b)
                scores[first + row, axis] = simd.lane_sum(a)
                if axis + 1 < scores.shape[1]:
                    scores[first + row, axis + 1] = simd.lane_sum(b)
