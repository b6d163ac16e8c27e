"""The neighbour map from end to end: search, link, settle, and place the rows that were left out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._kernels.progress import portion
from clusterlab._methods.distances import EUCLIDEAN, Distance, find_distance
from clusterlab._methods.distinct import find_distinct
from clusterlab._methods.inputs import Matrix, check_integer
from clusterlab._methods.neighbor_map.graph import build_graph
from clusterlab._methods.neighbor_map.layout import settle
from clusterlab._methods.neighbor_map.orientation import principal_plane, standardize, turn_toward
from clusterlab._methods.neighbor_map.placing import find_guides
from clusterlab._methods.neighbor_map.rows import as_points
from clusterlab._methods.neighbors import EXACT_WORK, Neighbors, find_neighbors_quickly

OnFrame = Callable[[np.ndarray], None]

_SAMPLE_LIMITS = 2_000, 50_000  # Fewer rows show too little, and more take too long to settle.


@dataclass(frozen=True, eq=False)
class NeighborMap:
    """A map of all rows.

    Attributes
    ----------
    points
        Two coordinates for each row, in no unit.
    sample
        The rising positions of the rows that were laid out, or None if all were.
    """

    points: np.ndarray
    sample: np.ndarray | None


def neighbor_map(
    X: Any, *, n_neighbors: int = 15, metric: str = "euclidean", random_state: int | None = 0
) -> np.ndarray:
    """Lay the rows out in a plane, so that each lies among its nearest neighbours.

    The map shows which rows belong together. The sizes of its groups, and the gaps between them, mean little.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_columns)
        With ``metric="precomputed"``, the distances among the rows: square, or condensed as by ``pdist``.
    n_neighbors : int
        How many nearest rows pull at each row, if there are that many. More show broader structure.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "correlation", "precomputed"}
        Cosine refuses a row of zeros, and correlation a constant row.
    random_state : int or None
        One seed gives one map, with any number of threads.

    Returns
    -------
    ndarray of shape (n_rows, 2)
        Turned like the first two principal components. Equal rows get the same point, whatever their order.

    Examples
    --------
    >>> neighbor_map([0, 1, 2, 10, 11, 12], n_neighbors=2)[:, 0] > 0
    array([False, False, False,  True,  True,  True])
    """
    distance = find_distance(metric)
    matrix = distance.read(X)
    distance.check(matrix, "X")  # Before sorting, so that a refused row is named by its own position.
    distinct = find_distinct(matrix, distance)
    rows = distinct.take(matrix, distance)
    fitted = fit_neighbor_map(rows, n_neighbors=n_neighbors, metric=distance, random_state=random_state)
    return fitted.points[distinct.places]


def map_sample_size(matrix: Matrix, *, metric: Distance = EUCLIDEAN) -> int:
    """How many of the rows an exact search and a layout afford in a few seconds. It may be all of them."""
    affordable = np.sqrt(EXACT_WORK / metric.pair_cost(matrix))
    return min(matrix.shape[0], int(np.clip(round(affordable, -3), *_SAMPLE_LIMITS)))


def fit_neighbor_map(
    matrix: Matrix,
    *,
    n_neighbors: int = 15,
    metric: Distance = EUCLIDEAN,
    random_state: int | None = 0,
    neighbors: Neighbors | None = None,
    start: np.ndarray | None = None,
    sample_size: int | None = None,
    on_frame: OnFrame | None = None,
) -> NeighborMap:
    """The map of checked values. Under "precomputed" the matrix is from ``as_square_distances``.

    ``neighbors`` of all rows save the search, unless they are too few or a sample is laid out. ``start`` has
    two coordinates for each row, and replaces the principal components. With more rows than ``sample_size``,
    that many are laid out and the others are placed among them. ``on_frame`` gets a new array of all rows'
    positions each time, and the last equals the result.
    """
    n_rows = matrix.shape[0]
    k = check_integer(n_neighbors, "n_neighbors")
    seed = None if random_state is None else check_integer(random_state, "random_state", lowest=0)
    random = np.random.default_rng(seed)
    if start is not None:
        start = as_points(start, n_rows, "start")
    if neighbors is not None and len(neighbors.indices) != n_rows:
        raise ValueError(f"The neighbours are those of {len(neighbors.indices):,} rows, not {n_rows:,}.")

    if sample_size is None or check_integer(sample_size, "sample_size") >= n_rows:
        result = NeighborMap(_lay_out(matrix, k, metric, neighbors, start, random, on_frame), None)
    else:
        sample = np.sort(random.choice(n_rows, sample_size, replace=False))
        result = NeighborMap(_lay_out_sample(matrix, sample, k, metric, start, random, on_frame), sample)
    if on_frame:
        on_frame(result.points.copy())
    return result


def _lay_out(
    matrix: Matrix,
    k: int,
    metric: Distance,
    neighbors: Neighbors | None,
    start: np.ndarray | None,
    random: np.random.Generator,
    on_frame: OnFrame | None,
) -> np.ndarray:
    k = min(k, matrix.shape[0] - 1)
    with portion(0, 0.4):
        if neighbors is None or neighbors.indices.shape[1] < k:
            neighbors = find_neighbors_quickly(matrix, k, metric=metric)
    with portion(0.4, 0.5):
        graph = build_graph(matrix, neighbors.first(k), metric)
    if len(graph.rows) == 1:
        return np.zeros((matrix.shape[0], 2))
    first = standardize((principal_plane(matrix, metric) if start is None else start)[graph.rows])

    def as_rows(positions: np.ndarray) -> np.ndarray:
        return turn_toward(positions, first).take(graph.nodes, axis=0)

    with portion(0.5, 1):
        show = on_frame and (lambda positions: on_frame(as_rows(positions)))
        return as_rows(settle(graph.links, first, random, show))


def _lay_out_sample(
    matrix: Matrix,
    sample: np.ndarray,
    k: int,
    metric: Distance,
    start: np.ndarray | None,
    random: np.random.Generator,
    on_frame: OnFrame | None,
) -> np.ndarray:
    others = np.delete(np.arange(matrix.shape[0]), sample)
    with portion(0, 0.5):
        guides = find_guides(matrix, sample, others, metric)
    # While the sample settles, each other row rides on its nearest guide, which costs only a copy.
    carriers = np.empty(matrix.shape[0], np.intp)
    carriers[sample], carriers[others] = np.arange(len(sample)), guides.nearest[:, 0]
    show = on_frame and (lambda points: on_frame(points.take(carriers, axis=0)))
    with portion(0.5, 1):
        first = None if start is None else start[sample]
        settled = _lay_out(metric.take(matrix, sample), k, metric, None, first, random, show)
    points = settled.take(carriers, axis=0)
    points[others] = guides.place(settled)
    return points
