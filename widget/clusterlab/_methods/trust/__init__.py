"""How far to trust each cluster: its ``stability`` in halves of the rows, and the ``valleys`` around it."""

from clusterlab._methods.trust.stability import STABLE, Refit, by_neighbors, measure_stability
from clusterlab._methods.trust.terrain import Terrain, survey_terrain
from clusterlab._methods.trust.valleys import Valleys, find_valleys
from clusterlab._methods.trust.verdicts import Trust, Verdict, judge_clusters

__all__ = [
    "STABLE",
    "Refit",
    "Terrain",
    "Trust",
    "Valleys",
    "Verdict",
    "by_neighbors",
    "find_valleys",
    "judge_clusters",
    "measure_stability",
    "survey_terrain",
]
