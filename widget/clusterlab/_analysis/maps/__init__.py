"""The ways to draw a space in two dimensions. A map's fields are its options."""

from clusterlab._analysis.maps.base import Map
from clusterlab._analysis.maps.linear import LinearMap

MAPS: dict[str, type[Map]] = {"pca": LinearMap}
