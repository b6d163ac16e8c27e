"""Distances that the user computed.

A *square* matrix has the distance between rows ``i`` and ``j`` in cell ``[i, j]``. A *condensed* one lists
the cells above the diagonal, row by row, as SciPy's ``pdist`` does.
"""

from clusterlab._methods.distance_matrices.checks import as_distances, as_square_distances
from clusterlab._methods.distance_matrices.coordinates import principal_coordinates
from clusterlab._methods.distance_matrices.mistaken import (
    looks_like_distances,
    warn_if_condensed,
    warn_if_distances,
)

__all__ = [
    "as_distances",
    "as_square_distances",
    "looks_like_distances",
    "principal_coordinates",
    "warn_if_condensed",
    "warn_if_distances",
]
