"""Neighbour maps, each as faithful as its peer's.

With ``--data``, the cases also read banking77.npz from that folder.
"""

from functools import partial

import numpy as np
from scipy.spatial import KDTree
from sklearn.datasets import load_digits

from benchmarks import harness
from benchmarks.harness import Case, Race
from clusterlab import neighbor_map, pca
from clusterlab._methods.neighbor_map import kept_neighbors

PEER = "umap-learn"
ALLOWED_SHORTFALL = 0.01


def same_class_share(points, labels):
    """The share of each point's 10 nearest on the map that have its class."""
    nearest = KDTree(points).query(points, 11)[1][:, 1:]
    return (labels[nearest] == labels[:, None]).mean()


def race(load):
    from umap import UMAP  # Importing it compiles for many seconds.

    X, labels = load()

    def check(ours, theirs):
        our_share, their_share = same_class_share(ours, labels), same_class_share(theirs, labels)
        assert our_share >= their_share - ALLOWED_SHORTFALL, f"{our_share:.3f} against {their_share:.3f}"

    # A seed would hold the peer to one thread.
    return Race(partial(neighbor_map, X), lambda: UMAP().fit_transform(X), check)


def digits():
    X, labels = load_digits(return_X_y=True)
    return np.ascontiguousarray(X), labels


def banking(data):
    with np.load(data / "banking77.npz") as questions:
        return questions["vectors"].astype(float), questions["intent"]


def blobs(n_rows=20_000, n_columns=50, n_clusters=20):
    """They overlap enough for a map to misplace some rows."""
    random = np.random.default_rng(0)
    centers = random.normal(scale=0.65, size=(n_clusters, n_columns))
    labels = random.integers(n_clusters, size=n_rows)
    return centers[labels] + random.normal(size=(n_rows, n_columns)), labels


def problems(data):
    """The name, the loader, and the required and hoped-for ratios of each."""
    yield "Digits, 1,797 x 64", digits, 8, 25
    if data:
        yield "banking77, 3,080 x 384", partial(banking, data), 8, 25
    yield "Blobs, 20,000 x 50", blobs, 3, 10


def cases(data):
    for name, load, must, goal in problems(data):
        yield Case(name, PEER, partial(race, load), must, goal, is_slow=True)


def report(data):
    lines = [harness.table_header("Data", "Same class, map", "Same class, PCA", "Kept, map", "Kept, PCA")]
    for name, load, *_ in problems(data):
        X, labels = load()
        maps = neighbor_map(X), pca(X).scores
        shares = [same_class_share(each, labels) for each in maps] + [
            kept_neighbors(X, each) for each in maps
        ]
        lines.append(harness.table_row(name, *(f"{share:.3f}" for share in shares)))
    return "\n".join(lines)
