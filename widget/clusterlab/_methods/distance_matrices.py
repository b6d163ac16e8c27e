"""Square matrices of distances between rows."""

import warnings

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix


def warn_if_distances(matrix: Matrix) -> None:
    """Warn the caller of a public function that takes rows."""
    if looks_like_distances(matrix):
        warnings.warn(
            "X looks like a matrix of distances: it is square and symmetric, with a zero diagonal. "
            "Its rows are treated as points. Pass the points themselves if that is not what you meant.",
            stacklevel=3,
        )


def looks_like_distances(matrix: Matrix) -> bool:
    """Whether a matrix is square, symmetric and not negative, with a zero diagonal and not all zero."""
    n_rows, n_columns = matrix.shape
    if n_rows != n_columns or n_rows < 2:
        return False
    largest = matrix.max()
    rounding = 1e-7 * largest  # Distances found through dot products are off by about this much.
    if not 0 < largest < np.inf or matrix.min() < 0 or matrix.diagonal().max() > rounding:
        return False
    if sparse.issparse(matrix):
        return bool(abs(matrix - matrix.T).max() <= rounding)
    return all(np.abs(matrix[row, :row] - matrix[:row, row]).max() <= rounding for row in range(1, n_rows))
