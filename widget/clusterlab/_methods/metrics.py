"""The distances that silhouettes and trees can use, for dense and sparse rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from clusterlab._arrays import normalize_rows, row_spans, zero_rows
from clusterlab._kernels.dense_distances import squared_distances
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._kernels.sparse_distances import ABSOLUTE, LARGEST, SQUARED, sparse_distances
from clusterlab._methods.inputs import Matrix, as_matrix, check_choice

METRICS = ("euclidean", "manhattan", "chebyshev", "cosine")
"""Those that ``cost`` takes."""
PAIRWISE_METRICS = (*METRICS, "correlation", "precomputed")
"""Those that trees and silhouettes take."""
ANGULAR = ("cosine", "correlation")
"""Between their prepared rows these are half the squared distance, which cancels less than 1 - x.y."""

_NORMS = {"euclidean": SQUARED, "manhattan": ABSOLUTE, "chebyshev": LARGEST} | dict.fromkeys(ANGULAR, SQUARED)
_SCIPY_NAMES = {SQUARED: "sqeuclidean", ABSOLUTE: "cityblock", LARGEST: "chebyshev"}


def check_metric(metric: Any, choices: tuple[str, ...] = METRICS) -> str:
    """A metric's name as the choices have it. SciPy's "cityblock" is "manhattan"."""
    name = check_choice(metric, "metric", (*choices, "cityblock"))
    return "manhattan" if name == "cityblock" else name


def prepare_rows(matrix: Matrix, metric: str) -> Matrix:
    """Rows with the same distances as the matrix's, in the form that ``distances`` needs."""
    if metric in ANGULAR:
        matrix = unit_rows(matrix) if metric == "cosine" else _standard_rows(matrix)
    return without_offsets(matrix)[0] if sparse.issparse(matrix) else matrix


def unit_rows(matrix: Matrix, name: str = "X") -> Matrix:
    """Each row scaled to length 1. A row of zeros has no direction, and is refused by its position."""
    _refuse_rows(zero_rows(matrix), name, "all zeros", "no direction for the cosine distance")
    return normalize_rows(matrix.copy())


def constant_rows(matrix: Matrix) -> np.ndarray:
    """Whether each row's values are equal but for rounding, so that it has no correlation."""
    highs, lows = matrix.max(axis=1), matrix.min(axis=1)
    if sparse.issparse(matrix):
        highs, lows = highs.toarray().ravel(), lows.toarray().ravel()
    return highs - lows <= 2 * np.finfo(np.float64).eps * abs(highs)


def _standard_rows(matrix: Matrix) -> Matrix:
    """Rows that have length 1 once their own means are taken off. Sparse ones leave that to ``distances``."""
    _refuse_rows(constant_rows(matrix), "X", "constant", "no correlation with other rows")
    n_columns = matrix.shape[1]
    if not sparse.issparse(matrix):
        rows = matrix - matrix[:, :1]  # First, so that a large offset costs the mean no digits.
        rows -= rows.mean(axis=1, keepdims=True)
        return normalize_rows(rows)
    # Only in a row that is over half full can the mean outweigh the spread. Filling it at most doubles it.
    means = matrix.sum(axis=1) / n_columns * (2 * np.diff(matrix.indptr) > n_columns)
    offsets = sparse.csr_array(means[:, None]) @ sparse.csr_array(np.ones((1, n_columns)))
    rows = normalize_rows(as_matrix(matrix - offsets) if offsets.nnz else matrix.copy())
    rows.data /= np.repeat(np.sqrt(1 - _levels(rows) ** 2), np.diff(rows.indptr))
    return rows


def _levels(rows: Matrix) -> np.ndarray:
    """Each row's coordinate along the direction of constant rows, which correlation ignores."""
    return rows.sum(axis=1) / np.sqrt(rows.shape[1])


def _refuse_rows(is_refused: np.ndarray, name: str, fault: str, lack: str) -> None:
    if (refused := np.flatnonzero(is_refused)).size:
        others = f" (as are {len(refused) - 1:,} more)" if len(refused) > 1 else ""
        raise ValueError(
            f"{name}'s row {refused[0]} is {fault}{others}, so it has {lack}. "
            "Drop such rows, or use another metric."
        )


def without_offsets(matrix: Matrix) -> tuple[Matrix, np.ndarray]:
    """A sparse matrix less the median of each column that is mostly offset, and those medians.

    Such a column is nearly full, so the result stays sparse. What remains of any column's mean is within
    3 of its standard deviations.
    """
    n_rows, n_columns = matrix.shape
    medians = np.zeros(n_columns)
    full = np.flatnonzero(np.bincount(matrix.indices, minlength=n_columns) >= 0.9 * n_rows)
    if not full.size:
        return matrix, medians
    columns = matrix[:, full].toarray()
    medians[full] = np.median(columns, axis=0) * (abs(columns.mean(axis=0)) > 3 * columns.std(axis=0))
    if not medians.any():
        return matrix, medians
    offsets = sparse.csr_array(np.ones((n_rows, 1))) @ sparse.csr_array(medians[None])
    return as_matrix(matrix - offsets), medians


def distances(left: Matrix, right: Matrix, metric: str) -> np.ndarray:
    """From each row of ``left`` to each of ``right``: both parts of one ``prepare_rows`` result."""
    if sparse.issparse(left):
        block = sparse_distances(left, right, _NORMS[metric])
        if metric == "correlation":
            block -= np.square(_levels(left)[:, None] - _levels(right))
            np.maximum(block, 0, out=block)
    elif metric in ANGULAR:
        block = squared_distances(left, right)
    else:
        block = np.empty((len(left), len(right)))

        def measure(start: int, stop: int) -> None:
            scipy.spatial.distance.cdist(
                left[start:stop], right, _SCIPY_NAMES[_NORMS[metric]], out=block[start:stop]
            )

        map_spans(measure, len(left), span=max(8, 2**20 // right.size))
    if metric == "euclidean":
        np.sqrt(block, out=block)
    elif metric in ANGULAR:
        block /= 2
    return block


def rows_from(rows: Matrix, first: int) -> Matrix:
    """``rows[first:]``, which SciPy would copy."""
    if not sparse.issparse(rows):
        return rows[first:]
    start = rows.indptr[first]
    cells = rows.data[start:], rows.indices[start:], rows.indptr[first:] - start
    return sparse.csr_array(cells, shape=(rows.shape[0] - first, rows.shape[1]))


def distance_blocks(rows: Matrix, metric: str) -> Iterator[tuple[int, np.ndarray]]:
    """The upper triangle of the distances among prepared rows, in strips, with progress.

    Yields ``(start, block)``, where ``block[i, j]`` is from row ``start + i`` to row ``start + j``.
    """
    n_rows = rows.shape[0]
    for span in row_spans(n_rows, n_rows, cells=min(2**20, 256 * n_rows), fewest=8):
        checkpoint(1 - (1 - span.start / n_rows) ** 2)
        yield span.start, distances(rows[span], rows_from(rows, span.start), metric)
