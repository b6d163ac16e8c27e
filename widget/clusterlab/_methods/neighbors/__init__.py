"""The neighbour search that Leiden, density clustering, the neighbour map and the chooser share."""

from clusterlab._methods.neighbors.api import find_neighbors, nearest_rows
from clusterlab._methods.neighbors.inverted import EXACT_WORK, find_neighbors_quickly, search_among
from clusterlab._methods.neighbors.result import Neighbors

__all__ = [
    "EXACT_WORK",
    "Neighbors",
    "find_neighbors",
    "find_neighbors_quickly",
    "nearest_rows",
    "search_among",
]
