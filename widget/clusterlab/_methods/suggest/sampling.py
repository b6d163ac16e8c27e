"""The rows on which suggestions are fitted and judged."""

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix

# The neighbour search compares all pairs in many columns, and some thirty clusterings are fitted.
_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 2000, 10_000, 2**21


def draw_positions(matrix: Matrix, rng: np.random.Generator) -> np.ndarray:
    """As many rows as a few seconds allow, in order."""
    n_rows = matrix.shape[0]
    n_stored = matrix.nnz if sparse.issparse(matrix) else matrix.size
    size = int(np.clip(_MOST_CELLS * n_rows / max(n_stored, 1), _FEWEST_ROWS, _MOST_ROWS))
    return np.arange(n_rows) if size >= n_rows else np.sort(rng.choice(n_rows, size, replace=False))
