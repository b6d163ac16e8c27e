import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import metrics

from clusterlab._kernels.progress import watching
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.silhouette import SAMPLE_SIZE, measure_silhouettes, silhouette_samples

LAYOUTS = [np.asarray, sparse.csr_array]
SIX, HALVES = np.array([[0.0], [1], [2], [10], [11], [12]]), [0, 0, 0, 1, 1, 1]


def blobs(n_rows, n_columns, n_clusters, spread=2.0, seed=0):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(n_rows) % n_clusters)
    centers = random.normal(scale=spread, size=(n_clusters, n_columns))
    return centers[labels] + random.normal(size=(n_rows, n_columns)), labels


def brute_force(X, labels, metric="euclidean"):
    """Silhouettes, and each row's mean distance to each cluster's other rows."""
    members = labels[:, None] == np.arange(labels.max() + 1)
    counts = members.sum(axis=0) - members
    means = cdist(X, X, metric.replace("manhattan", "cityblock")) @ members / np.maximum(counts, 1)
    a, b = means[members], np.where(members, np.inf, means).min(axis=1)
    return np.where(counts[members] > 0, (b - a) / np.maximum(a, b), 0), means


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("shape", [(5, 2, 4), (131, 3, 2), (200, 17, 70), (700, 5, 3)])
def test_every_part_equals_brute_force(layout, metric, shape):
    X, labels = blobs(*shape)
    found = measure_silhouettes(as_matrix(layout(X)), labels, metric=DISTANCES[metric])
    values, means = brute_force(X, labels, metric)
    rows = np.arange(len(X))
    assert_allclose(found.values, values, atol=2e-6)
    assert_allclose(found.within, means[rows, labels], rtol=2e-6, atol=1e-12)
    assert_allclose(found.nearest, means[rows, found.runner_up], rtol=2e-6)
    assert (found.runner_up != labels).all()
    assert (found.mean, found.error) == (pytest.approx(values.mean(), abs=1e-6), None)


@pytest.mark.parametrize(("layout", "shape"), [(np.asarray, (7001, 3, 2)), (sparse.csr_array, (2501, 3, 2))])
def test_clusters_that_span_many_strips_equal_scikit_learn(layout, shape):
    X, labels = blobs(*shape)
    assert_allclose(silhouette_samples(layout(X), labels), metrics.silhouette_samples(X, labels), atol=2e-6)


def with_outlier(size):
    X, labels = blobs(600, 4, 5)
    X[7] = size
    return X, labels


def tight_pairs_far_apart():
    X, labels = blobs(600, 4, 6)
    return X * 1e-3 + 1e7 * (labels // 2)[:, None], labels


def tight_inside_wide():
    X, labels = blobs(600, 2, 3)
    return np.where(labels[:, None] == 1, X * 1e6, X + 1e6), labels


def heavy_duplicates():
    X, labels = blobs(9, 6, 3)
    return np.repeat(X, 150, axis=0), np.repeat(labels, 150)


HARD = {
    "offset": lambda: (blobs(600, 4, 5)[0] + 1.7e9, blobs(600, 4, 5)[1]),
    "huge outlier": lambda: with_outlier(1e12),
    "outlier beyond float32": lambda: with_outlier(1e100),
    "tight pairs far apart": tight_pairs_far_apart,
    "tight inside wide": tight_inside_wide,
    "heavy duplicates": heavy_duplicates,
    "tiny": lambda: (blobs(99, 4, 5)[0] * 1e-130, blobs(99, 4, 5)[1]),
    "vast": lambda: (blobs(99, 4, 5)[0] * 1e130, blobs(99, 4, 5)[1]),
    "1,000 columns": lambda: blobs(60, 1000, 3),
    "5,000 columns": lambda: blobs(60, 5000, 3),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", HARD)
def test_hard_inputs_equal_brute_force(layout, name):
    X, labels = HARD[name]()
    assert_allclose(silhouette_samples(layout(X), labels), brute_force(X, labels)[0], atol=3e-6)


@pytest.mark.parametrize("n_columns", [65, 768, 1024, 4096])
def test_identical_columns_round_alike_yet_stay_within_the_promise(n_columns):
    for seed in range(20):
        values = np.random.default_rng(seed).normal(size=(6, 1))
        labels = np.arange(6) % 2
        found = silhouette_samples(np.repeat(values, n_columns, axis=1), labels)
        assert_allclose(found, brute_force(values, labels)[0], atol=3e-6)


def test_an_outlier_does_not_blur_its_clusters_runners_up():
    X, labels = with_outlier(1e12)
    means = brute_force(X, labels)[1]
    means[np.arange(len(X)), labels] = np.inf
    assert_allclose(measure_silhouettes(X, labels).nearest, means.min(axis=1), rtol=1e-5)


@pytest.mark.parametrize(
    "X",
    [
        SIX + 1.7e9,
        sparse.csr_array(SIX + 1.7e9),
        (SIX + 1e5).astype(np.float32),
        SIX.astype(np.uint8),
        SIX.astype(">f8"),
        SIX.ravel().tolist(),
        np.repeat(SIX, 2, axis=0)[::2],
        np.broadcast_to(SIX, SIX.shape),
        np.asfortranarray(np.hstack([SIX, SIX])),
        sparse.csc_matrix(SIX),
        sparse.coo_array(SIX),
        sparse.csr_array((SIX.ravel(), np.zeros(6, np.int64), np.arange(7, dtype=np.int64))),
    ],
)
def test_six_points_in_every_layout(X):
    expected = [19 / 22, 9 / 10, 5 / 6, 5 / 6, 9 / 10, 19 / 22]
    assert_allclose(silhouette_samples(X, HALVES), expected, atol=1e-6)


def test_a_singleton_has_zero():
    assert_allclose(silhouette_samples([0, 2, 10], [0, 0, 1]), [0.8, 0.75, 0], atol=1e-6)
    assert_array_equal(silhouette_samples([0, 1, 5, 12], range(4)), 0)


def test_one_cluster_is_undefined():
    found = measure_silhouettes(SIX, np.zeros(6, int))
    assert np.isnan([*found.values, found.mean]).all()
    assert_array_equal(found.runner_up, -1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_identical_rows_have_zero(layout):
    assert_array_equal(silhouette_samples(layout(np.zeros((6, 2))), HALVES), 0)


def test_the_space_decides_the_sign():
    X, labels = np.array([(0, 0), (0, 40), (3, 0), (3, 40)]), [0, 0, 1, 1]
    assert silhouette_samples(X, labels).mean() == pytest.approx(-0.4611, abs=1e-4)
    assert silhouette_samples(X / X.std(axis=0), labels).mean() == pytest.approx(0.1716, abs=1e-4)


@pytest.mark.parametrize("names", [(2, 7), (-1, 0), ("oak", "yew"), (1, "1"), ((0, 1), (1, 0)), (0.5, 2.5)])
@pytest.mark.parametrize("container", [list, pd.Series])
def test_any_labels_will_do(names, container):
    X, labels = [0, 2, 4, 20, 26], np.array([0, 0, 0, 1, 1])
    named = container([names[label] for label in labels])
    assert_array_equal(silhouette_samples(X, named), silhouette_samples(X, labels))


def test_noise_is_left_out_and_labels_may_skip():
    X = np.vstack([SIX, [[5.0]]])
    found = measure_silhouettes(X, np.array([4, 4, 4, 1, 1, 1, -1]))
    assert_allclose(found.values, [*silhouette_samples(SIX, HALVES), np.nan], atol=1e-6)
    assert found.runner_up.tolist() == [1, 1, 1, 4, 4, 4, -1]
    assert found.mean == pytest.approx(found.values[:6].mean())


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ([0, 1], ValueError, "2 labels for 3 rows"),
        ([0, None, 1], ValueError, "row 1 is missing"),
        (np.array([0, 1, np.nan]), ValueError, "row 2 is missing"),
        (pd.array([0, 1, None]), ValueError, "row 2 is missing"),
        ([[0], [1], [1]], TypeError, "hashable"),
        (np.zeros((3, 2)), TypeError, "flat sequence"),
        (3, TypeError, "flat sequence"),
    ],
)
def test_bad_labels_are_refused(labels, error, message):
    with pytest.raises(error, match=message):
        silhouette_samples([0, 1, 2], labels)


@pytest.mark.parametrize("shape", [(2, 3), (2, 40), (16, 8)])
def test_estimates_are_close_and_their_error_is_honest(shape):
    X, labels = blobs(12_000, *shape)
    exact = measure_silhouettes(X, labels)
    found = [measure_silhouettes(X, labels, sample_size=SAMPLE_SIZE, random_state=seed) for seed in range(12)]
    misses = np.array([estimate.mean - exact.mean for estimate in found])
    assert abs(misses).max() < 0.01
    assert 0.3 < np.sqrt(np.mean((misses / [estimate.error for estimate in found]) ** 2)) < 2
    assert abs(found[0].values - exact.values).mean() < 0.06


@pytest.mark.parametrize(("layout", "metric"), [(sparse.csr_array, "euclidean"), (np.asarray, "manhattan")])
def test_estimates_cover_other_metrics_noise_and_tiny_clusters(layout, metric):
    X, labels = blobs(3000, 6, 3)
    labels[:5] = -1, -1, 3, 4, 4
    exact = measure_silhouettes(X, labels, metric=DISTANCES[metric])
    found = measure_silhouettes(as_matrix(layout(X)), labels, metric=DISTANCES[metric], sample_size=600)
    assert found.error > 0
    assert found.mean == pytest.approx(exact.mean, abs=0.01)
    assert_allclose(found.values[:5], exact.values[:5], atol=1e-6)


def test_an_estimate_feels_an_outlier_that_its_sample_missed():
    X, labels = blobs(12_000, 4, 4, spread=5)
    X[7] = 1e9
    found = measure_silhouettes(X, labels, sample_size=SAMPLE_SIZE)
    assert found.mean == pytest.approx(measure_silhouettes(X, labels).mean, abs=0.01)


def test_a_sample_as_large_as_the_data_is_exact():
    assert measure_silhouettes(*blobs(300, 2, 3), sample_size=SAMPLE_SIZE).error is None


def test_progress_only_rises():
    fractions = []
    with watching(fractions.append):
        measure_silhouettes(*blobs(2000, 2, 100))
    known = [fraction for fraction in fractions if fraction is not None]
    assert known == sorted(known)
    assert known[0] == 0
    assert 0.9 < known[-1] <= 1
