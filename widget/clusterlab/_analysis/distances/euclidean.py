"""The straight line between two rows."""

from clusterlab._analysis.distances.base import Distance

EUCLIDEAN = Distance("Euclidean", "euclidean")
