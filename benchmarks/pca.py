"""PCA, two components with their scores."""

from functools import partial

import numpy as np
from sklearn.decomposition import PCA

from benchmarks import harness
from benchmarks.harness import Case, Race
from clusterlab._methods.pca import pca

PEER = "scikit-learn"


def check(ours, theirs):
    """Scores agree, but for sign, to a small part of their range."""
    aligned = theirs * np.sign((ours.scores * theirs).sum(axis=0))
    np.testing.assert_allclose(ours.scores, aligned, rtol=0, atol=1e-5 * abs(theirs).max())


def race(X, solver="auto", **arithmetic):
    peer = PCA(2, svd_solver=solver, random_state=0)
    return Race(partial(pca, X), partial(peer.fit_transform, X), check, **arithmetic)


def tall(n_rows=1_000_000, n_columns=16):
    per_row = n_columns * (n_columns + 1) / 2 + 2 * n_columns
    return race(harness.blobs(n_rows, n_columns, 32)[0], multiply_adds=n_rows * per_row)


def wide():
    random = np.random.default_rng(0)
    return race(
        random.normal(size=(200, 50_000)) + random.normal(size=(200, 2)) @ random.normal(size=(2, 50_000))
    )


def cases(data):
    yield Case("1,000,000 x 16", PEER, tall, must=3, goal=7)
    yield Case("Sparse 1,781 x 9,409", PEER, lambda: race(harness.documents()[0]), must=1.5, goal=3)
    yield Case("Sparse 1,781 x 100,000", PEER, lambda: race(harness.documents(n_columns=100_000)[0]), must=1)
    yield Case("200 x 50,000", PEER, wide, must=1)
    for name, make in harness.AWKWARD.items():
        yield Case(name.capitalize(), PEER, lambda make=make: race(make(20_000)), must=1)
