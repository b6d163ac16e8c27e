"""What the ways of finding principal components share."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint

# Products of columns square the data, so an eigenvalue this far below the largest has only 6 digits left.
SMALLEST_RESOLVED = 1e-10
SURELY_RESOLVED = 1e-2  # Axes this large are exact enough to leak nothing into the smallest.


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


def spread_rows(rows: np.ndarray) -> np.ndarray:
    return rows[:: max(1, len(rows) // 15)]


def typical_row(rows: np.ndarray) -> np.ndarray:
    """A point amid the rows, to subtract before summing. A constant column then becomes exactly 0."""
    sample = np.sort(spread_rows(rows), axis=0)
    return sample[len(sample) // 2]


def chunks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Runs of rows that are small enough to copy, and many times taller than wide."""
    for span in row_spans(n_rows, n_columns, cells=2**16, fewest=4 * n_columns):
        checkpoint()
        yield span


def principal_axes(
    products: np.ndarray, count: int, products_along: Callable[[np.ndarray], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The leading sums of squares, and their axes, from the products of a matrix's columns.

    Beside a huge outlier the products cannot tell a slight direction from a flat one. Then only the
    largest axes are kept, and the rows are read again along the others.
    """
    n_varying = int(np.count_nonzero(products.diagonal()))
    squares, axes, n_kept = np.empty(len(products)), np.eye(len(products)), 0
    while True:
        values, vectors = np.linalg.eigh(products)
        squares[n_kept:], axes[n_kept:] = values[::-1].clip(0), vectors.T[::-1] @ axes[n_kept:]
        last, largest = min(count, n_varying) - 1, squares[n_kept]
        if last < n_kept or squares[last] >= SMALLEST_RESOLVED * largest:
            squares[n_varying:] = 0
            return squares[:count], axes[:count]
        n_kept += int(np.count_nonzero(squares[n_kept:] >= SURELY_RESOLVED * largest))
        products = products_along(axes[n_kept:])


def largest_loading_positive(axes: np.ndarray) -> np.ndarray:
    # Of loadings that differ only by rounding, as two standardised columns' do, the first decides.
    sizes = abs(axes)
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    return axes * np.sign(axes[np.arange(len(axes)), largest])[:, None] + 0.0  # Adding 0 clears -0.0.
