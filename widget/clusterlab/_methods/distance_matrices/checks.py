"""Checks on a precomputed matrix, with errors that name the cell at fault."""

from typing import Any

import numpy as np
import scipy
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.distance_matrices.layout import condensed_position, count_pairs, count_rows
from clusterlab._methods.inputs import (
    LARGEST_SPREAD,
    SMALLEST_SPREAD,
    as_array,
    as_matrix,
    check_memory,
    largest_magnitude,
)

# Faults under this share of a typical distance are rounding. It leaves room for float32 arithmetic.
_ROUNDING = 1e-5
_BYTES_PER_CELL = 12  # The square itself, and the triangle that a tree works in.
_NAME = "The distance matrix"


def as_square_distances(data: Any) -> np.ndarray:
    """``as_distances``, always as a square."""
    distances = as_distances(data)
    return distances if distances.ndim == 2 else scipy.spatial.distance.squareform(distances)


def as_distances(data: Any) -> np.ndarray:
    """A checked float64 matrix, square or condensed as it came, with a zero diagonal and nothing negative.

    The result may share memory with the input, so nothing may write to it.
    """
    if sparse.issparse(data):
        raise TypeError(
            f"{_NAME} is sparse, so each pair that it leaves out would be at distance 0. "
            "Pass a dense matrix, with a distance for every pair."
        )
    array = as_array(data, _NAME)
    _check_shape(array)
    n_rows = count_rows(array)
    purpose = f"A distance matrix of {n_rows:,} rows"
    check_memory(_BYTES_PER_CELL * n_rows**2, purpose, "Use fewer rows, or pass the rows and a metric.")
    distances = as_matrix(array, _NAME).reshape(array.shape)
    largest = _check_scale(distances)

    sample = abs(distances.ravel()[:: 1 + distances.size // 9973])
    rounding = _ROUNDING * (np.median(sample[sample > 0]) if sample.any() else largest)
    is_square = distances.ndim == 2
    if is_square:
        _check_symmetry(distances, rounding)
        _check_diagonal(distances, rounding)
    if (lowest := distances.min()) < -rounding:
        raise ValueError(f"{_NAME} cannot be negative, but {_describe(distances, distances.argmin())}.")
    if lowest < 0 or (is_square and distances.diagonal().any()):
        distances = np.maximum(distances, 0)
        if is_square:
            np.fill_diagonal(distances, 0)
    return distances


def _check_shape(array: np.ndarray) -> None:
    if array.ndim == 1:
        n_rows = count_rows(array)
        if count_pairs(n_rows) != len(array):
            raise ValueError(
                f"A condensed distance matrix has a value for each pair of rows, "
                f"so {count_pairs(n_rows):,} for {n_rows:,} rows or {count_pairs(n_rows + 1):,} for "
                f"{n_rows + 1:,}. This has {len(array):,}."
            )
    elif array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise ValueError(
            f"{_NAME} must be square, or condensed as by pdist, but its shape is {array.shape}. "
            "If these are the rows themselves, use another metric."
        )


def _check_scale(distances: np.ndarray) -> float:
    """The largest size of a value, which must be finite and have a square in float64."""
    largest = largest_magnitude(distances)
    if not np.isfinite(largest):
        cell = _describe(distances, np.isfinite(distances).argmin())
        raise ValueError(f"{_NAME} can have no missing or infinite value, but {cell}. Drop or fill it first.")
    if largest > LARGEST_SPREAD or 0 < largest < SMALLEST_SPREAD:
        raise ValueError(f"{_NAME} has too extreme a scale to square: it reaches {largest:.3g}. Rescale it.")
    return largest


def _check_symmetry(square: np.ndarray, rounding: float) -> None:
    for span in row_spans(*square.shape):
        checkpoint()
        upper, lower = square[span, span.start :], square[span.start :, span].T
        if np.array_equal(upper, lower):
            continue
        if (differs := abs(upper - lower) > rounding + _ROUNDING * abs(upper)).any():
            row, column = span.start + np.argwhere(differs)[0]
            here = _describe(square, row * len(square) + column)
            mirrored = _describe(square, column * len(square) + row)
            remedy = "Average it with its transpose, if the direction does not matter."
            if not (np.tril(square, -1).any() and np.triu(square, 1).any()):
                remedy = "Only one triangle is filled, so add its transpose."
            raise ValueError(f"{_NAME} must be symmetric, but {here} and {mirrored}. {remedy}")


def _check_diagonal(square: np.ndarray, rounding: float) -> None:
    if (is_off := abs(square.diagonal()) > rounding).any():
        cell = _describe(square, is_off.argmax() * (len(square) + 1))
        remedy = "Each row is at distance 0 from itself."
        if is_off.all() and square.diagonal().mean() > square.mean():
            remedy = (
                "It looks like a similarity matrix, which is largest on the diagonal. "
                "Turn it into distances first, as 1 - S does for correlations."
            )
        raise ValueError(f"{_NAME} must have a zero diagonal, but {cell}. {remedy}")


def _describe(distances: np.ndarray, position: Any) -> str:
    """The cell at a position in the flattened matrix, and its value."""
    n_rows, value = count_rows(distances), f"{distances.flat[position]:.7g}".replace("nan", "NaN")
    if distances.ndim == 2:
        return f"row {position // n_rows}, column {position % n_rows} is {value}"
    rows = np.arange(n_rows - 1)
    starts = condensed_position(n_rows, rows, rows + 1)
    row = np.searchsorted(starts, position, side="right") - 1
    return f"position {position}, between rows {row} and {row + 1 + position - starts[row]}, is {value}"
