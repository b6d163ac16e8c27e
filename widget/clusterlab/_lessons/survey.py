"""Data sets against methods: ours, and scikit-learn's where it is installed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

from clusterlab import datasets
from clusterlab._lessons import clouds
from clusterlab._lessons.scene import PLAIN, Scene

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


def draw_shape(name: str, random_state: int) -> datasets.Dataset:
    """All shapes get one overall spread, so that one radius can serve DBSCAN."""
    dataset = SHAPES[name](N_ROWS, random_state=random_state)
    centered = dataset.data - dataset.data.mean(axis=0)
    return replace(dataset, data=centered / centered.std())


def list_cases(shape: str, dataset: datasets.Dataset) -> dict[str, Scene]:
    """By method, the explorer's scene that a cell sums up, and that a click on it opens."""
    # Methods that need k are told the true one. Where there are no groups, a user would still guess.
    count = int(dataset.labels.max()) + 1 if dataset.labels.any() else 3
    methods = _OUR_METHODS | (_outside_methods(count) if find_spec("sklearn") else {})
    return {
        method: Scene(
            f"{shape}, by {method}",
            data=dataset,
            settings=PLAIN | {"n_clusters": count} | settings,
            panels=["toolbar", "scatter", "steps", "dendrogram" if "linkage" in settings else "silhouette"],
        )
        for method, settings in methods.items()
    }


_OUR_METHODS: dict[str, dict[str, Any]] = {
    "k-means": {},
    **{name.capitalize(): {"method": "tree", "linkage": name} for name in ("ward", "average", "single")},
    "Mixture": {"method": "mixture", "n_init": 10},
    "HDBSCAN": {"method": "hdbscan"},
}


def _outside_methods(count: int) -> dict[str, dict[str, Any]]:
    from sklearn import cluster

    return {
        "DBSCAN": {"method": cluster.DBSCAN(eps=0.3)},
        "Spectral": {
            "method": cluster.SpectralClustering(count, gamma=30, assign_labels="cluster_qr", random_state=0)
        },
        "Mean shift": {"method": cluster.MeanShift(bandwidth=0.9, bin_seeding=True)},
    }
