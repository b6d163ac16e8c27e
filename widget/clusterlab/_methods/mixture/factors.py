"""Factoring a stack of covariance matrices."""

import numpy as np

from clusterlab._kernels import cholesky
from clusterlab._kernels.gaussians import padded
from clusterlab._kernels.pool import map_spans


def are_definite(matrices: np.ndarray) -> np.ndarray:
    """Whether each matrix is positive definite."""
    return _factorize(matrices)[1]


def whiteners(matrices: np.ndarray) -> np.ndarray:
    """The inverse of each matrix's Cholesky factor, padded for the kernel."""
    factors, is_definite = _factorize(matrices)
    if not is_definite.all():
        raise ValueError(f"Covariance {is_definite.argmin()} is not positive definite.")
    width = padded(matrices.shape[1])
    inverses = np.zeros((len(matrices), width, width))
    map_spans(cholesky.invert, len(factors), factors, inverses, span=_span(matrices))
    return inverses


def _factorize(matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    factors, is_definite = np.array(matrices, np.float64, order="C"), np.empty(len(matrices), bool)
    map_spans(cholesky.factorize, len(factors), factors, is_definite, span=_span(matrices))
    return factors, is_definite


def _span(matrices: np.ndarray) -> int:
    return max(1, 2**21 // matrices.shape[1] ** 3)
