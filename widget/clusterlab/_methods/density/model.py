"""HDBSCAN with its choices made from the data, so that only the smallest cluster size is left to set."""

import math
from dataclasses import dataclass

import numpy as np

from clusterlab._kernels.progress import portion
from clusterlab._kernels.trees.numbering import number_merges
from clusterlab._methods.density.selection import assign_noise, check_cluster_size, select_clusters
from clusterlab._methods.density.spanning import listed_count, reachability_edges
from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix, check_choice
from clusterlab._methods.neighbor_map import fit_neighbor_map, map_sample_size
from clusterlab._methods.neighbor_map.rows import as_points
from clusterlab._methods.neighbors import Neighbors, nearest_rows
from clusterlab._methods.neighbors.api import searchable_rows
from clusterlab._methods.neighbors.sieved import suits_sieve

NOISE_CHOICES = ("keep", "nearest")
MOST_LEAVES = 2**16 - 1
"""In a sampled tree, so that a row's leaf fits in two bytes."""

# In many columns all distances grow alike, and groups that touch show no valley between them.
_FEWEST_WIDE_COLUMNS = 8
# With fewer, a row's neighbours on the map are a large share of all rows, and its groups mean little.
_FEWEST_MAPPED_ROWS = 50

_MOST_SIEVED_ROWS = 2**22
_MOST_SCANNED_PAIRS = 15_000**2
_FEWEST_SAMPLED_ROWS = 2000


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
    metric: Distance = EUCLIDEAN,
    exact: bool = False,
    neighbors: Neighbors | None = None,
    embedding: np.ndarray | None = None,
) -> DensityModel:
    """The model of a matrix, which under "precomputed" is from ``as_square_distances``.

    ``neighbors`` of all rows save a search. ``embedding`` is used only if ``needs_embedding``. It saves
    fitting the neighbour map, of ``map_sample_size`` rows unless ``exact``, and then gives the same model.
    """
    n_rows = matrix.shape[0]
    n_fitted = n_rows if exact else _affordable_rows(matrix, metric)
    is_embedded = needs_embedding(matrix, metric=metric)
    mapping_share = 0.9 if is_embedded and embedding is None else 0
    if is_embedded:
        if embedding is None:
            with portion(0, mapping_share):
                embedding = fit_neighbor_map(
                    matrix, metric=metric, neighbors=neighbors, sample_size=n_fitted
                ).points
        matrix, metric, neighbors = as_points(embedding, n_rows, "embedding"), EUCLIDEAN, None

    min_samples = _min_samples(n_fitted)
    with portion(mapping_share, 1):
        if n_fitted == n_rows:
            edges, leaf_of_row = reachability_edges(matrix, min_samples, metric, neighbors), None
        else:
            edges, leaf_of_row = _fit_sample(matrix, n_fitted, min_samples, metric)
    # Chance clumps grow with the rows, but more slowly, so more rows can show both more and larger clusters.
    size = round(max(2, min_samples, math.sqrt(n_fitted) / 2) * n_rows / n_fitted)
    return DensityModel(number_merges(edges), edges, leaf_of_row, is_embedded, min_samples, size)


def needs_embedding(matrix: Matrix, *, metric: Distance = EUCLIDEAN) -> bool:
    """Whether the rows are clustered on their neighbour map. Precomputed distances are taken as they are."""
    n_rows, n_columns = matrix.shape
    return not metric.is_given and n_columns >= _FEWEST_WIDE_COLUMNS and n_rows >= _FEWEST_MAPPED_ROWS


def needed_neighbors(n_rows: int) -> int:
    """How many neighbours of each row ``fit_density`` searches for, if it neither samples nor embeds."""
    return listed_count(n_rows, _min_samples(n_rows))


def _min_samples(n_rows: int) -> int:
    """It takes on the order of log n neighbours to keep n rows of one dense region connected."""
    return max(1, round(math.log2(n_rows)))


def _affordable_rows(matrix: Matrix, metric: Distance) -> int:
    """How many rows can be fitted, and the rest labelled, in a few seconds."""
    n_rows, n_columns = matrix.shape
    if needs_embedding(matrix, metric=metric):
        return min(map_sample_size(matrix, metric=metric), MOST_LEAVES)
    if suits_sieve(matrix, n_rows, metric):
        # Each further column about doubles the boxes that a search opens.
        return n_rows if n_rows <= max(_MOST_SIEVED_ROWS >> n_columns, MOST_LEAVES) else MOST_LEAVES
    return min(n_rows, max(_MOST_SCANNED_PAIRS // n_rows, _FEWEST_SAMPLED_ROWS))


def _fit_sample(
    matrix: Matrix, size: int, min_samples: int, metric: Distance
) -> tuple[np.ndarray, np.ndarray]:
    """The edges among a sample, and each row's nearest row in it."""
    searchable_rows(matrix, metric)  # It names a refused row by its position among all rows.
    # The neighbour map draws alike, so these are the rows that it laid out, not those that it placed.
    sample = np.sort(np.random.default_rng(0).choice(matrix.shape[0], size, replace=False))
    fitted = metric.take(matrix, sample)
    with portion(0, 0.3):
        edges = reachability_edges(fitted, min_samples, metric)
    with portion(0.3, 1):
        queries = matrix[:, sample] if metric.is_given else matrix
        leaf_of_row = nearest_rows(fitted, queries, 1, metric=metric).indices[:, 0]
    leaf_of_row[sample] = np.arange(size)  # Even if an earlier copy is as near.
    return edges, leaf_of_row
