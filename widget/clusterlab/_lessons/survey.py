"""Data sets against methods: ours, and scikit-learn's where it is installed."""

import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import numpy as np

from clusterlab import datasets
from clusterlab._lessons import clouds
from clusterlab._methods.kmeans import kmeans
from clusterlab._methods.trees import cut_tree, linkage

Method = Callable[[np.ndarray, int], np.ndarray]

N_ROWS = 300
SHAPES: dict[str, Callable[..., datasets.Dataset]] = {
    "Touching": partial(datasets.blobs, spread=1.7),
    "Sizes": datasets.unequal_sizes,
    "Densities": datasets.unequal_densities,
    "Elongated": datasets.elongated,
    "Moons": datasets.moons,
    "Rings": datasets.rings,
    "Nested": clouds.nested,
    "No groups": datasets.uniform,
}


def draw_shape(name: str, random_state: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows and true labels. All shapes get one overall spread, so that one radius can serve DBSCAN."""
    dataset = SHAPES[name](N_ROWS, random_state=random_state)
    centered = dataset.data - dataset.data.mean(axis=0)
    return centered / centered.std(), dataset.labels


def count_to_ask_for(truth: np.ndarray) -> int:
    """Methods that need k are told the true one. Where there are no groups, a user would still guess."""
    return int(truth.max()) + 1 if truth.any() else 3


def list_methods() -> dict[str, Method]:
    def by_tree(name: str) -> Method:
        return lambda rows, k: cut_tree(linkage(rows, name), k)

    ours: dict[str, Method] = {"k-means": lambda rows, k: kmeans(rows, k).labels}
    ours |= {name.capitalize(): by_tree(name) for name in ("ward", "average", "single")}
    return ours | _outside_methods() if find_spec("sklearn") else ours


def _outside_methods() -> dict[str, Method]:
    from sklearn import cluster, mixture

    def spectral(rows: np.ndarray, k: int) -> np.ndarray:
        # It warns when its graph of neighbours falls apart, which separate groups are meant to cause.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return cluster.SpectralClustering(k, affinity="nearest_neighbors", random_state=0).fit_predict(
                rows
            )

    return {
        "DBSCAN": lambda rows, _: cluster.DBSCAN(eps=0.3).fit_predict(rows),
        "HDBSCAN": lambda rows, _: cluster.HDBSCAN(min_cluster_size=10, copy=True).fit_predict(rows),
        "Spectral": spectral,
        "Mean shift": lambda rows, _: cluster.MeanShift(bandwidth=0.9, bin_seeding=True).fit_predict(rows),
        "Gaussian mixture": lambda rows, k: mixture.GaussianMixture(k, n_init=3, random_state=0).fit_predict(
            rows
        ),
    }
