"""The arguments of a neighbour search, and the choice of algorithm."""

from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix, as_matrix, check_memory, check_values
from clusterlab._methods.neighbors.result import Neighbors, check_neighbor_count
from clusterlab._methods.neighbors.scanned import scan_neighbors
from clusterlab._methods.neighbors.sieved import SievedRows, suits_sieve

_BYTES_PER_NEIGHBOR = 40  # An index and a distance, and their copies while they are put in order.


def find_neighbors(matrix: Matrix, k: int, *, metric: Distance = EUCLIDEAN) -> Neighbors:
    """Each row's ``k`` nearest other rows."""
    n_rows = matrix.shape[0]
    k = check_neighbor_count(k, n_rows - 1, "the other rows number")
    check_room(n_rows, k)
    rows = searchable_rows(matrix, metric)
    if suits_sieve(rows, n_rows, metric):
        return SievedRows.of_rows(rows, k).neighbors(metric)
    return scan_neighbors(rows, rows, k, metric, skip_own=True)


def nearest_rows(matrix: Matrix, queries: Matrix, k: int, *, metric: Distance = EUCLIDEAN) -> Neighbors:
    """The ``k`` rows nearest each query. Under "precomputed" a query is its distances to all the rows."""
    n_rows = matrix.shape[0]
    k = check_neighbor_count(k, n_rows, "the rows number")
    queries = as_matrix(queries, "queries")
    if queries.shape[1] != matrix.shape[1]:
        raise ValueError(f"queries must have {matrix.shape[1]:,} columns, not {queries.shape[1]:,}.")
    check_values(queries, "queries")
    check_room(queries.shape[0], k)
    rows, queries = (matrix, queries) if metric.is_given else metric.prepare_both(_checked(matrix), queries)
    if suits_sieve(rows, queries.shape[0], metric):
        return SievedRows.of_rows(rows, k).nearest_to(queries, metric)
    return scan_neighbors(rows, queries, k, metric, skip_own=False)


def searchable_rows(matrix: Matrix, metric: Distance) -> Matrix:
    """The checked rows in the form that both searches need."""
    return matrix if metric.is_given else metric.prepare(_checked(matrix))


def _checked(matrix: Matrix) -> Matrix:
    matrix = as_matrix(matrix)
    check_values(matrix)
    return matrix


def check_room(n_queries: int, k: int) -> None:
    purpose = f"Listing {k:,} neighbours for each of {n_queries:,} rows"
    check_memory(_BYTES_PER_NEIGHBOR * n_queries * k, purpose, "Use fewer rows, or fewer neighbours.")
