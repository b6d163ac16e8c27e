"""Noticing distances that were passed as if they were rows."""

import warnings
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from clusterlab._methods.distance_matrices.layout import condensed_position, count_pairs, count_rows
from clusterlab._methods.inputs import Matrix

# Among fewer rows than these, chance too often sorts true distances, or hides their structure.
_FEWEST_TO_JUDGE_ORDER, _FEWEST_TO_JUDGE_STRUCTURE = 5, 20
_SAMPLED_ROWS = 40


def warn_if_distances(matrix: Matrix, remedy: str = "the points themselves", stacklevel: int = 3) -> None:
    """Warn the caller of a public function that takes rows."""
    if looks_like_distances(matrix):
        warnings.warn(
            "X looks like a matrix of distances: it is square and symmetric, with a zero diagonal. "
            f"Its rows are treated as points. Pass {remedy} if that is not what you meant.",
            stacklevel=stacklevel,
        )


def warn_if_condensed(data: Any, matrix: Matrix) -> None:
    """Warn the caller of a public function whose 1-D ``data`` became the one column of ``matrix``."""
    if matrix.shape[1] > 1 or sparse.issparse(matrix) or np.ndim(data) != 1:
        return
    n_rows = count_rows(matrix[:, 0])
    # A handful of values show little, so they count only in the form that pdist gives them.
    is_from_pdist = isinstance(data, np.ndarray) and data.dtype.kind == "f"
    if n_rows >= (3 if is_from_pdist else _FEWEST_TO_JUDGE_ORDER) and _looks_condensed(matrix[:, 0]):
        warnings.warn(
            f"X looks like the condensed distances among {n_rows:,} rows, as pdist gives them, but it is "
            'treated as one column of values. Pass metric="precomputed" for distances, or the shape (n, 1) '
            "for a column.",
            stacklevel=3,
        )


def looks_like_distances(matrix: Matrix) -> bool:
    """Whether a matrix is square, symmetric and not negative, with a zero diagonal and not all zero."""
    n_rows, n_columns = matrix.shape
    if n_rows != n_columns or n_rows < 2:
        return False
    largest = matrix.max()
    rounding = 1e-7 * largest  # Distances found through dot products are off by about this much.
    if not 0 < largest < np.inf or matrix.min() < 0 or matrix.diagonal().max() > rounding:
        return False
    if sparse.issparse(matrix):
        return bool(abs(matrix - matrix.T).max() <= rounding)
    return all(np.abs(matrix[row, :row] - matrix[:row, row]).max() <= rounding for row in range(1, n_rows))


def _looks_condensed(values: np.ndarray) -> bool:
    """True unless the length or the values speak against it."""
    n_rows = count_rows(values)
    if count_pairs(n_rows) != len(values) or not 0 < values.max() < np.inf:
        return False
    largest = values.max()
    values = values / largest
    steps = np.diff(values)
    is_sorted = (steps >= 0).all() != (steps <= 0).all()
    if values.min() < -1e-6 or (is_sorted and n_rows >= _FEWEST_TO_JUDGE_ORDER):
        return False
    rows = np.linspace(0, n_rows - 1, min(n_rows, _SAMPLED_ROWS)).astype(np.int64)
    earlier, later = np.triu_indices(len(rows), 1)
    sample = values[condensed_position(n_rows, rows[earlier], rows[later])].clip(0)
    if not _forms_triangles(sample):
        return False
    # Cosine and correlation distances, which are at most 2, can lack all structure.
    if n_rows < _FEWEST_TO_JUDGE_STRUCTURE or largest <= 2:
        return True
    # Values in a narrow range form triangles in any order. If they are distances, some rows are far from all.
    if _forms_triangles(np.random.default_rng(0).permutation(sample)):
        return bool(
            scipy.spatial.distance.squareform(sample).sum(axis=1).var() >= 2 * len(rows) * sample.var()
        )
    return True


def _forms_triangles(condensed: np.ndarray) -> bool:
    """The triangle inequality, on roots so that squared and cosine distances meet it too."""
    roots = np.sqrt(scipy.spatial.distance.squareform(condensed))
    return bool((roots[:, None, :] <= roots[:, :, None] + roots + 1e-3).all())
