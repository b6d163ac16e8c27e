"""Finding rows that are exact copies of earlier ones."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix


def first_occurrences(matrix: Matrix) -> np.ndarray:
    """For each row, the position of the first row that equals it."""
    if sparse.issparse(matrix):
        return _first_sparse_occurrences(matrix)
    if np.diff(np.sort(matrix[:, 0])).all():
        return np.arange(len(matrix))
    rows = matrix + 0.0  # Turns -0.0 into 0.0, so that equal rows have equal bytes.
    as_bytes = rows.view(f"V{rows[0].nbytes}").ravel()
    _, firsts, kinds = np.unique(as_bytes, return_index=True, return_inverse=True)
    return firsts[kinds]


def _first_sparse_occurrences(matrix: Matrix) -> np.ndarray:
    matrix = matrix.copy()
    matrix.eliminate_zeros()
    spans = (slice(*bounds) for bounds in pairwise(matrix.indptr))
    keys = (matrix.indices[span].tobytes() + matrix.data[span].tobytes() for span in spans)
    seen: dict[bytes, int] = {}
    return np.array([seen.setdefault(key, row) for row, key in enumerate(keys)])
