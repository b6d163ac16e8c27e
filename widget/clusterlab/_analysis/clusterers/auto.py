"""Whichever method the first suggestion names."""

from dataclasses import dataclass

from clusterlab._analysis.choose.shortlist import find_shortlist
from clusterlab._analysis.clusterers.base import Clusterer
from clusterlab._analysis.clusterers.hdbscan import HDBSCAN
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.clusterers.mixture import Mixture
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._methods.suggest import Pick

_SUGGESTED: dict[str, type[Clusterer]] = {"kmeans": KMeans, "mixture": Mixture, "hdbscan": HDBSCAN}


def clusterer_of(pick: Pick) -> Clusterer:
    """The options that the pick does not name have their defaults, as they had in the search."""
    options = dict(pick.settings)
    return _SUGGESTED[options.pop("method")](**options)


@dataclass(frozen=True)
class Auto(Clusterer):
    label, has_keywords = "Best guess", True

    @property
    def title(self) -> str:
        return "First suggestion"

    def stands_for(self, space: FittedSpace) -> Clusterer:
        picks = find_shortlist(space, 0).picks
        return clusterer_of(picks[0]) if picks else KMeans()

    def fit(self, space: FittedSpace) -> Clustering:
        return self.stands_for(space).fit(space)
