"""What the ways of finding principal components share."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from clusterlab._kernels.progress import checkpoint

# Products of columns square the data, so an eigenvalue this far below the largest has only 6 digits left.
_SMALLEST_RESOLVED = 1e-10


class Decomposition(NamedTuple):
    mean: np.ndarray
    axes: np.ndarray
    """Orthonormal rows."""
    squares: np.ndarray
    """The centred rows' sum of squares along each axis, largest first."""
    total: float
    """Their sum of squares in all directions."""
    project: Callable[[np.ndarray], np.ndarray]
    """Gives the centred rows' coordinates along some axes."""


def typical_row(rows: np.ndarray) -> np.ndarray:
    """A point amid the rows, to subtract before summing. A constant column then becomes exactly 0."""
    sample = np.sort(rows[:: max(1, len(rows) // 15)], axis=0)
    return sample[len(sample) // 2]


def chunks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Runs of rows that are small enough to copy, and many times taller than wide."""
    height = max(2**16 // n_columns, 4 * n_columns)
    for start in range(0, n_rows, height):
        checkpoint()
        yield slice(start, start + height)


def principal_axes(
    products: np.ndarray, count: int, row_chunks: Iterable[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The leading sums of squares, and their axes, from the products of a matrix's columns.

    Where the products cannot tell a slight direction from a flat one, as beside a huge outlier, the
    matrix's rows are read again and factorised without squaring.
    """
    squares, vectors = np.linalg.eigh(products)
    squares, axes = squares[::-1], vectors.T[::-1]
    n_varying = int(np.count_nonzero(products.diagonal()))
    if n_varying and squares[min(count, n_varying) - 1] < _SMALLEST_RESOLVED * squares[0]:
        factors = [np.linalg.qr(chunk, mode="r") for chunk in row_chunks]
        _, lengths, axes = np.linalg.svd(np.concatenate(factors), full_matrices=False)
        squares = lengths**2
    squares[n_varying:] = 0
    return squares[:count], axes[:count]
