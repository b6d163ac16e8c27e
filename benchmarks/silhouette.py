"""Silhouettes."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn import metrics

from benchmarks import harness
from benchmarks.harness import Case, Race
from clusterlab._methods.silhouette import SAMPLE_SIZE, measure_silhouettes, silhouette_samples

PEER = "scikit-learn"
BESIDE_EUCLIDEAN = {
    "20,000 x 16": partial(harness.blobs, 20_000, 16, 16),
    "10,000 x 128": partial(harness.blobs, 10_000, 128, 16),
    "5,000 x 128, k 250": partial(harness.blobs, 5000, 128, 250),
    "Sparse 1,781 x 9,409": harness.documents,
}


def race(X, labels, metric="euclidean", tolerance=1e-5, **arithmetic):
    return Race(
        partial(silhouette_samples, X, labels, metric=metric),
        partial(metrics.silhouette_samples, X, labels, metric=metric),
        partial(np.testing.assert_allclose, rtol=0, atol=tolerance),
        **arithmetic,
    )


def on_blobs(n_rows, n_columns):
    pairs = n_rows * (n_rows - 1) / 2
    X, labels = harness.blobs(n_rows, n_columns, 16)
    return race(X, labels, multiply_adds=pairs * n_columns, roots=pairs, dtype=np.float32)


def on_awkward(make):
    X = make(5000)
    ranks = np.unique(X[:, 0], return_inverse=True)[1]
    return race(X, ranks * 8 // (ranks.max() + 1))


def beside_euclidean(make, metric):
    """The two sides give different silhouettes, so ours is checked against scikit-learn's."""
    X, labels = make()

    def check(ours, _):
        dense = X.toarray() if sparse.issparse(X) else X
        centered = dense - dense.mean(axis=1, keepdims=True) if metric == "correlation" else dense
        expected = metrics.silhouette_samples(centered, labels, metric="cosine")
        np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-8)

    euclidean = partial(silhouette_samples, X, labels)
    return Race(partial(euclidean, metric=metric), euclidean, check)


def cases(data):
    for n_rows, n_columns, must, goal in (20_000, 2, 24, 120), (20_000, 16, 11, 60), (10_000, 128, 3.3, 18):
        yield Case(f"{n_rows:,} x {n_columns}", PEER, partial(on_blobs, n_rows, n_columns), must, goal)
    yield Case("Sparse 1,781 x 9,409", PEER, lambda: race(*harness.documents()), must=3, goal=6)
    for name, make in harness.AWKWARD.items():
        yield Case(name.capitalize(), PEER, partial(on_awkward, make), must=1)
    for metric in "manhattan", "chebyshev", "cosine", "correlation":
        yield Case(
            f"5,000 x 16, {metric}", PEER, lambda m=metric: race(*harness.blobs(5000, 16, 16), m), must=1
        )
    for name, make in BESIDE_EUCLIDEAN.items():
        for metric in "cosine", "correlation":
            prepare = partial(beside_euclidean, make, metric)
            # At most 1.3 times the Euclidean time.
            yield Case(f"{name}, {metric}", "Our Euclidean silhouettes", prepare, must=0.77)


def report(data):
    """Estimates from a sample, beside the exact mean where that is within reach."""
    lines = [harness.table_header("Estimate", "ms", "Mean", "Standard error", "Exact mean")]
    for n_rows, n_columns in (50_000, 2), (50_000, 16), (1_000_000, 16):
        X, labels = harness.blobs(n_rows, n_columns, 16)
        estimate = partial(measure_silhouettes, X, labels, sample_size=SAMPLE_SIZE)
        found, seconds = estimate(), min(harness.seconds(estimate) for _ in range(3))
        exact = f"{silhouette_samples(X, labels).mean():.4f}" if n_rows <= 50_000 else ""
        figures = f"{seconds * 1e3:,.0f}", f"{found.mean:.4f}", f"{found.error:.4f}", exact
        lines.append(harness.table_row(f"{n_rows:,} x {n_columns}", *figures))
    return "\n".join(lines)
