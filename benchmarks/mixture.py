"""Gaussian mixtures, 20 EM steps from the same start."""

import warnings
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from benchmarks import harness
from benchmarks.harness import Case, Race
from clusterlab._methods.mixture import mixture

PEER = "scikit-learn"
STEPS = 20


def race(X, n_clusters, covariance="full", same_result=True):
    """For the same result, the peer is handed the components that our side works out from the centres."""
    centers = X[np.sort(np.unique(X, axis=0, return_index=True)[1])[:n_clusters]]
    ours = partial(mixture, X, n_clusters, covariance=covariance, init=centers, tol=0)
    start = ours(max_iter=1).trace[0]
    is_correlated = covariance in ("full", "tied")
    precisions = None
    if same_result:
        precisions = np.linalg.inv(start.covariances) if is_correlated else 1 / start.covariances
    peer = GaussianMixture(
        n_clusters,
        covariance_type=covariance,
        tol=0,
        max_iter=STEPS,
        init_params="random_from_data",
        weights_init=start.weights,
        means_init=start.centers,
        precisions_init=precisions,
        random_state=0,
    )

    def theirs():
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return peer.fit(X)

    def check(our_result, their_result):
        if same_result:
            assert our_result.n_iter == their_result.n_iter_ == STEPS
            np.testing.assert_allclose(our_result.log_likelihood, their_result.score(X), rtol=1e-5)

    n_rows, n_columns = X.shape
    per_component = n_columns * (n_columns + 1 if is_correlated else 2)
    multiply_adds = STEPS * n_rows * n_clusters * per_component if same_result else 0
    return Race(partial(ours, max_iter=STEPS), theirs, check, multiply_adds)


def on_blobs(n_rows, n_columns, n_clusters, covariance="full"):
    return race(harness.blobs(n_rows, n_columns, n_clusters)[0], n_clusters, covariance)


def cases(data):
    yield Case("Full, 100,000 x 2, k 8", PEER, partial(on_blobs, 100_000, 2, 8), must=40, goal=80)
    yield Case("Full, 50,000 x 16, k 16", PEER, partial(on_blobs, 50_000, 16, 16), must=22, goal=35)
    for covariance in "tied", "diag", "spherical":
        work = f"{covariance.capitalize()}, 50,000 x 16, k 16"
        yield Case(work, PEER, partial(on_blobs, 50_000, 16, 16, covariance), must=1)
    # Components collapse on these, and the peer's ridge and our floor then give different likelihoods.
    for name, make in harness.AWKWARD.items():
        if name == "one huge outlier":  # The peer raises an error on it.
            continue
        yield Case(name.capitalize(), PEER, lambda make=make: race(make(5000), 8, same_result=False), must=1)
