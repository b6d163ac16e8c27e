"""The ways to draw a space in two dimensions, by the name that ``map`` takes."""

from clusterlab._analysis.maps import given, linear, neighbors, places
from clusterlab._analysis.maps.base import Map

MAPS: dict[str, type[Map]] = {
    "pca": linear.LinearMap,
    "neighbors": neighbors.NeighborsMap,
    "places": places.PlacesMap,
    "given": given.GivenMap,
}
