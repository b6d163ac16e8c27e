"""A map in two dimensions that keeps each row among its nearest neighbours."""

from clusterlab._methods.neighbor_map.fit import NeighborMap, fit_neighbor_map, map_sample_size, neighbor_map
from clusterlab._methods.neighbor_map.kept import kept_neighbors

__all__ = ["NeighborMap", "fit_neighbor_map", "kept_neighbors", "map_sample_size", "neighbor_map"]
