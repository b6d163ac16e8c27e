"""From each row's neighbours to the weighted links that the layout follows."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import Neighbors, find_neighbors

_REACH = 0.5  # A neighbour at the mean excess over the nearest pulls about 1/7 as hard.
_SLIGHT = 0.05  # An excess under this share of the distance is mostly chance, and should not rank neighbours.


class Graph(NamedTuple):
    """Rows at distance 0 from each other share one node, so that they share one point."""

    links: sparse.csr_array
    """Symmetric weights among the nodes."""
    rows: np.ndarray
    """Each node's first row."""
    nodes: np.ndarray
    """Each row's node."""


def build_graph(matrix: Matrix, neighbors: Neighbors, metric: Distance) -> Graph:
    originals = _first_copies(neighbors)
    is_original = originals == np.arange(len(originals))
    rows, nodes = np.flatnonzero(is_original), (np.cumsum(is_original) - 1)[originals]
    if len(rows) == 1:
        return Graph(sparse.csr_array((1, 1)), rows, nodes)
    k = min(neighbors.indices.shape[1], len(rows) - 1)
    indices, distances = neighbors.indices[rows], neighbors.distances[rows]
    is_link, others = is_original[indices], nodes[indices]

    # Where copies crowd out most of a row's neighbours, it is searched again among the distinct rows.
    if (2 * is_link.sum(axis=1) <= k).any():
        distinct = find_neighbors(metric.take(matrix, rows), k, metric=metric)
        others, distances, is_link = distinct.indices, distinct.distances, np.ones((len(rows), k), bool)
    weights = link_weights(np.where(is_link, distances, np.nan))
    starts = np.concatenate([[0], np.cumsum(is_link.sum(axis=1))])
    directed = sparse.csr_array((weights[is_link], others[is_link], starts), shape=(len(rows), len(rows)))
    return Graph(directed + directed.T, rows, nodes)


def link_weights(distances: np.ndarray) -> np.ndarray:
    """1 for each row's nearest neighbour, and falling at the row's own scale. NaN marks no neighbour.

    In many columns all distances are alike, so only what lies beyond the nearest tells neighbours apart.
    """
    nearest = np.nanmin(distances, axis=1, keepdims=True)
    excess = distances - nearest
    scales = _REACH * np.nanmean(excess, axis=1, keepdims=True) + _SLIGHT * nearest
    return np.exp(-excess / np.where(scales > 0, scales, 1)).astype(np.float32)


def _first_copies(neighbors: Neighbors) -> np.ndarray:
    """For each row, the first row at distance 0 from it, which may be itself."""
    own = np.arange(len(neighbors.indices))
    if not neighbors.indices.size:
        return own
    firsts = np.where(neighbors.distances[:, 0] == 0, np.minimum(own, neighbors.indices[:, 0]), own)
    while (firsts[firsts] != firsts).any():  # Zeros among the user's own distances may form chains.
        firsts = firsts[firsts]
    return firsts
