"""Principal components of wide or sparse rows, by Lanczos iteration on the matrix's shorter side."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import Matrix, check_memory, check_values
from clusterlab._methods.offsets import without_offsets
from clusterlab._methods.pca.decomposition import (
    SMALLEST_RESOLVED,
    SURELY_RESOLVED,
    Decomposition,
    chunks,
    principal_axes,
    typical_row,
)

# Of an eigenvector's residual. The error in its variance is about the square of this.
_TOLERANCE = 1e-7
_FLAT = np.finfo(float).eps ** 2  # Rounding alone leaves this share of the sum of squares, for each column.


@dataclass(frozen=True)
class _Centered:
    """``matrix - outer(left, right)``, never formed, so that a sparse matrix stays sparse."""

    matrix: Matrix
    left: np.ndarray
    right: np.ndarray

    def transposed(self) -> "_Centered":
        return _Centered(self.matrix.T, self.right, self.left)

    def __matmul__(self, vectors: np.ndarray) -> np.ndarray:
        checkpoint()
        return self.matrix @ vectors - np.multiply.outer(self.left, self.right @ vectors)

    def gram_along(self, axes: np.ndarray) -> np.ndarray:
        """The products of the rows' coordinates along every two axes."""
        parts = (
            replace(self, matrix=self.matrix[at], left=self.left[at]) @ axes.T
            for at in chunks(*self.matrix.shape)
        )
        return np.sum([part.T @ part for part in parts], axis=0)

    def gram(self) -> np.ndarray:
        """The products of every two columns."""
        products = self.matrix.T @ self.matrix
        cross = np.outer(self.matrix.T @ self.left - self.left @ self.left * self.right / 2, self.right)
        return (products.toarray() if sparse.issparse(products) else products) - cross - cross.T


def decompose_wide(matrix: Matrix, count: int) -> Decomposition:
    check_values(matrix)
    n_rows, n_columns = matrix.shape
    if sparse.issparse(matrix):
        shifted, origin = without_offsets(matrix)
        values = shifted.data
    else:
        origin = typical_row(matrix)
        shifted = matrix - origin
        values = shifted.ravel()
    offset = np.ones(n_rows) @ shifted / n_rows
    total = np.einsum("i,i", values, values) - n_rows * (offset @ offset)
    centered = _Centered(shifted, np.ones(n_rows), offset)

    # An SVD within the subspace found gives lengths that were never squared, so a flat axis shows as flat.
    if total == 0:
        lengths, axes = np.zeros(count), np.eye(count, n_columns)
    elif n_columns <= n_rows:
        basis = _leading_subspace(centered, count, total)
        _, lengths, rotation = np.linalg.svd(centered @ basis, full_matrices=False)
        axes = rotation @ basis.T
    else:
        basis = _leading_subspace(centered.transposed(), min(count, n_rows), total)
        basis = np.pad(basis, [(0, 0), (0, count - basis.shape[1])])
        vectors, lengths, _ = np.linalg.svd(centered.transposed() @ basis, full_matrices=False)
        axes = vectors.T
    return Decomposition(origin + offset, axes, lengths**2, total, lambda axes: centered @ axes.T)


def _leading_subspace(centered: _Centered, count: int, total: float) -> np.ndarray:
    """The leading right singular vectors of a matrix with no more columns than rows."""
    size = len(centered.right)
    if size <= max(4 * count, 64 if sparse.issparse(centered.matrix) else 600):
        check_memory(32 * size**2, f"PCA with {count:,} components", "Ask for fewer.")
        return principal_axes(centered.gram(), count, centered.gram_along)[1].T
    start = np.random.default_rng(0).normal(size=size)
    kept, left_over = np.empty((size, 0)), total
    while True:
        squares, vectors = _lanczos(centered, count - kept.shape[1], kept, start, left_over)
        basis = np.linalg.qr(np.column_stack([kept, vectors]))[0]
        if squares.min() >= SMALLEST_RESOLVED * squares.max():
            return basis
        # Beside a huge outlier the smaller axes are lost in rounding, so seek them again without its axis.
        kept = np.column_stack([kept, vectors[:, squares >= SURELY_RESOLVED * squares.max()]])
        left_over = np.square(centered @ _without(kept, start)).sum()
        if left_over <= _FLAT * size * total:
            return basis


def _lanczos(
    centered: _Centered, count: int, kept: np.ndarray, start: np.ndarray, scale: float
) -> tuple[np.ndarray, np.ndarray]:
    """The leading sums of squares over ``scale``, and their axes, at right angles to the ``kept`` axes."""
    transposed = centered.transposed()

    def apply(vector: np.ndarray) -> np.ndarray:
        # ARPACK's test of convergence is absolute for tiny eigenvalues, so the scale brings them near 1.
        return _without(kept, transposed @ (centered @ _without(kept, vector))) / scale

    gram = sparse.linalg.LinearOperator((len(start), len(start)), apply, dtype=float)
    squares, vectors = sparse.linalg.eigsh(gram, count, v0=start, tol=_TOLERANCE)
    return abs(squares), vectors  # Rounding can make a flat axis's negative.


def _without(axes: np.ndarray, vector: np.ndarray) -> np.ndarray:
    return vector - axes @ (vector @ axes) if axes.size else vector
