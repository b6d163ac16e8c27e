"""Cholesky factors of many small matrices, with sums that do not depend on BLAS or its threads."""

import math

import numpy as np

from clusterlab._kernels.jit import kernel, summing_helper


@summing_helper
def _dot(left: np.ndarray, right: np.ndarray, count: int) -> float:
    total = 0.0
    for at in range(count):
        total += left[at] * right[at]
    return total


@kernel
def factorize(start: int, stop: int, matrices: np.ndarray, is_definite: np.ndarray) -> None:
    """Overwrite each lower triangle with its factor, as far as the matrix is positive definite."""
    for index in range(start, stop):
        matrix = matrices[index]
        is_definite[index] = True
        for i in range(len(matrix)):
            for j in range(i):
                matrix[i, j] = (matrix[i, j] - _dot(matrix[i], matrix[j], j)) / matrix[j, j]
            left_over = matrix[i, i] - _dot(matrix[i], matrix[i], i)
            if not left_over > 0:
                is_definite[index] = False
                break
            matrix[i, i] = math.sqrt(left_over)


@kernel
def invert(start: int, stop: int, factors: np.ndarray, inverses: np.ndarray) -> None:
    """Write each lower triangle's inverse into the corner of a matrix of zeros, which may be larger."""
    for index in range(start, stop):
        for i in range(factors.shape[1]):
            line, reciprocal = inverses[index, i], 1 / factors[index, i, i]
            for j in range(i):
                earlier, multiple = inverses[index, j], factors[index, i, j] * reciprocal
                for column in range(j + 1):
                    line[column] -= multiple * earlier[column]
            line[i] = reciprocal
