"""The explorer's methods, by the name that ``method`` takes."""

from clusterlab._analysis.clusterers import estimator, given, hdbscan, kmeans, leiden, mixture, tree
from clusterlab._analysis.clusterers.base import Clusterer

CLUSTERERS: dict[str, type[Clusterer]] = {
    "kmeans": kmeans.KMeans,
    "tree": tree.TreeCut,  # Compare starts with the first other method, and this one is already built.
    "mixture": mixture.Mixture,
    "hdbscan": hdbscan.HDBSCAN,
    "leiden": leiden.Leiden,
    "labels": given.Given,
    "estimator": estimator.Estimator,
}


def name_of(clusterer: Clusterer) -> str:
    return next(name for name, kind in CLUSTERERS.items() if type(clusterer) is kind)
