"""The explorer's results, without a browser."""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples

import clusterlab as cl
from benchmarks import harness
from benchmarks.harness import Case, Race
from clusterlab._widgets.explorer.widget import scene_panels

K = 8


def with_panels(X, k, *panels):
    """No plot waits for the line on trust, so that is left closed."""
    token = scene_panels.set(("scatter", "silhouette", "dendrogram", "sweep", *panels))
    w = cl.ClusterExplorer(X, k)
    scene_panels.reset(token)
    return w


def all_plots(X, k=K):
    w = with_panels(X, k)
    mean = w.wait()._silhouettes["mean"]
    w.close()
    return mean


def million_rows():
    X, _ = harness.blobs(1_000_000, 16, K)
    some = X[:40_000]

    def check(ours, theirs):
        assert abs(ours - theirs.mean()) < 0.01

    return Race(partial(all_plots, X), partial(silhouette_samples, some, cl.kmeans(some, K).labels), check)


def with_tabs(X, *tabs):
    w = with_panels(X, K, *tabs)
    heatmap = w.wait()._heatmap
    w.close()
    return heatmap


def million_rows_explained():
    X, _ = harness.blobs(1_000_000, 16, K)

    def check(ours, _):
        assert len(ours["columns"]) == X.shape[1]

    return Race(partial(with_tabs, X, "clusters", "heatmap"), partial(all_plots, X), check)


def embeddings():
    X, _ = harness.blobs(20_000, 384, 40)
    X /= np.linalg.norm(X, axis=1, keepdims=True)

    def check(ours, theirs):
        assert ours > cl.silhouette_samples(X, theirs.labels_).mean() - 0.005

    return Race(partial(all_plots, X, 40), partial(KMeans(40, random_state=0).fit, X), check)


def cases(data):
    yield Case("All four plots, 2e4 x 384, k 40", "scikit-learn, one k-means fit", embeddings, 1 / 5, 1 / 2)
    slow = partial(Case, is_slow=True)
    yield slow("With cards and heatmap, 1e6 x 16", "the four plots alone", million_rows_explained, 1 / 1.2)
    yield slow("All four plots, 1e6 x 16 (128 MB)", "scikit-learn, silhouettes of 4e4 rows", million_rows, 1)
