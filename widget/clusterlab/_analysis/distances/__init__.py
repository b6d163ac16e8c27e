"""The distances that a space can have, by the name that users give."""

from clusterlab._analysis.distances.base import Distance
from clusterlab._analysis.distances.euclidean import EUCLIDEAN

DISTANCES: dict[str, Distance] = {"euclidean": EUCLIDEAN}
