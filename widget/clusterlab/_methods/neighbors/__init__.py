"""The exact neighbour search that density clustering, the neighbour map and suggestions share."""

from clusterlab._methods.neighbors.api import find_neighbors, nearest_rows
from clusterlab._methods.neighbors.result import Neighbors

__all__ = ["Neighbors", "find_neighbors", "nearest_rows"]
