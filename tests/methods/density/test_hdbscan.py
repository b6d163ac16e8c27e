"""HDBSCAN against its definition, and against scikit-learn."""

import dataclasses
import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._kernels import pool
from clusterlab._kernels.progress import watching
from clusterlab._methods.density import reachability_tree, select_clusters
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.neighbors import find_neighbors

SIX = np.array([0.0, 1, 2, 10, 11, 12])[:, None]
HALVES = [0, 0, 0, 1, 1, 1]


def blobs(n_rows, n_columns, spread=4.0, seed=0):
    random = np.random.default_rng(seed)
    centers = random.normal(scale=spread, size=(6, n_columns))
    return centers[random.integers(6, size=n_rows)] + random.normal(size=(n_rows, n_columns))


def assert_defined_tree(tree, X, min_samples, metric="euclidean"):
    """The height at which each pair of rows meets does not depend on how ties are broken."""
    distances = squareform(pdist(X, metric.replace("manhattan", "cityblock")))
    cores = np.sort(distances)[:, min_samples - 1]
    reach = squareform(np.maximum(distances, np.maximum.outer(cores, cores)), checks=False)
    expected = hierarchy.cophenet(hierarchy.linkage(reach, "single"))
    np.testing.assert_allclose(hierarchy.cophenet(tree), expected, rtol=1e-8)


def assert_same_clusters(labels, expected):
    np.testing.assert_array_equal(labels == -1, expected == -1)
    assert adjusted_rand_score(labels, expected) == 1


ROWS = {
    "few": lambda: blobs(90, 2),
    "plane": lambda: blobs(1500, 2),
    "line": lambda: blobs(700, 1),
    "apart": lambda: blobs(900, 16),
    "wide": lambda: blobs(650, 100, spread=0.3),
    "grid": lambda: np.indices((27, 29)).reshape(2, -1).T * 1.0,
    "copies": lambda: blobs(1000, 2).round(),
    "all equal": lambda: np.ones((700, 3)),
    "offset": lambda: blobs(700, 2) + 1.7e9,
    "outliers": lambda: blobs(700, 3) * np.r_[1e9, 1e40, 1e41, np.ones(697)][:, None],
    "tight distant groups": lambda: blobs(700, 2) * 1e-9 + np.arange(700)[:, None] % 3,
    "chain": lambda: np.arange(800.0).cumsum()[:, None],
}


@pytest.mark.parametrize("min_samples", [1, 3, 10, 40])
@pytest.mark.parametrize("name", ROWS)
def test_the_tree_is_as_defined(name, min_samples):
    X = ROWS[name]()
    assert_defined_tree(cl.hdbscan(X, min_samples=min_samples).linkage_matrix, X, min_samples)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine", "correlation"])
def test_every_metric_with_or_without_a_finished_search(metric, layout):
    X = blobs(700, 6)
    tree = cl.hdbscan(layout(X), 8, metric=metric).linkage_matrix
    assert_defined_tree(tree, X, 8, metric)
    for k in 2, 15:
        neighbors = find_neighbors(layout(X), k, metric=DISTANCES[metric])
        np.testing.assert_array_equal(reachability_tree(layout(X), 8, DISTANCES[metric], neighbors), tree)


def test_a_finished_search_among_copies_changes_nothing():
    X = ROWS["copies"]()
    tree = reachability_tree(X, 5, DISTANCES["euclidean"], find_neighbors(X, 15))
    np.testing.assert_array_equal(tree, reachability_tree(X, 5, DISTANCES["euclidean"]))


@pytest.mark.parametrize("form", [np.asarray, squareform])
def test_precomputed(form):
    X = blobs(300, 3)
    distances = form(pdist(X))
    assert_defined_tree(cl.hdbscan(distances, 6, metric="precomputed").linkage_matrix, X, 6)
    np.testing.assert_array_equal(distances, form(pdist(X)))


@pytest.mark.parametrize("size", [2, 5, 30, 400])
@pytest.mark.parametrize("name", ["few", "plane", "apart", "copies"])
def test_selection_from_scikit_learns_tree_is_scikit_learns(name, size):
    theirs = HDBSCAN(size, min_samples=5, copy=True).fit(ROWS[name]())
    labels, probabilities = select_clusters(np.array(theirs._single_linkage_tree_.tolist()), size)
    assert_same_clusters(labels, theirs.labels_)
    np.testing.assert_allclose(probabilities, theirs.probabilities_)


@pytest.mark.parametrize("min_samples", [1, 2])
def test_without_ties_everything_is_scikit_learns(min_samples):
    X = blobs(1200, 3)
    ours, theirs = cl.hdbscan(X, 9, min_samples=min_samples), HDBSCAN(9, min_samples, copy=True).fit(X)
    assert_same_clusters(ours.labels, theirs.labels_)
    np.testing.assert_allclose(ours.probabilities, theirs.probabilities_)


def test_ties_move_few_rows():
    X = blobs(2000, 2)
    assert adjusted_rand_score(cl.hdbscan(X, 25).labels, HDBSCAN(25, copy=True).fit_predict(X)) > 0.99


def test_many_levels_of_boxes():
    X = blobs(20_000, 2, spread=30)
    heights = cl.hdbscan(X, min_samples=1).linkage_matrix[:, 2]
    np.testing.assert_allclose(heights, cl.linkage(X, "single")[:, 2], rtol=1e-12)


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def wide_indices(X):
    matrix = sparse.csr_array(X)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


LAYOUTS = {
    "offset": lambda X: X + 1.7e9,
    "sparse offset": lambda X: sparse.csr_array(X + 1.7e9),
    "float32 offset": lambda X: (X + 1e5).astype(np.float32),
    "read-only": read_only,
    "Fortran": lambda X: np.asfortranarray(X.repeat(2, axis=1)),
    "strided": lambda X: X.repeat(2, axis=0)[::2],
    "big-endian": lambda X: X.astype(">f8"),
    "uint8": lambda X: X.astype(np.uint8),
    "bool": lambda X: X > 5,
    "list": lambda X: X.tolist(),
    "CSC": sparse.csc_array,
    "COO": sparse.coo_array,
    "int64 indices": wide_indices,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_and_offsets(layout):
    X = LAYOUTS[layout](SIX)
    before = pickle.dumps(X)
    assert cl.hdbscan(X, 3).labels.tolist() == HALVES
    assert pickle.dumps(X) == before


def test_copies_are_whole_clusters():
    corners = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (500, 1))
    for size in 2, 5:
        result = cl.hdbscan(corners, size, min_samples=12)
        np.testing.assert_array_equal(result.labels, np.arange(2000) % 4)
        assert (result.probabilities == 1).all()


def test_too_few_rows_for_two_clusters_are_noise():
    assert cl.hdbscan(SIX, 4).labels.tolist() == [-1] * 6
    assert cl.hdbscan(SIX, 10**30, min_samples=2).probabilities.tolist() == [0] * 6
    assert cl.hdbscan([[3.0]], min_samples=1).labels.tolist() == [-1]


def test_a_deep_tree_needs_no_recursion():
    result = cl.hdbscan(np.arange(3000.0).cumsum()[:, None], min_samples=1)
    np.testing.assert_array_equal(result.linkage_matrix[:, 3], np.arange(2, 3001))


def test_threads_change_nothing(monkeypatch):
    X = blobs(6000, 3).round(1)
    expected = cl.hdbscan(X)
    monkeypatch.setattr(pool, "THREADS", 1 if pool.THREADS > 1 else 2)
    np.testing.assert_array_equal(cl.hdbscan(X).linkage_matrix, expected.linkage_matrix)


def test_progress_only_rises():
    fractions = []
    with watching(fractions.append):
        cl.hdbscan(blobs(3000, 2))
    known = [fraction for fraction in fractions if fraction is not None]
    assert len(known) > 3
    assert known == sorted(known)


def test_the_result_is_frozen_and_picklable():
    result = pickle.loads(pickle.dumps(cl.hdbscan(SIX, 3)))
    assert result.labels.tolist() == HALVES
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.labels = None


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (SIX * 1e200, {}, "scale of X is too large"),
        (SIX * 1e-200, {}, "scale of X is too small"),
        (np.where(SIX == 2, np.nan, SIX), {}, r"missing value \(NaN\) in row 2"),
        (SIX, {"metric": "cosine"}, "row 0 is all zeros"),
        (SIX, {"metric": "hamming"}, "metric must be one of"),
        (SIX, {"min_cluster_size": 1}, "min_cluster_size must be at least 2"),
        (SIX, {"min_cluster_size": 7}, "defaults to min_cluster_size, is 7, but there are only 6 rows"),
        (SIX, {"min_samples": 0}, "min_samples must be at least 1"),
        (SIX, {"metric": "precomputed"}, "must be square"),
    ],
)
def test_refusals_name_the_cause(X, options, message):
    with pytest.raises(ValueError, match=message):
        cl.hdbscan(X, **options)


def test_distances_given_as_rows_are_warned_of():
    with pytest.warns(UserWarning, match="precomputed"):
        cl.hdbscan(cdist(SIX, SIX), 3)
