"""Leiden as the user calls it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.distance_matrices import warn_if_condensed
from clusterlab._methods.distances import find_distance
from clusterlab._methods.distinct import find_distinct
from clusterlab._methods.inputs import check_integer, check_not_negative
from clusterlab._methods.kmeans.settings import check_random_state
from clusterlab._methods.leiden.communities import find_communities
from clusterlab._methods.leiden.graph import link_neighbors, without_copies
from clusterlab._methods.neighbors import find_neighbors_quickly


@dataclass(frozen=True, eq=False)
class LeidenResult:
    """Communities of the neighbour graph.

    Attributes
    ----------
    labels
        Each row's community, counting from 0, largest first. Each is connected in the graph.
    modularity
        The share of the links' weight that lies within communities, less ``resolution`` times the share
        that would by chance.
    recall
        The share of the true neighbours that were linked. Under 1, the rows were too many and too wide for
        an exact search.
    """

    labels: np.ndarray
    modularity: float
    recall: float


def leiden(
    X: Any,
    *,
    resolution: float = 1.0,
    n_neighbors: int = 15,
    metric: str = "euclidean",
    random_state: int | np.random.Generator | None = 0,
) -> LeidenResult:
    """Link each row to its nearest neighbours, and find groups with more links within than by chance.

    The result depends on neither the order of the rows nor their copies.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_columns)
        With ``metric="precomputed"``, the distances among the rows: square, or condensed as by ``pdist``.
    resolution : float
        Higher gives more and smaller communities. At 0 they are the graph's connected parts.
    n_neighbors : int
        How many nearest rows each is linked to, if there are that many.
    metric : str
        As for ``hdbscan``.
    random_state : int, Generator or None
        One seed gives one result, with any number of threads.

    Returns
    -------
    LeidenResult
        With ``labels``, ``modularity`` and ``recall``.

    Examples
    --------
    >>> leiden([0, 1, 2, 3, 10, 11, 12], n_neighbors=2, resolution=0.5).labels
    array([0, 0, 0, 0, 1, 1, 1])
    """
    check_not_negative(resolution, "resolution")
    if math.isinf(resolution):
        raise ValueError("resolution must be finite.")
    check_random_state(random_state)
    k, distance = check_integer(n_neighbors, "n_neighbors"), find_distance(metric)
    matrix = distance.read(X)
    distance.check(matrix, "X")  # Before sorting, so that a refused row is named by its own position.
    if not distance.is_given:
        warn_if_condensed(X, matrix)
    distinct = find_distinct(matrix, distance)
    rows = distinct.take(matrix, distance)
    neighbors = find_neighbors_quickly(rows, min(k, rows.shape[0] - 1), metric=distance)
    network = link_neighbors(neighbors)
    joined, nodes = without_copies(network, distinct.kinds)
    communities = find_communities(joined, float(resolution), np.random.default_rng(random_state))[nodes]
    labels = communities[distinct.places]
    ranks = np.argsort(-np.bincount(labels), kind="stable").argsort()
    return LeidenResult(ranks[labels], network.modularity(communities, resolution), neighbors.recall)
