"""What ``method="auto"`` means."""

from dataclasses import fields
from typing import Any

from clusterlab._analysis.choose.contest import rank_all
from clusterlab._analysis.choose.counts import settle_count
from clusterlab._analysis.choose.picks import find_pick, free_of_order
from clusterlab._analysis.clusterers.base import Clusterer
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.clusterers.leiden import Leiden
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import key_of

NAME, LABEL, TITLE = "auto", "Best guess", "Best guess"

NEEDS: dict[str, Any] = {each.name: each.default for each in fields(KMeans) if each.name != "random_state"}
NEEDS["tool"] = None
"""The settings that give way when it is clicked, since any of them would make it k-means."""


def implies_kmeans(kmeans: Any, tool: str | None) -> bool:
    """Whether the user gave a number of clusters, one of k-means' own options or a hands-on tool."""
    return tool is not None or key_of(kmeans) != key_of(KMeans(random_state=kmeans.random_state))


def best_guess(space: FittedSpace, kmeans: Any) -> Clusterer:
    """The chooser's winner, with the seed that the user gave. Where there are no groups, stable slices."""
    if pick := find_pick(space, 0, method_seed=kmeans.random_state):
        return pick.clusterer
    slicer = (KMeans() if space.distance.fits_means else Leiden()).with_seed(kmeans.random_state)
    slicer = slicer.with_count(settle_count(space, slicer))
    return free_of_order(space, slicer, rank_all(space).judged.share == 1)
