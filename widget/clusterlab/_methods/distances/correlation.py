"""How alike two rows' patterns are across the columns: the cosine distance, once each row is centred."""

import numpy as np
from scipy import sparse

from clusterlab._arrays import normalize_rows
from clusterlab._methods.distances.cosine import Cosine, refuse_rows
from clusterlab._methods.inputs import Matrix, as_matrix


class Correlation(Cosine):
    name, label, row_form = "correlation", "Correlation", "centred-unit"
    notes = (
        "Correlation distance: each row is centred and scaled to length 1, "
        "and means and maps are of these rows.",
    )

    def check(self, matrix: Matrix, name: str) -> None:
        highs, lows = matrix.max(axis=1), matrix.min(axis=1)
        if sparse.issparse(matrix):
            highs, lows = highs.toarray().ravel(), lows.toarray().ravel()
        is_constant = highs - lows <= 2 * np.finfo(np.float64).eps * abs(highs)  # But for rounding.
        refuse_rows(is_constant, name, "constant", "no correlation with other rows")

    def unit_rows(self, matrix: Matrix) -> Matrix:
        """They have length 1 once their own means are taken off. Sparse ones leave that to ``between``."""
        n_columns = matrix.shape[1]
        if not sparse.issparse(matrix):
            rows = matrix - matrix[:, :1]  # First, so that a large offset costs the mean no digits.
            rows -= rows.mean(axis=1, keepdims=True)
            return normalize_rows(rows)
        # Only in a row that is over half full can the mean outweigh the spread. Filling at most doubles it.
        means = matrix.sum(axis=1) / n_columns * (2 * np.diff(matrix.indptr) > n_columns)
        offsets = sparse.csr_array(means[:, None]) @ sparse.csr_array(np.ones((1, n_columns)))
        rows = normalize_rows(as_matrix(matrix - offsets) if offsets.nnz else matrix.copy())
        rows.data /= np.repeat(np.sqrt(1 - _levels(rows) ** 2), np.diff(rows.indptr))
        return rows

    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        block = super().between(left, right)
        if sparse.issparse(left):
            block -= np.square(_levels(left)[:, None] - _levels(right)) / 2
            np.maximum(block, 0, out=block)
        return block


def _levels(rows: Matrix) -> np.ndarray:
    """Each row's coordinate along the direction of constant rows, which correlation ignores."""
    return rows.sum(axis=1) / np.sqrt(rows.shape[1])
