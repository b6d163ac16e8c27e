"""The arguments of a neighbour search, and the choice of algorithm."""

from scipy import sparse

from clusterlab._methods.inputs import Matrix, as_matrix, check_memory, check_values
from clusterlab._methods.metrics import ANGULAR, PAIRWISE_METRICS, check_metric, prepare_rows
from clusterlab._methods.neighbors.result import Neighbors, check_neighbor_count
from clusterlab._methods.neighbors.scanned import scan_neighbors
from clusterlab._methods.neighbors.sieved import SievedRows, suits_sieve

_BYTES_PER_NEIGHBOR = 40  # An index and a distance, and their copies while they are put in order.


def find_neighbors(matrix: Matrix, k: int, *, metric: str = "euclidean") -> Neighbors:
    """Each row's ``k`` nearest other rows. Under "precomputed" the matrix is from ``as_square_distances``."""
    metric, n_rows = check_metric(metric, PAIRWISE_METRICS), matrix.shape[0]
    k = check_neighbor_count(k, n_rows - 1, "the other rows number")
    check_room(n_rows, k)
    rows = searchable_rows(matrix, metric)
    if suits_sieve(rows, n_rows, metric):
        return SievedRows.of_rows(rows, k).neighbors(metric)
    return scan_neighbors(rows, rows, k, metric, skip_own=True)


def nearest_rows(matrix: Matrix, queries: Matrix, k: int, *, metric: str = "euclidean") -> Neighbors:
    """The ``k`` rows nearest each query. Under "precomputed" a query is its distances to all the rows."""
    metric, n_rows = check_metric(metric, PAIRWISE_METRICS), matrix.shape[0]
    k = check_neighbor_count(k, n_rows, "the rows number")
    queries = as_matrix(queries, "queries")
    if queries.shape[1] != matrix.shape[1]:
        raise ValueError(f"queries must have {matrix.shape[1]:,} columns, not {queries.shape[1]:,}.")
    check_values(queries, "queries")
    check_room(queries.shape[0], k)
    rows, queries = (matrix, queries) if metric == "precomputed" else _prepare_both(matrix, queries, metric)
    if suits_sieve(rows, queries.shape[0], metric):
        return SievedRows.of_rows(rows, k).nearest_to(queries, metric)
    return scan_neighbors(rows, queries, k, metric, skip_own=False)


def searchable_rows(matrix: Matrix, metric: str) -> Matrix:
    """The checked rows in the form that both searches need."""
    if metric == "precomputed":
        return matrix
    matrix = as_matrix(matrix)
    check_values(matrix)
    return prepare_rows(matrix, metric)


def check_room(n_queries: int, k: int) -> None:
    purpose = f"Listing {k:,} neighbours for each of {n_queries:,} rows"
    check_memory(_BYTES_PER_NEIGHBOR * n_queries * k, purpose, "Use fewer rows, or fewer neighbours.")


def _prepare_both(matrix: Matrix, queries: Matrix, metric: str) -> tuple[Matrix, Matrix]:
    if not (sparse.issparse(matrix) or sparse.issparse(queries)):
        return searchable_rows(matrix, metric), prepare_rows(queries, metric)
    # Preparing sparse rows shifts their columns, and both parts need the same shift. The queries go
    # first, and the matrix is checked alone, so that an error names a row by its own position.
    check_values(matrix)
    if metric in ANGULAR:
        prepare_rows(matrix, metric)
    both = prepare_rows(
        as_matrix(sparse.vstack([sparse.csr_array(queries), sparse.csr_array(matrix)])), metric
    )
    return both[queries.shape[0] :], both[: queries.shape[0]]
