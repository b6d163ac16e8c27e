"""The exact neighbour search that density clustering, the neighbour map and suggestions share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import Matrix, as_matrix, check_integer, check_values
from clusterlab._methods.metrics import PAIRWISE_METRICS, check_metric, distances, prepare_rows


@dataclass(frozen=True, eq=False)
class Neighbors:
    """A line for each row, nearest first. Of equally near rows, the earlier comes first."""

    indices: np.ndarray
    distances: np.ndarray

    def first(self, k: int) -> "Neighbors":
        """The result of a search for only the ``k`` nearest."""
        k = _check_count(k, self.indices.shape[1], "neighbours were searched")
        return Neighbors(*(np.ascontiguousarray(field[:, :k]) for field in (self.indices, self.distances)))


def find_neighbors(matrix: Matrix, k: int, *, metric: str = "euclidean") -> Neighbors:
    """Each row's ``k`` nearest other rows. Under "precomputed" the matrix is from ``as_square_distances``."""
    metric, n_rows = check_metric(metric, PAIRWISE_METRICS), matrix.shape[0]
    k = _check_count(k, n_rows - 1, "other rows exist")
    if metric == "precomputed":
        return _scan(lambda span: matrix[span].copy(), n_rows, n_rows, k, skip_own=True)
    check_values(matrix)
    rows = prepare_rows(matrix, metric)
    return _scan(lambda span: distances(rows[span], rows, metric), n_rows, n_rows, k, skip_own=True)


def nearest_rows(matrix: Matrix, queries: Matrix, k: int, *, metric: str = "euclidean") -> Neighbors:
    """The ``k`` rows nearest each query. Under "precomputed" a query is its distances to all the rows."""
    metric, n_rows = check_metric(metric, PAIRWISE_METRICS), matrix.shape[0]
    k = _check_count(k, n_rows, "rows exist")
    if queries.shape[1] != matrix.shape[1]:
        raise ValueError(f"The new rows have {queries.shape[1]:,} columns, not {matrix.shape[1]:,}.")
    check_values(queries, "The new rows")
    if metric == "precomputed":
        return _scan(lambda span: queries[span], len(queries), n_rows, k, skip_own=False)
    check_values(matrix)
    if sparse.issparse(matrix) or sparse.issparse(queries):
        both = prepare_rows(as_matrix(sparse.vstack([as_sparse(matrix), as_sparse(queries)])), metric)
        rows, queries = both[:n_rows], both[n_rows:]
    else:
        rows, queries = prepare_rows(matrix, metric), prepare_rows(queries, metric)
    return _scan(
        lambda span: distances(queries[span], rows, metric), queries.shape[0], n_rows, k, skip_own=False
    )


as_sparse = sparse.csr_array


def _scan(
    measure: Callable[[slice], np.ndarray], n_queries: int, n_rows: int, k: int, skip_own: bool
) -> Neighbors:
    found = Neighbors(np.empty((n_queries, k), np.intp), np.empty((n_queries, k)))
    for span in row_spans(n_queries, n_rows, cells=2**20, fewest=8):
        checkpoint(span.start / n_queries)
        block = measure(span)
        if skip_own:
            np.fill_diagonal(block[:, span.start :], np.inf)
        if k:
            lines, columns = np.nonzero(block <= np.partition(block, k - 1, axis=1)[:, k - 1 : k])
            order = np.lexsort((block[lines, columns], lines))
            found.indices[span] = columns[
                order[np.searchsorted(lines, np.arange(len(block)))[:, None] + np.arange(k)]
            ]
            found.distances[span] = np.take_along_axis(block, found.indices[span], axis=1)
    return found


def _check_count(k: int, most: int, limit: str) -> int:
    if (k := check_integer(k, "The number of neighbours", lowest=0)) > most:
        raise ValueError(f"{k:,} neighbours were asked for, but only {most:,} {limit}.")
    return k
