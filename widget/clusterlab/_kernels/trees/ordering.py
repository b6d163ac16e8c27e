"""An order of the rows in which each block of the tile covers a small box."""

import numpy as np

from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.pool import map_spans

_LEAF_ROWS = 16
_SAMPLED_ROWS = 16


def spatial_order(rows: np.ndarray) -> np.ndarray:
    """Row positions along the leaves of a k-d tree whose cells hold a power of two of rows.

    Cells are split by rank, so outliers and uneven density cannot unbalance them.
    """
    order, keys = np.arange(len(rows)), np.empty(len(rows))
    cell = 1 << (len(rows) - 1).bit_length()
    while cell > _LEAF_ROWS:
        map_spans(_split_cells, len(rows), cell, rows, order, keys, span=max(cell, 2**16))
        cell //= 2
    return order


@kernel
def _split_cells(
    start: int, stop: int, cell: int, rows: np.ndarray, order: np.ndarray, keys: np.ndarray
) -> None:
    for first in range(start, stop - cell // 2, cell):
        end = min(first + cell, stop)
        column = _widest_column(rows, order, first, end)
        for position in range(first, end):
            keys[position] = rows[order[position], column]
        _select(keys, order, first, end, first + cell // 2)


@helper
def _widest_column(rows: np.ndarray, order: np.ndarray, first: int, end: int) -> int:
    widest, widest_range = 0, 0.0
    for column in range(rows.shape[1]):
        low, high = np.inf, -np.inf
        for sample in range(_SAMPLED_ROWS):
            value = rows[order[first + sample * (end - first) // _SAMPLED_ROWS], column]
            low, high = min(low, value), max(high, value)
        if high - low > widest_range:
            widest, widest_range = column, high - low
    return widest


@helper
def _select(keys: np.ndarray, order: np.ndarray, first: int, end: int, middle: int) -> None:
    """Quickselect: bring the smallest keys before ``middle``. Row positions break ties."""
    while first < middle < end:
        _swap(keys, order, middle, end - 1)
        pivot_key, pivot_row = keys[end - 1], order[end - 1]
        boundary = first
        for position in range(first, end - 1):
            # Swapping every time costs less than a branch that cannot be predicted.
            key, row = keys[position], order[position]
            _swap(keys, order, position, boundary)
            boundary += (key < pivot_key) | ((key == pivot_key) & (row < pivot_row))
        _swap(keys, order, boundary, end - 1)
        if boundary < middle:
            first = boundary + 1
        else:
            end = boundary


@helper
def _swap(keys: np.ndarray, order: np.ndarray, a: int, b: int) -> None:
    i, j = np.uintp(a), np.uintp(b)  # Unsigned, so that Numba adds no test for negative positions.
    keys[i], keys[j] = keys[j], keys[i]
    order[i], order[j] = order[j], order[i]
