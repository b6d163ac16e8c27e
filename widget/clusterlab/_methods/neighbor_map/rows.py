"""Checking the points of a map."""

from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import as_matrix, check_values


def as_points(points: Any, n_rows: int, name: str) -> np.ndarray:
    """Two checked coordinates for each row."""
    matrix = as_matrix(points, name)
    if matrix.shape != (n_rows, 2):
        raise ValueError(f"{name} must have {n_rows:,} rows and 2 columns, but its shape is {matrix.shape}.")
    check_values(matrix, name)
    return matrix.toarray() if sparse.issparse(matrix) else matrix
