"""HDBSCAN with its choices made from the data, so that only the smallest cluster size is left to set."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import portion
from clusterlab._kernels.trees.numbering import number_merges
from clusterlab._methods.density.selection import assign_noise, check_cluster_size, select_clusters
from clusterlab._methods.density.spanning import listed_count, reachability_edges
from clusterlab._methods.inputs import Matrix, as_matrix, check_choice
from clusterlab._methods.metrics import PAIRWISE_METRICS, check_metric
from clusterlab._methods.neighbors import Neighbors, nearest_rows
from clusterlab._methods.neighbors.sieved import suits_sieve

NOISE_CHOICES = ("keep", "nearest")
MOST_LEAVES = 2**16 - 1
"""In a sampled tree, so that a row's leaf fits in two bytes."""

_MOST_PLAIN_COLUMNS = 10


@dataclass(frozen=True, eq=False)
class DensityModel:
    """A reachability tree, from which the clusters of any smallest size follow at once."""

    tree: np.ndarray
    """SciPy's linkage matrix over the fitted rows."""
    edges: np.ndarray
    """The two fitted rows that each merge joins, and its height."""
    leaf_of_row: np.ndarray | None
    """Each row's leaf in the tree, or None if every row was fitted."""
    is_embedded: bool
    min_samples: int
    automatic_size: int
    """A good ``min_cluster_size``."""

    def cluster(self, min_cluster_size: int, noise: str = "keep") -> tuple[np.ndarray, np.ndarray]:
        """Labels and probabilities for all rows, which the size counts too.

        Noise that is given to the "nearest" cluster keeps its probability of 0. With no cluster, it stays.
        """
        size, noise = check_cluster_size(min_cluster_size), check_choice(noise, "noise", NOISE_CHOICES)
        if self.leaf_of_row is not None:
            size = max(2, round(size * (len(self.tree) + 1) / len(self.leaf_of_row)))
        labels, probabilities = select_clusters(self.tree, size)
        if noise == "nearest":
            labels = assign_noise(self.edges, labels)
        if self.leaf_of_row is None:
            return labels, probabilities
        return labels[self.leaf_of_row], probabilities[self.leaf_of_row]


def fit_density(
    matrix: Matrix,
    *,
    metric: str = "euclidean",
    exact: bool = False,
    neighbors: Neighbors | None = None,
    embedding: np.ndarray | None = None,
) -> DensityModel:
    metric, n_rows = check_metric(metric, PAIRWISE_METRICS), matrix.shape[0]
    if is_embedded := needs_embedding(matrix):
        if embedding is None:
            from clusterlab._methods.neighbor_map import fit_neighbor_map

            embedding = fit_neighbor_map(matrix, metric=metric).points
        matrix, metric, neighbors = as_matrix(embedding), "euclidean", None
    min_samples = _min_samples(n_rows)
    edges = reachability_edges(matrix, min_samples, metric, neighbors)
    return DensityModel(
        number_merges(edges), edges, None, is_embedded, min_samples, max(5, round(n_rows**0.5))
    )


def needs_embedding(matrix: Matrix) -> bool:
    return matrix.shape[1] > _MOST_PLAIN_COLUMNS and matrix.shape[0] >= 100


def needed_neighbors(n_rows: int) -> int:
    """How many neighbours of each row ``fit_density`` would search for."""
    return listed_count(n_rows, _min_samples(n_rows))


def _min_samples(n_rows: int) -> int:
    return min(n_rows, max(2, round(math.log(n_rows))))
