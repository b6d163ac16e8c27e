"""The distances, by the name that ``metric`` takes. Only the public functions and settings use the names."""

from typing import Any

from clusterlab._methods.distances import (
    chebyshev,
    correlation,
    cosine,
    euclidean,
    haversine,
    manhattan,
    precomputed,
)
from clusterlab._methods.distances.base import Distance
from clusterlab._methods.inputs import check_choice

EUCLIDEAN, COSINE, PRECOMPUTED = euclidean.Euclidean(), cosine.Cosine(), precomputed.Precomputed()
_IN_MENU_ORDER = [
    EUCLIDEAN,
    manhattan.Manhattan(),
    chebyshev.Chebyshev(),
    COSINE,
    correlation.Correlation(),
    haversine.Haversine(),
    PRECOMPUTED,
]
DISTANCES: dict[str, Distance] = {each.name: each for each in _IN_MENU_ORDER}


def find_distance(metric: Any, *, may_be_given: bool = True) -> Distance:
    usable = [each for each in DISTANCES.values() if may_be_given or not each.is_given]
    named = {name: each for each in usable for name in (each.name, *each.aliases)}
    return named[check_choice(metric, "metric", named)]
