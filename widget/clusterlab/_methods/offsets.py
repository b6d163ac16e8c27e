"""Shifting sparse columns toward 0, so that sums of their products lose no digits."""

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix, as_matrix


def without_offsets(matrix: Matrix) -> tuple[Matrix, np.ndarray]:
    """A sparse matrix less the median of each column that is mostly offset, and those medians.

    Such a column is nearly full, so the result stays sparse. What remains of any column's mean is within
    3 of its standard deviations.
    """
    n_rows, n_columns = matrix.shape
    medians = np.zeros(n_columns)
    full = np.flatnonzero(np.bincount(matrix.indices, minlength=n_columns) >= 0.9 * n_rows)
    if not full.size:
        return matrix, medians
    columns = matrix[:, full].toarray()
    medians[full] = np.median(columns, axis=0) * (abs(columns.mean(axis=0)) > 3 * columns.std(axis=0))
    if not medians.any():
        return matrix, medians
    offsets = sparse.csr_array(np.ones((n_rows, 1))) @ sparse.csr_array(medians[None])
    return as_matrix(matrix - offsets), medians
