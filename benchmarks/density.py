"""HDBSCAN and the neighbour search"""

from functools import partial

import numpy as np

from benchmarks import harness
from clusterlab import hdbscan
from clusterlab._methods.neighbors import find_neighbors

MIN_SAMPLES = 10
# "Must" and "goal" at each shape.
FAST_HDBSCAN_TARGETS = {(20_000, 2): (3, 12), (200_000, 2): (4, 8), (10_000, 16): (4, 25)}
WIDE_SHAPE = 5000, 128
AWKWARD_ROWS = 4000


def against_fast_hdbscan(shape):
    from fast_hdbscan import fast_hdbscan

    def same_heights(ours, theirs):  # It works in float32.
        np.testing.assert_allclose(ours.linkage_matrix[:, 2], theirs[2][:, 2], rtol=1e-3, atol=1e-5)

    X, _ = harness.blobs(*shape, 16)
    # Its min_samples leaves out the row itself.
    theirs = partial(fast_hdbscan, X, min_samples=MIN_SAMPLES - 1, min_cluster_size=10, return_trees=True)
    return harness.Race(partial(hdbscan, X, 10, min_samples=MIN_SAMPLES), theirs, same_heights)


def against_scikit_learn(make):
    from sklearn.cluster import HDBSCAN

    def same_heights(ours, theirs):
        np.testing.assert_allclose(
            ours.linkage_matrix[:, 2], theirs._single_linkage_tree_["value"], rtol=1e-9
        )

    X = make()
    return harness.Race(
        partial(hdbscan, X, MIN_SAMPLES), lambda: HDBSCAN(MIN_SAMPLES, copy=True).fit(X), same_heights
    )


def against_spanning_tree(shape):
    import quitefastmst

    def same_heights(ours, theirs):  # It nudges the weights to break their ties.
        np.testing.assert_allclose(ours.linkage_matrix[:, 2], np.sort(theirs[0]), rtol=1e-5)

    X, _ = harness.blobs(*shape, 16)
    theirs = partial(quitefastmst.mst_euclid, X, M=MIN_SAMPLES - 1)
    return harness.Race(partial(hdbscan, X, MIN_SAMPLES), theirs, same_heights)


def against_nearest_neighbors(shape, k=15):
    from sklearn.neighbors import NearestNeighbors

    def same_distances(ours, theirs):
        np.testing.assert_allclose(ours.distances, theirs[0], rtol=1e-9)

    X = np.random.default_rng(0).normal(size=shape)
    return harness.Race(
        partial(find_neighbors, X, k),
        lambda: NearestNeighbors(n_neighbors=k).fit(X).kneighbors(),
        same_distances,
    )


def cases(data):
    def titled(work, shape):
        return f"{work}, {shape[0]:,} x {shape[1]}"

    for shape, targets in FAST_HDBSCAN_TARGETS.items():
        yield harness.Case(
            titled("HDBSCAN", shape), "fast_hdbscan", partial(against_fast_hdbscan, shape), *targets
        )
    wide = partial(against_scikit_learn, lambda: harness.blobs(*WIDE_SHAPE, 16)[0])
    yield harness.Case(titled("HDBSCAN", WIDE_SHAPE), "scikit-learn", wide, must=10, goal=25)
    for shape in *FAST_HDBSCAN_TARGETS, WIDE_SHAPE:
        race = partial(against_spanning_tree, shape)
        yield harness.Case(titled("HDBSCAN", shape), "quitefastmst, spanning tree only", race, goal=1)
    for name, make in harness.AWKWARD.items():
        race = partial(against_scikit_learn, partial(make, AWKWARD_ROWS))
        yield harness.Case(f"HDBSCAN, {name}", "scikit-learn", race, must=1)
    for shape in (200_000, 2), (20_000, 384):
        yield harness.Case(
            titled("15 nearest neighbours", shape), "scikit-learn", partial(against_nearest_neighbors, shape)
        )
