"""Checks that every method applies to its arguments, with errors that name the cause."""

import numbers
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._kernels.pool import map_spans
from clusterlab._memory import machine_memory

Matrix: TypeAlias = Any
"""A C-ordered float64 array, or a float64 CSR array with sorted, unique indices."""

# Squares of spreads within these bounds, summed over any matrix that fits in memory, fit in float64.
SMALLEST_SPREAD, LARGEST_SPREAD = 1e-140, 1e140


def as_matrix(data: Any, name: str = "X") -> Matrix:
    """Bring any layout to the one that kernels are compiled for. A 1-D input is one column.

    The result may share memory with the input, so nothing may write to it. Its values are not read:
    call ``check_values``, at once or when a pass over them gives a suspect result.
    """
    matrix = data if sparse.issparse(data) else as_array(data, name)
    if matrix.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not values of type {matrix.dtype}.")
    if matrix.ndim == 1:
        matrix = matrix.reshape(matrix.shape[0], 1)
    if matrix.ndim != 2:
        raise ValueError(f"{name} must have rows and columns, but its shape is {matrix.shape}.")
    if 0 in matrix.shape:
        raise ValueError(f"{name} has no {'columns' if matrix.shape[0] else 'rows'}.")
    if not sparse.issparse(matrix):
        return _as_kernel_argument(matrix, np.float64)
    matrix = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.indices = matrix.indices.astype(np.int32, copy=False)
    matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix


def as_array(data: Any, name: str) -> np.ndarray:
    if np.ma.is_masked(data):
        raise ValueError(f"{name} has masked values. Drop or fill them first.")
    try:
        array = np.asarray(data)
        return array.astype(np.float64) if array.dtype == object else array
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must be a rectangle of numbers with no gaps or text: {error}") from None


def _as_kernel_argument(array: np.ndarray, dtype: type) -> np.ndarray:
    # Numba would compile every kernel again for a read-only array, which costs more than a copy.
    return np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED", "WRITEABLE", "ENSUREARRAY"])


def check_values(matrix: Matrix, name: str = "X") -> None:
    """Refuse gaps, infinities, and scales whose squared distances float64 cannot hold."""
    size = largest_magnitude(matrix)
    if not np.isfinite(size):
        row, column = _first_gap(matrix)
        what = "a missing value (NaN)" if np.isnan(matrix[row, column]) else "an infinite value"
        raise ValueError(f"{name} has {what} in row {row}, column {column}. Drop or fill it first.")
    if size > LARGEST_SPREAD:
        raise ValueError(f"The scale of {name} is too large to square: it reaches {size:.3g}. Rescale it.")
    # The first rows nearly always show enough spread, which saves a slow pass by columns.
    if _spread(matrix[:16]) < SMALLEST_SPREAD and 0 < (spread := _spread(matrix)) < SMALLEST_SPREAD:
        raise ValueError(f"The scale of {name} is too small to square: it spans {spread:.3g}. Rescale it.")


def largest_magnitude(matrix: Matrix) -> float:
    """The largest absolute value, or NaN if there is a gap."""
    values = matrix.data if sparse.issparse(matrix) else matrix.reshape(-1)

    def extremes(start: int, stop: int) -> float:
        return np.maximum(values[start:stop].max(), -values[start:stop].min())

    # A span is still in cache when it is read for the second time.
    return float(np.max(map_spans(extremes, len(values), span=2**18), initial=0))


def _first_gap(matrix: Matrix) -> tuple[int, int]:
    if not sparse.issparse(matrix):
        return divmod(int(np.isfinite(matrix).argmin()), matrix.shape[1])
    cell = np.isfinite(matrix.data).argmin()
    return int(np.searchsorted(matrix.indptr, cell, side="right")) - 1, matrix.indices[cell]


def _spread(matrix: Matrix) -> float:
    return (matrix.max(axis=0) - matrix.min(axis=0)).max()


def check_integer(value: Any, name: str, lowest: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if int(value) < lowest:
        raise ValueError(f"{name} must be at least {lowest}, not {value}.")
    return int(value)


def check_not_negative(value: Any, name: str) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if not float(value) >= 0:
        raise ValueError(f"{name} must be 0 or more, not {value}.")


def check_cluster_count(n_clusters: Any, n_rows: int) -> int:
    count = check_integer(n_clusters, "n_clusters")
    if count > n_rows:
        rows = "is only 1 row" if n_rows == 1 else f"are only {n_rows:,} rows"
        raise ValueError(f"n_clusters is {count:,}, but there {rows}. Ask for at most {n_rows:,}.")
    return count


def check_choice(value: Any, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def check_memory(n_bytes: float, purpose: str, remedy: str) -> None:
    """Refuse, before allocating, work that needs more than the machine's memory."""
    if n_bytes > 0.8 * (installed := machine_memory()):
        raise MemoryError(
            f"{purpose} needs {n_bytes / 1e9:,.1f} GB of memory, and this machine or container has "
            f"{installed / 1e9:,.1f} GB. {remedy}"
        )
