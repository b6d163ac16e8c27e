"""The distances that silhouettes and trees can use, for dense and sparse rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from clusterlab._arrays import normalize_rows, zero_rows
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._kernels.sparse_distances import ABSOLUTE, LARGEST, SQUARED, sparse_distances
from clusterlab._methods.inputs import Matrix, as_matrix, check_choice

METRICS = ("euclidean", "manhattan", "chebyshev", "cosine")

# Between unit rows the cosine distance is half the squared distance, which cancels less than 1 - x.y.
_NORMS = {"euclidean": SQUARED, "cosine": SQUARED, "manhattan": ABSOLUTE, "chebyshev": LARGEST}
_SCIPY_NAMES = {SQUARED: "sqeuclidean", ABSOLUTE: "cityblock", LARGEST: "chebyshev"}


def check_metric(metric: Any) -> str:
    """A metric's name as ``METRICS`` has it. SciPy's "cityblock" is "manhattan"."""
    name = check_choice(metric, "metric", (*METRICS, "cityblock"))
    return "manhattan" if name == "cityblock" else name


def prepare_rows(matrix: Matrix, metric: str) -> Matrix:
    """Rows with the same distances as the matrix's, in the form that ``distances`` needs."""
    rows = unit_rows(matrix) if metric == "cosine" else matrix
    return without_offsets(rows)[0] if sparse.issparse(rows) else rows


def unit_rows(matrix: Matrix, name: str = "X") -> Matrix:
    """Each row scaled to length 1. A row of zeros has no direction, and is refused by its position."""
    if (zeros := np.flatnonzero(zero_rows(matrix))).size:
        others = f" (as are {len(zeros) - 1:,} more)" if len(zeros) > 1 else ""
        raise ValueError(
            f"{name}'s row {zeros[0]} is all zeros{others}, so it has no direction for the cosine "
            "distance. Drop such rows, or use another metric."
        )
    return normalize_rows(matrix.copy())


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
    else:
        block = np.empty((len(left), len(right)))

        def measure(start: int, stop: int) -> None:
            cdist(left[start:stop], right, _SCIPY_NAMES[_NORMS[metric]], out=block[start:stop])

        map_spans(measure, len(left), span=max(8, 2**20 // right.size))
    if metric == "euclidean":
        np.sqrt(block, out=block)
    elif metric == "cosine":
        block /= 2
    return block


def rows_from(rows: Matrix, first: int) -> Matrix:
    """``rows[first:]``, which SciPy would copy."""
    if not sparse.issparse(rows):
        return rows[first:]
    start = rows.indptr[first]
    cells = rows.data[start:], rows.indices[start:], rows.indptr[first:] - start
    return sparse.csr_array(cells, shape=(rows.shape[0] - first, rows.shape[1]))


def rows_per_block(others: Matrix) -> int:
    """How many rows to measure against these at a time, for a block of about 8 MB at most."""
    return int(np.clip(2**20 // others.shape[0], 8, 256))


def distance_blocks(rows: Matrix, metric: str) -> Iterator[tuple[int, np.ndarray]]:
    """The upper triangle of the distances among prepared rows, in strips, with progress.

    Yields ``(start, block)``, where ``block[i, j]`` is from row ``start + i`` to row ``start + j``.
    """
    n_rows, height = rows.shape[0], rows_per_block(rows)
    for start in range(0, n_rows, height):
        checkpoint(1 - (1 - start / n_rows) ** 2)
        yield start, distances(rows[start : start + height], rows_from(rows, start), metric)
