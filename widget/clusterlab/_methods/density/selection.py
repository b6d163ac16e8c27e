"""Flat clusters from a reachability tree. Both steps take time in proportion to the rows."""

import numpy as np

from clusterlab._kernels.density.selection import label_stable_branches, spread_labels
from clusterlab._methods.inputs import check_integer


def check_cluster_size(min_cluster_size: int) -> int:
    return check_integer(min_cluster_size, "min_cluster_size", lowest=2)


def select_clusters(tree: np.ndarray, min_cluster_size: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels and probabilities by excess of mass. Noise is -1, and the whole tree is never one cluster."""
    size = min(check_cluster_size(min_cluster_size), len(tree) + 2)
    return label_stable_branches(np.require(tree, np.float64, ["C_CONTIGUOUS", "WRITEABLE"]), size)


def assign_noise(edges: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Give each noise row to the cluster that it reaches by the shortest steps, if there is any cluster."""
    labels = labels.copy()
    spread_labels(edges, np.arange(len(labels)), labels)
    return labels
