"""From each row's neighbours to a network, with the weights that the neighbour map gives its links."""

import numpy as np
from scipy import sparse

from clusterlab._methods.leiden.communities import Network
from clusterlab._methods.neighbor_map.graph import link_weights
from clusterlab._methods.neighbors import Neighbors


def without_copies(network: Network, kinds: np.ndarray) -> tuple[Network, np.ndarray]:
    """With one node for all rows of a kind, so that no community parts them, and each row's node."""
    found, nodes = np.unique_inverse(kinds)
    if len(found) == len(kinds):
        return network, np.arange(len(kinds))
    return network.among(nodes.astype(np.int32), len(found)), nodes


def link_neighbors(neighbors: Neighbors) -> Network:
    return Network.of(weigh_links(neighbors))


def weigh_links(neighbors: Neighbors) -> sparse.csr_array:
    """Two rows that list each other get the sum of both weights."""
    n_rows, k = neighbors.indices.shape
    weights = link_weights(neighbors.distances) if k else neighbors.distances
    cells = weights.ravel(), neighbors.indices.ravel(), k * np.arange(n_rows + 1)
    directed = sparse.csr_array(cells, shape=(n_rows, n_rows))
    return directed + directed.T
