"""The Leiden algorithm: move nodes, gather each community's connected parts, and repeat on the parts."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._kernels.communities import gather_parts, link_parts, move_nodes
from clusterlab._kernels.progress import checkpoint

_LEAST_GAIN = 1e-3  # Each round gains a fraction of what the one before did.


class Network(NamedTuple):
    """Symmetric links in CSR form. A node's volume also counts links that lie within it, or were cut."""

    starts: np.ndarray
    others: np.ndarray
    weights: np.ndarray
    volumes: np.ndarray

    @classmethod
    def of(cls, links: sparse.csr_array) -> "Network":
        links = sparse.csr_array(links, dtype=np.float64, copy=True)
        links.eliminate_zeros()
        return cls(
            links.indptr.astype(np.intp), links.indices.astype(np.int32), links.data, links.sum(axis=1)
        )

    def is_inner(self, labels: np.ndarray) -> np.ndarray:
        """Whether each link has both ends in one community."""
        return labels.repeat(np.diff(self.starts)) == labels.take(self.others)

    def within(self, labels: np.ndarray) -> "Network":
        """With the links between communities cut."""
        kept = np.flatnonzero(self.is_inner(labels))
        return Network(kept.searchsorted(self.starts), self.others[kept], self.weights[kept], self.volumes)

    def among(self, parts: np.ndarray, count: int) -> "Network":
        """With a node for each part."""
        starts = np.empty(count + 1, np.intp)
        others, weights = np.empty(len(self.others) + 1, np.int32), np.empty(len(self.others))
        link_parts(*self[:3], parts, *_scratch(len(parts)), starts, others, weights)
        volumes = np.bincount(parts, self.volumes, count)
        return Network(starts, others[: starts[-1]], weights[: starts[-1]], volumes)

    def modularity(self, labels: np.ndarray, resolution: float = 1.0) -> float:
        """The share of the weight that is within communities, less ``resolution`` times that by chance."""
        if not (total := self.volumes.sum()):
            return 0.0
        shares = np.bincount(labels, self.volumes) / total
        return float(self.weights[self.is_inner(labels)].sum() / total - resolution * np.square(shares).sum())


def find_communities(network: Network, resolution: float, rng: np.random.Generator) -> np.ndarray:
    """Rounds of the algorithm, for as long as each raises the modularity by much."""
    labels, before = improve(network, resolution, rng), -np.inf
    while (now := network.modularity(labels, resolution)) > before + _LEAST_GAIN:
        labels, before = improve(network, resolution, rng, labels), now
    return labels


def improve(
    network: Network, resolution: float, rng: np.random.Generator, start: np.ndarray | None = None
) -> np.ndarray:
    """One round, from lone nodes or from some labels. Its communities are connected, and count from 0."""
    price = resolution / (network.volumes.sum() or 1)
    nodes = np.arange(len(network.volumes), dtype=np.int32)
    labels, scratch = (nodes if start is None else start).astype(np.int32), _scratch(len(nodes))
    while True:
        checkpoint()
        order, parts = rng.permutation(len(labels)).astype(np.int32), np.empty_like(labels)
        move_nodes(*network, price, labels, order.copy(), *scratch)
        count = gather_parts(*network, price, labels, order, *scratch, parts)
        if count == len(labels):
            return nodes
        # A community goes by the number of one of its parts.
        numbers, part_labels = np.empty_like(labels), np.empty(count, np.int32)
        numbers[labels] = parts
        part_labels[parts] = numbers[labels]
        network, nodes, labels = network.among(parts, count), parts[nodes], part_labels


def _scratch(n_nodes: int) -> tuple[np.ndarray, np.ndarray]:
    return np.empty((4, n_nodes + 1), np.int32), np.zeros((2, n_nodes))
