"""HDBSCAN: exactly as defined, and with the choices made for the user."""

from clusterlab._methods.density.api import HDBSCANResult, hdbscan
from clusterlab._methods.density.model import DensityModel, fit_density, needed_neighbors, needs_embedding
from clusterlab._methods.density.selection import select_clusters
from clusterlab._methods.density.spanning import reachability_tree

__all__ = [
    "DensityModel",
    "HDBSCANResult",
    "fit_density",
    "hdbscan",
    "needed_neighbors",
    "needs_embedding",
    "reachability_tree",
    "select_clusters",
]
