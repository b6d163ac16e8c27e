"""The explorer's methods, by the name that ``method`` takes."""

from clusterlab._analysis.clusterers import auto, estimator, given, hdbscan, kmeans, mixture, tree
from clusterlab._analysis.clusterers.base import Clusterer

CLUSTERERS: dict[str, type[Clusterer]] = {
    "kmeans": kmeans.KMeans,
    "tree": tree.TreeCut,  # Compare starts with the first other method, and this one is already built.
    "mixture": mixture.Mixture,
    "hdbscan": hdbscan.HDBSCAN,
    "auto": auto.Auto,
    "labels": given.Given,
    "estimator": estimator.Estimator,
}
