"""Work on dense or CSR rows that tables, methods and the analysis share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse


def row_spans(n_rows: int, width: int, cells: int = 1 << 15, fewest: int = 32) -> Iterator[slice]:
    """Slices of about ``cells`` values and at least ``fewest`` rows. The default stays in the cache."""
    step = max(fewest, cells // width)
    return (slice(start, start + step) for start in range(0, n_rows, step))


def as_slice(rows: np.ndarray) -> np.ndarray | slice:
    """Sorted, distinct rows as a slice if they have no holes, so that taking them copies nothing."""
    return slice(rows[0], rows[-1] + 1) if len(rows) and rows[-1] - rows[0] + 1 == len(rows) else rows


def zero_rows(matrix: Any) -> np.ndarray:
    """Whether each row is all zeros, and so has no direction."""
    return (matrix != 0).sum(axis=1) == 0 if sparse.issparse(matrix) else ~matrix.any(axis=1)


def normalize_rows(matrix: Any) -> Any:
    """Give every row length 1, in place, and return the matrix. No row may be all zeros."""
    # Dividing by the largest value first keeps the squares from overflowing or vanishing.
    if sparse.issparse(matrix):
        starts, lengths = matrix.indptr[:-1], np.diff(matrix.indptr)
        matrix.data /= np.repeat(np.maximum.reduceat(abs(matrix.data), starts), lengths)
        matrix.data /= np.repeat(np.sqrt(np.add.reduceat(matrix.data**2, starts)), lengths)
        return matrix
    for span in row_spans(*matrix.shape):
        block = matrix[span]
        block /= abs(block).max(axis=1, keepdims=True)
        block /= np.sqrt(np.einsum("ij,ij->i", block, block))[:, None]
    return matrix


def group_sums(matrix: Any, labels: np.ndarray, n_groups: int) -> np.ndarray:
    """The dense sum of each group's rows. Rows labelled -1 are in no group."""
    is_member = labels >= 0
    starts = np.concatenate([[0], np.cumsum(is_member)])
    members = sparse.csc_array((np.ones(starts[-1]), labels[is_member], starts), (n_groups, len(labels)))
    sums = members @ matrix
    return sums.toarray() if sparse.issparse(sums) else sums


def group_means(matrix: Any, labels: np.ndarray, n_groups: int) -> np.ndarray:
    """The mean of each group's rows, or NaN for a group that has none."""
    sizes = np.bincount(labels[labels >= 0], minlength=n_groups)
    return group_sums(matrix, labels, n_groups) / np.where(sizes, sizes, np.nan)[:, None]


def rows_from(rows: Any, first: int) -> Any:
    """``rows[first:]``, which SciPy would copy."""
    if not sparse.issparse(rows):
        return rows[first:]
    start = rows.indptr[first]
    cells = rows.data[start:], rows.indices[start:], rows.indptr[first:] - start
    return sparse.csr_array(cells, shape=(rows.shape[0] - first, rows.shape[1]))


EARTH_RADIUS = 6371.0088
"""The mean radius, in kilometres."""


def to_globe(degrees: np.ndarray) -> np.ndarray:
    """From rows of a latitude and a longitude to points in space, in kilometres from the Earth's centre."""
    north, east = np.radians(degrees).T
    across = np.cos(north)
    return EARTH_RADIUS * np.column_stack([across * np.cos(east), across * np.sin(east), np.sin(north)])
