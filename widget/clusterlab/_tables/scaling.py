"""Shift and divide columns, and find their moments, without overflow or a second copy of the matrix."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans

ROUNDING_STEPS = 4
LARGEST_VALUE = 1e300  # Differences of larger values may overflow.


class ColumnScaling(NamedTuple):
    """Maps a value to ``(value - center) / spread``. A constant column has an infinite spread."""

    center: np.ndarray
    spread: np.ndarray
    deviation: np.ndarray

    def apply_in_place(self, matrix: Any) -> None:
        if sparse.issparse(matrix):
            matrix.data /= self.spread[matrix.indices]
            return
        for span in row_spans(*matrix.shape):
            matrix[span] -= self.center
            matrix[span] /= self.spread

    def undo(self, values: np.ndarray, at: int | slice) -> np.ndarray:
        return values * np.where(np.isinf(self.spread[at]), 0, self.spread[at]) + self.center[at]


def is_constant(lowest: Any, highest: Any) -> Any:
    """Whether values differ by rounding at most, as 0.3 and 0.1 + 0.2 do."""
    if lowest.dtype.kind != "f":
        return lowest == highest
    rounding = ROUNDING_STEPS * np.finfo(lowest.dtype).eps * np.maximum(abs(lowest), abs(highest))
    return highest / 2 - lowest / 2 <= rounding / 2


def fit_moments(matrix: Any) -> ColumnScaling:
    """Means and deviations (ddof 0). Centring a sparse matrix would fill it, and change no distance."""
    lowest, highest = _extremes(matrix)
    size = np.maximum(abs(lowest), abs(highest))
    if size.max() > LARGEST_VALUE:
        raise ValueError(f"The data reaches {size.max():.3g}, which is too large to scale. Rescale it first.")
    # Moments are taken in units of each column's size, so that no square overflows or vanishes.
    unit = np.ldexp(1.0, np.frexp(size)[1])
    center, spread = _sparse_moments(matrix, unit) if sparse.issparse(matrix) else _moments(matrix, unit)
    spread[is_constant(lowest, highest) | (spread == 0)] = np.inf
    return ColumnScaling(np.zeros_like(center) if sparse.issparse(matrix) else center, spread, spread)


def _by_column(matrix: np.ndarray) -> Iterator[np.ndarray]:
    # NumPy reduces along a long contiguous axis several times faster than across short rows.
    return (np.array(matrix[span].T, order="C") for span in row_spans(*matrix.shape))


def _extremes(matrix: Any) -> tuple[np.ndarray, np.ndarray]:
    if sparse.issparse(matrix):
        return matrix.min(axis=0).toarray().ravel(), matrix.max(axis=0).toarray().ravel()
    ends = np.concatenate([(block.min(axis=1), block.max(axis=1)) for block in _by_column(matrix)])
    return ends.min(axis=0), ends.max(axis=0)


def _moments(matrix: np.ndarray, unit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One pass, merging each block's mean and squared deviations by the update of Chan, Golub and LeVeque."""
    origin = matrix[0] / unit
    seen, mean, squares = 0, np.zeros_like(unit), np.zeros_like(unit)
    for block in _by_column(matrix):
        block /= unit[:, None]
        block -= origin[:, None]
        added, block_mean = block.shape[1], block.mean(axis=1)
        block -= block_mean[:, None]
        shift = block_mean - mean
        squares += np.vecdot(block, block) + shift**2 * (seen * added / (seen + added))
        seen += added
        mean += shift * (added / seen)
    return (origin + mean) * unit, np.sqrt(squares / seen) * unit


def _sparse_moments(matrix: Any, unit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    (n_rows, width), columns = matrix.shape, matrix.indices
    stored = matrix.data / unit[columns]
    mean = np.bincount(columns, stored, width) / n_rows
    n_zeros = n_rows - np.bincount(columns, minlength=width)
    squares = np.bincount(columns, (stored - mean[columns]) ** 2, width) + n_zeros * mean**2
    return mean * unit, np.sqrt(squares / n_rows) * unit
