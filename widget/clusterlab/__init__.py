"""See and steer clustering in JupyterLab."""

from clusterlab import datasets
from clusterlab._analysis.suggestions import suggest
from clusterlab._methods.consistency import consistency, hausdorff
from clusterlab._methods.cost import cost
from clusterlab._methods.density import hdbscan
from clusterlab._methods.kmeans import kmeans
from clusterlab._methods.loss import Loss
from clusterlab._methods.mixture import mixture
from clusterlab._methods.neighbor_map import neighbor_map
from clusterlab._methods.pca import pca
from clusterlab._methods.seeding import seed_centers
from clusterlab._methods.silhouette import silhouette_samples
from clusterlab._methods.sweep import sweep
from clusterlab._methods.trees import cut_tree, linkage
from clusterlab._widgets.explorer.widget import ClusterExplorer
from clusterlab._widgets.lab.widget import ConsistencyLab
from clusterlab._widgets.walkthrough import Walkthrough

__all__ = [
    "ClusterExplorer",
    "ConsistencyLab",
    "Loss",
    "Walkthrough",
    "consistency",
    "cost",
    "cut_tree",
    "datasets",
    "hausdorff",
    "hdbscan",
    "kmeans",
    "linkage",
    "mixture",
    "neighbor_map",
    "pca",
    "seed_centers",
    "silhouette_samples",
    "suggest",
    "sweep",
]
