"""k-means: ``fit`` seeds, descends and refines, over the dense, sparse or Dask side of ``engine``."""

from clusterlab._methods.kmeans.api import kmeans
from clusterlab._methods.kmeans.fit import KMeansResult, fit_kmeans, nearest_centers, prepare
from clusterlab._methods.kmeans.in_memory import Rows
from clusterlab._methods.kmeans.settings import KMeansSettings

__all__ = ["KMeansResult", "KMeansSettings", "Rows", "fit_kmeans", "kmeans", "nearest_centers", "prepare"]
