"""Parts of a matrix, which may hold rows or the distances among them."""

from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix, as_matrix, check_values


def take_rows(matrix: Matrix, rows: np.ndarray, metric: str, *, among: np.ndarray | None = None) -> Matrix:
    """Some rows, ready to be compared with each other, or with the rows ``among``."""
    if metric == "precomputed":
        return matrix[np.ix_(rows, rows if among is None else among)]
    return matrix[rows] if sparse.issparse(matrix) else matrix.take(rows, axis=0)


def pair_cost(matrix: Matrix, metric: str) -> float:
    """What a search spends on one pair of rows, in multiply-adds of the distance tile."""
    if metric == "precomputed":
        return 200
    if sparse.issparse(matrix):
        return 200 + 20 * matrix.nnz / matrix.shape[0]
    return (16 + matrix.shape[1]) * (16 if metric in ("manhattan", "chebyshev") else 1)


def as_points(points: Any, n_rows: int, name: str) -> np.ndarray:
    """Two checked coordinates for each row."""
    matrix = as_matrix(points, name)
    if matrix.shape != (n_rows, 2):
        raise ValueError(f"{name} must have {n_rows:,} rows and 2 columns, but its shape is {matrix.shape}.")
    check_values(matrix, name)
    return matrix.toarray() if sparse.issparse(matrix) else matrix
