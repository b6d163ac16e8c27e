"""The density model: its choices, its sample and its noise."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn.datasets import load_digits, load_iris
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._methods.density import fit_density, model, needed_neighbors, needs_embedding
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.neighbor_map import fit_neighbor_map
from clusterlab._methods.neighbors import find_neighbors


def groups(n_rows, n_columns=2):
    random = np.random.default_rng(0)
    truth = random.integers(3, size=n_rows)
    centers = np.pad([[9.0, 0], [0, 9], [-7, -7]], [(0, 0), (0, n_columns - 2)])
    return centers[truth] + random.normal(size=(n_rows, n_columns)), truth


def test_narrow_rows_get_plain_hdbscan_with_or_without_a_finished_search():
    X, truth = groups(1500)
    for neighbors in None, find_neighbors(X, needed_neighbors(len(X))), find_neighbors(X, 30):
        fitted = pickle.loads(pickle.dumps(fit_density(X, neighbors=neighbors)))
        assert (fitted.is_embedded, fitted.leaf_of_row) == (False, None)
        for size in 4, fitted.automatic_size:
            expected = cl.hdbscan(X, size, min_samples=fitted.min_samples)
            np.testing.assert_array_equal(fitted.cluster(size), (expected.labels, expected.probabilities))
    assert adjusted_rand_score(truth, fitted.cluster(fitted.automatic_size)[0]) > 0.98


def test_noise_goes_to_the_cluster_that_it_reaches_by_the_shortest_steps():
    X = np.random.default_rng(0).uniform(size=(800, 2))
    fitted = fit_density(X)
    (kept, probabilities), (given, unchanged) = fitted.cluster(10), fitted.cluster(10, noise="nearest")
    noise = np.flatnonzero(kept == -1)
    assert len(noise) > 50
    np.testing.assert_array_equal(np.delete(given, noise), np.delete(kept, noise))
    np.testing.assert_array_equal(unchanged, probabilities)
    steps = squareform(hierarchy.cophenet(fitted.tree))[noise]
    to_clusters = np.array([steps[:, kept == label].min(axis=1) for label in range(kept.max() + 1)])
    assert given.min() == 0
    np.testing.assert_array_equal(to_clusters[given[noise], np.arange(len(noise))], to_clusters.min(axis=0))
    assert (fitted.cluster(500, noise="nearest")[0] == -1).all()


def test_digits_are_found_on_their_map():
    X, truth = load_digits(return_X_y=True)
    X = np.ascontiguousarray(X)
    fitted = fit_density(X)
    assert fitted.is_embedded
    assert adjusted_rand_score(truth, fitted.cluster(fitted.automatic_size, "nearest")[0]) > 0.85
    np.testing.assert_array_equal(fit_density(X, embedding=fit_neighbor_map(X).points).tree, fitted.tree)


def test_what_stays_in_its_own_space():
    iris = load_iris().data
    assert not needs_embedding(iris)
    assert not needs_embedding(np.ones((20, 500)))
    assert not fit_density(cdist(iris, iris), metric=DISTANCES["precomputed"]).is_embedded
    np.testing.assert_array_equal(fit_density(iris, embedding=iris[:, :2]).tree, fit_density(iris).tree)


@pytest.mark.parametrize("kind", ["sieved", "manhattan", "sparse", "precomputed"])
def test_a_sample_labels_every_row(monkeypatch, kind):
    for limit in "MOST_LEAVES", "_MOST_SIEVED_ROWS", "_MOST_SCANNED_PAIRS", "_FEWEST_SAMPLED_ROWS":
        monkeypatch.setattr(model, limit, 700)
    X, truth = groups(2100)
    matrix = {"sparse": sparse.csr_array(X), "precomputed": cdist(X, X)}.get(kind, X)
    metric = kind if kind in ("manhattan", "precomputed") else "euclidean"
    fitted = fit_density(matrix, metric=DISTANCES[metric])
    assert len(fitted.tree) == 699
    np.testing.assert_array_equal(np.unique(fitted.leaf_of_row), np.arange(700))
    assert adjusted_rand_score(truth, fitted.cluster(fitted.automatic_size)[0]) > 0.98
    # Each group has about 700 rows, but only a third as many leaves.
    assert (fitted.cluster(550)[0].max(), fitted.cluster(1100)[0].max()) == (2, -1)
    assert fit_density(matrix, metric=DISTANCES[metric], exact=True).leaf_of_row is None


def test_a_wide_sample_is_the_one_that_the_map_laid_out(monkeypatch):
    monkeypatch.setattr(model, "MOST_LEAVES", 400)
    X, truth = groups(1200, 12)
    layout, fitted = fit_neighbor_map(X, sample_size=400), fit_density(X)
    nearest = cdist(layout.points, layout.points[layout.sample]).argmin(axis=1)
    np.testing.assert_array_equal(fitted.leaf_of_row, nearest)
    np.testing.assert_array_equal(fit_density(X, embedding=layout.points).tree, fitted.tree)
    assert adjusted_rand_score(truth, fitted.cluster(200, "nearest")[0]) > 0.98


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (3, 20), (60, 20), (900, 2)])
def test_equal_rows_and_tiny_tables_have_no_clusters(shape):
    fitted = fit_density(np.ones(shape))
    assert fitted.cluster(fitted.automatic_size, "nearest")[0].tolist() == [-1] * shape[0]


def test_refusals_name_the_cause():
    X, _ = groups(100, 10)
    with pytest.raises(ValueError, match="embedding must have 100 rows"):
        fit_density(X, embedding=X[:50, :2])
    with pytest.raises(ValueError, match="those of 50 rows, not 100"):
        fit_density(X[:, :2], neighbors=find_neighbors(X[:50], 9))
    with pytest.raises(ValueError, match="noise must be one of 'keep', 'nearest'"):
        fit_density(X[:, :2]).cluster(5, noise="drop")
    X[7, 1] = np.nan
    for rows in X, X[:, :2]:
        with pytest.raises(ValueError, match=r"missing value \(NaN\) in row 7"):
            fit_density(rows)
