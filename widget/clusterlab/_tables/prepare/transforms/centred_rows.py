"""Give each row mean 0 and length 1, so that only its pattern counts, as under the correlation distance."""

import numpy as np

from clusterlab._arrays import normalize_rows
from clusterlab._tables.prepare.transforms.protocols import RowForm
from clusterlab._tables.scaling import is_constant


def centre_rows(matrix: np.ndarray) -> np.ndarray:
    matrix -= matrix[:, :1].copy()  # First, so that a large offset costs the mean no digits.
    matrix -= matrix.mean(axis=1, keepdims=True)
    return normalize_rows(matrix)


def lack_direction(matrix: np.ndarray, rounding: float) -> np.ndarray:
    lowest, highest = matrix.min(axis=1), matrix.max(axis=1)
    return is_constant(lowest, highest) | (highest <= lowest + 2 * rounding)


ROW_FORM = RowForm(
    centre_rows,
    lack_direction,
    "the same in every column",
    "The correlation distance centres each row, which would fill a sparse matrix. "
    "Use the cosine distance, or pass a dense array.",
)
