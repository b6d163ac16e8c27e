"""Classical scaling: points whose Euclidean distances come near the given ones.

The *products* are the squared distances, centred by row and by column, times -1/2. Among Euclidean points
they are the dot products about the mean, so their eigenvectors give the principal components.
"""

from collections.abc import Callable

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.pca.decomposition import SMALLEST_RESOLVED, largest_loading_positive

MOST_AXES = 50

# Each pass over the matrix tries this many directions, which costs little more than trying one.
_BLOCK, _MOST_PASSES = 64, 10
_SETTLED = 1e-4  # An axis is found once its residual is under this share of its eigenvalue.


def principal_coordinates(square: np.ndarray) -> tuple[np.ndarray, float]:
    """Each row's place along the leading axes of a checked matrix, and their share of the spread.

    There are from 1 to ``MOST_AXES`` axes, longest first, and the largest coordinate on each is positive.
    Only positive eigenvalues give axes. The share is their sum over the sizes of all eigenvalues, so it is 1
    only if the distances are reproduced, and for Euclidean ones it is PCA's share of the variance.
    """
    n_rows = len(square)
    trace = float(np.einsum("ij,ij", square, square)) / (2 * n_rows)
    if trace == 0:
        return np.zeros((n_rows, 1)), 1.0

    def multiply(vectors: np.ndarray) -> np.ndarray:
        """By the products over their trace, which are never formed whole."""
        centered, images = vectors - vectors.mean(axis=0), np.empty(vectors.shape)
        for span in row_spans(n_rows, n_rows, cells=2**20):
            checkpoint()
            images[span] = np.square(square[span]) @ centered
        return (images - images.mean(axis=0)) / (-2 * trace)

    if n_rows <= _BLOCK * _MOST_PASSES:
        values, vectors = np.linalg.eigh(multiply(np.eye(n_rows)))
        counts = np.ones(n_rows)
    else:
        values, vectors, counts = _block_lanczos(multiply, n_rows)
    kept = _leading(values)
    axes = largest_loading_positive(vectors[:, kept].T)
    negative = counts @ np.maximum(-values, 0)
    share = min(1.0, float(values[kept].sum() / (1 + 2 * negative)))
    return np.ascontiguousarray(axes.T * np.sqrt(values[kept] * trace)), share


def _leading(values: np.ndarray) -> np.ndarray:
    """Among rising eigenvalues, the positions of those that give axes, from the largest down."""
    return np.flatnonzero(values > SMALLEST_RESOLVED * values[-1])[::-1][:MOST_AXES]


def _block_lanczos(
    multiply: Callable[[np.ndarray], np.ndarray], size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rising eigenvalues within a Krylov space, their vectors, and how many true ones each stands for.

    The extreme ones settle, and stand for themselves. The others are nodes of a Gauss quadrature over the
    rest of the spectrum, weighted by how much of the random start lies along them.
    """
    basis, images = np.empty((2, size, 0))
    block = np.random.default_rng(0).normal(size=(size, _BLOCK))
    for _ in range(_MOST_PASSES):
        for _ in range(2):  # Once the rank is used up, the first round leaves only rounding.
            block = np.linalg.qr(block - basis @ (basis.T @ block))[0]
        basis, block = np.hstack([basis, block]), multiply(block)
        images = np.hstack([images, block])
        values, rotation = np.linalg.eigh(basis.T @ images)
        # Only the last block's images leave the space, so they hold all of the residuals.
        outside, last = block - basis @ (basis.T @ block), rotation[-_BLOCK:]
        residuals = np.sqrt(abs((last * (outside.T @ outside @ last)).sum(axis=0)))
        if basis.shape[1] > _BLOCK and (residuals < _SETTLED * values)[_leading(values)].all():
            break
    weights = np.square(rotation[:_BLOCK]).sum(axis=0) * size / _BLOCK
    # A settled value whose weight is far above 1 is repeated more often than a block can show.
    is_single = (residuals < 0.1 * abs(values)) & (weights < 2)
    return values, basis @ rotation, np.where(is_single, 1, weights)
