"""Cosine and correlation, in trees and silhouettes."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_samples as reference_silhouettes

from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.silhouette import measure_silhouettes, silhouette_samples
from clusterlab._methods.trees import linkage

each_metric = pytest.mark.parametrize("metric", ["cosine", "correlation"])
each_layout = pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])


def uneven_rows(n_rows, n_columns, n_clusters):
    """From nearly empty to full, so that sparse correlation centres some and not others."""
    random = np.random.default_rng(0)
    labels = np.arange(n_rows) % n_clusters
    X = random.normal(1, 1, (n_clusters, n_columns))[labels] + random.normal(size=(n_rows, n_columns))
    is_stored = random.random(X.shape) < random.random((n_rows, 1))
    is_stored[:, :3] = True
    return X * is_stored, labels


@each_metric
@each_layout
@pytest.mark.parametrize("shape", [(5, 3, 4), (131, 9, 2), (203, 60, 70), (1501, 12, 900)])
def test_silhouettes_equal_scikit_learns(metric, layout, shape):
    X, labels = uneven_rows(*shape)
    data = layout(X.copy())
    found = silhouette_samples(data, labels, metric=metric)
    assert_allclose(found, reference_silhouettes(X, labels, metric=metric), atol=1e-10)
    assert_array_equal(sparse.csr_array(data).toarray(), X)


@each_metric
@each_layout
def test_noise_is_left_out_and_no_sample_is_needed(metric, layout):
    X, labels = uneven_rows(600, 9, 4)
    labels, kept = 2 * labels - 1, labels > 0
    found = measure_silhouettes(as_matrix(layout(X)), labels, metric=DISTANCES[metric], sample_size=64)
    assert_allclose(
        found.values[kept], reference_silhouettes(X[kept], labels[kept], metric=metric), atol=1e-10
    )
    assert np.isnan(found.values[~kept]).all()
    assert found.error is None
    to_runner_up = squareform(pdist(X, metric)) * (labels == found.runner_up[:, None])
    assert_allclose(found.nearest[kept], to_runner_up[kept].sum(axis=1) / 150)


@each_metric
@each_layout
def test_rows_of_one_direction_have_silhouettes_of_zero(metric, layout):
    X = np.outer(np.random.default_rng(0).uniform(1, 9, 3000), [0.1, 0, 0, 0, 0.7, 0.3, 0])
    assert_array_equal(silhouette_samples(layout(X), np.arange(3000) % 3, metric=metric), 0)
    X[::3] = [0, 5, 1, 0, 0, 0, 2]
    assert_array_equal(silhouette_samples(layout(X), np.arange(3000) % 3, metric=metric), [1, 0, 0] * 1000)


@each_layout
def test_tiny_angles_keep_their_digits(layout):
    """At such angles the cosine distance is half the squared angle, and 1 - cos would be 0."""
    labels = np.arange(2000) % 3
    angles = (labels + np.random.default_rng(0).normal(size=2000))[:, None]
    X = np.hstack([np.ones_like(angles), angles * 1e-9]) @ [[0.6, 0.8], [-0.8, 0.6]]
    expected = reference_silhouettes(angles, labels, metric="sqeuclidean")
    assert_allclose(silhouette_samples(layout(X), labels, metric="cosine"), expected, atol=1e-5)


@each_layout
def test_correlation_ignores_each_rows_offset_and_scale(layout):
    X, labels = uneven_rows(90, 30, 3)
    X = (X * 1024).round()
    moved = X.copy()
    moved[::3] += 1.7e12
    moved[1::3] *= 1e-200
    found = silhouette_samples(layout(moved), labels, metric="correlation")
    assert_allclose(found, reference_silhouettes(X, labels, metric="correlation"), atol=1e-10)
    tree = linkage(layout(moved), "average", metric="correlation")
    assert_allclose(tree, hierarchy.linkage(X, "average", "correlation"), rtol=1e-9)


@each_layout
@pytest.mark.parametrize("row", [[0, 0, 0], [-7, -7, -7], [0.3, 0.1 + 0.2, 0.3]])
@pytest.mark.parametrize(
    "function", [partial(linkage, method="average"), partial(silhouette_samples, labels=[0, 0, 1, 1])]
)
def test_correlation_names_a_constant_row(layout, row, function):
    with pytest.raises(ValueError, match=r"row 2 is constant \(as are 1 more\)"):
        function(layout(np.array([[1, 2, 4], [5, 5, 0], row, row])), metric="correlation")


def test_sparse_correlation_stays_sparse():
    X = sparse.random_array((200, 50_000), density=0.001, format="csr", random_state=0)

    def run():
        linkage(X, "average", metric="correlation")
        return silhouette_samples(X, np.arange(200) // 2, metric="correlation")

    run()
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * 50_000 * 8 / 10
