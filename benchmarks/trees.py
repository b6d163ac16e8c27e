"""Linkage"""

from functools import partial

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from benchmarks import harness
from clusterlab._methods.trees import cut_by_count, linkage

SHAPES = [(20_000, 2), (10_000, 16)]
# fastcluster's quickest entry point for each method, then "must" and "goal" at each shape.
TARGETS = {
    "ward": ("linkage_vector", (20, 50), (7, 15)),
    "average": ("linkage", (25, 70), (4.5, 10)),
    "complete": ("linkage", (25, 60), (6, 12)),
    "centroid": ("linkage_vector", (6, 12), (5, 10)),
    "single": ("linkage_vector", (6, 100), (6, 12)),
}
AWKWARD_ROWS = 4000


def same_merges(ours, theirs):
    np.testing.assert_array_equal(ours[:, [0, 1, 3]], theirs[:, [0, 1, 3]])
    same_heights(ours, theirs)


def same_heights(ours, theirs):
    """For data with ties, where equally right trees differ in their order of merges."""
    np.testing.assert_allclose(ours[:, 2], theirs[:, 2], rtol=1e-9, atol=1e-12)


def against_fastcluster(method, function, shape):
    import fastcluster

    X, _ = harness.blobs(*shape, 16)
    peer = getattr(fastcluster, function)
    pairs = len(X) * (len(X) - 1) / 2
    # Only average linkage has to measure every pair. The others can pass the limit by skipping most.
    arithmetic = {"multiply_adds": pairs * X.shape[1], "roots": pairs} if method == "average" else {}
    return harness.Race(lambda: linkage(X, method), lambda: peer(X, method), same_merges, **arithmetic)


def on_many_magnitudes():
    import fastcluster

    X = np.repeat(1.02 ** np.arange(10_000)[:, None], 2, axis=1)
    return harness.Race(lambda: linkage(X), lambda: fastcluster.linkage_vector(X, "ward"), same_heights)


def against_spanning_tree():
    import quitefastmst

    def same_edges(ours, theirs):
        np.testing.assert_allclose(ours[:, 2], np.sort(theirs[0]), rtol=1e-9)

    X, _ = harness.blobs(*SHAPES[0], 16)
    return harness.Race(lambda: linkage(X, "single"), lambda: quitefastmst.mst_euclid(X), same_edges)


def against_scipy(method, make):
    X = make(AWKWARD_ROWS)
    return harness.Race(lambda: linkage(X, method), lambda: hierarchy.linkage(X, method), same_heights)


def under_metric(method, metric):
    X, _ = harness.blobs(5000, 16, 16)
    if metric == "precomputed":
        X = pdist(X)
    theirs = partial(hierarchy.linkage, X, method, metric.replace("precomputed", "euclidean"))
    return harness.Race(partial(linkage, X, method, metric=metric), theirs, same_merges)


def on_documents(method):
    from sklearn.metrics import pairwise_distances

    X, _ = harness.documents()

    def theirs():
        return hierarchy.linkage(pairwise_distances(X)[np.triu_indices(X.shape[0], 1)], method)

    return harness.Race(lambda: linkage(X, method), theirs, same_merges)


def against_bisecting(n_clusters=1000):
    from sklearn.cluster import BisectingKMeans

    X, _ = harness.blobs(20_000, 16, 16)

    def as_good(ours, theirs):
        cost = sum(
            X[ours == cluster].var(axis=0).sum() * size for cluster, size in enumerate(np.bincount(ours))
        )
        assert cost < 1.02 * theirs.inertia_

    return harness.Race(
        lambda: cut_by_count(linkage(X, "divisive"), n_clusters),
        lambda: BisectingKMeans(n_clusters, random_state=0).fit(X),
        as_good,
    )


def cases(data):
    for method, (function, *targets) in TARGETS.items():
        for shape, (must, goal) in zip(SHAPES, targets, strict=True):
            race = partial(against_fastcluster, method, function, shape)
            work = f"{method.title()} linkage, {shape[0]:,} x {shape[1]}"
            is_slow = function == "linkage" and shape == SHAPES[0]  # The peer fills 3 GB with distances.
            yield harness.Case(work, f"fastcluster `{function}`", race, must, goal, is_slow)
    yield harness.Case("Ward linkage, 10,000 powers of 1.02", "fastcluster", on_many_magnitudes, must=1)
    yield harness.Case(
        "Single linkage, 20,000 x 2", "quitefastmst, spanning tree only", against_spanning_tree, goal=1.5
    )
    yield harness.Case(
        "Divisive linkage, 20,000 x 16, whole tree", "scikit-learn, first 1,000 clusters", against_bisecting
    )
    for method in "single", "complete", "average":
        for metric in "cosine", "correlation", "precomputed":
            work = f"{method.title()} linkage, 5,000 x 16, {metric}"
            must = None if metric == "precomputed" else 1
            yield harness.Case(work, "SciPy", partial(under_metric, method, metric), must)
    for method in TARGETS:
        work = f"{method.title()} linkage"
        yield harness.Case(
            f"{work}, sparse 1,781 x 9,409",
            "SciPy on scikit-learn's distances",
            partial(on_documents, method),
        )
        for name, make in harness.AWKWARD.items():
            yield harness.Case(f"{work}, {name}", "SciPy", partial(against_scipy, method, make), must=1)
