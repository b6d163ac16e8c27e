"""The distances that a space can have, by the name that ``metric`` takes."""

from clusterlab._analysis.distances import correlation, cosine, euclidean, manhattan, precomputed
from clusterlab._analysis.distances.base import Distance

DISTANCES: dict[str, Distance] = {
    "euclidean": euclidean.EUCLIDEAN,
    "manhattan": manhattan.MANHATTAN,
    "cosine": cosine.COSINE,
    "correlation": correlation.CORRELATION,
    "precomputed": precomputed.PRECOMPUTED,
}
