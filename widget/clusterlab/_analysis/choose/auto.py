"""What ``method="auto"`` means."""

from dataclasses import fields
from typing import Any

from clusterlab._analysis.choose.shortlist import clusterer_of, find_shortlist
from clusterlab._analysis.clusterers.base import Clusterer
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import key_of

NAME, LABEL, TITLE = "auto", "Best guess", "First suggestion"

NEEDS: dict[str, Any] = {each.name: each.default for each in fields(KMeans) if each.name != "random_state"}
NEEDS["tool"] = None
"""The settings that give way when it is clicked, since any of them would make it k-means."""


def implies_kmeans(kmeans: Any, tool: str | None) -> bool:
    """Whether the user gave a number of clusters, one of k-means' own options or a hands-on tool."""
    return tool is not None or key_of(kmeans) != key_of(KMeans(random_state=kmeans.random_state))


def best_guess(space: FittedSpace, kmeans: Any) -> Clusterer:
    """The first suggestion, with the seed that the user gave. With no suggestion it is k-means."""
    picks = find_shortlist(space, 0).picks
    return clusterer_of(picks[0]).with_seed(kmeans.random_state) if picks else kmeans
