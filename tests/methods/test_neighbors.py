"""The neighbour search against a full sort of SciPy's distances."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from clusterlab._kernels import pool
from clusterlab._kernels.progress import watching
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.neighbors import find_neighbors, nearest_rows

MEASURED = [name for name, each in DISTANCES.items() if not (each.is_given or each.width)]


def normal(n_rows, n_columns, seed=0):
    return np.random.default_rng(seed).normal(size=(n_rows, n_columns))


def assert_nearest(found, distances, k):
    indices = distances.argsort(axis=1, kind="stable")[:, :k]
    np.testing.assert_array_equal(found.indices, indices)
    np.testing.assert_allclose(found.distances, np.take_along_axis(distances, indices, axis=1), rtol=1e-8)


def among(X, metric="euclidean"):
    distances = cdist(X, X, metric.replace("manhattan", "cityblock"))
    np.fill_diagonal(distances, np.inf)
    return distances


def with_outliers(*sizes):
    X = normal(900, 3)
    X[: len(sizes)] *= np.array(sizes)[:, None]
    return X


HARD = {
    "one column": lambda: normal(1100, 1),
    "wide": lambda: normal(700, 130),
    "grid": lambda: np.random.default_rng(0).permutation(np.indices((31, 33)).reshape(2, -1).T * 1.0),
    "copies": lambda: np.random.default_rng(0).integers(5, size=(1200, 3)) * 1.0,
    "few distinct": lambda: normal(3, 2)[np.arange(800) % 3],
    "all equal": lambda: np.ones((700, 2)),
    "all equally far": lambda: np.eye(640),
    "offset": lambda: normal(900, 2) + 1.7e9,
    "huge": lambda: normal(900, 2) * 1e130,
    "tiny": lambda: normal(900, 2) * 1e-130,
    "outliers": lambda: with_outliers(1e9, 1e12),
    "tight distant groups": lambda: normal(900, 2) * 1e-9 + np.arange(900)[:, None] % 3,
    "below float32's grain": lambda: np.vstack([normal(850, 2), normal(50, 2, 1) * 1e-7 + 3]),
}


@pytest.mark.parametrize("k", [1, 9, 70])
@pytest.mark.parametrize("name", HARD)
def test_hard_rows(name, k):
    X = HARD[name]()
    assert_nearest(find_neighbors(X, k), among(X), k)
    assert_nearest(nearest_rows(X, X[::-1], k), cdist(X[::-1], X), k)


def test_outliers_past_float32():
    X = with_outliers(*np.logspace(16, 30, 12))
    np.testing.assert_allclose(find_neighbors(X, 5).distances, np.sort(among(X))[:, :5], rtol=1e-12)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("n_rows", [40, 800])
@pytest.mark.parametrize("metric", MEASURED)
def test_every_metric(metric, n_rows, layout):
    X, queries = normal(n_rows, 6) + np.arange(6), normal(500, 6, seed=1)
    assert_nearest(find_neighbors(layout(X), 7, metric=DISTANCES[metric]), among(X, metric), 7)
    distances = cdist(queries, X, metric.replace("manhattan", "cityblock"))
    assert_nearest(nearest_rows(layout(X), layout(queries), 3, metric=DISTANCES[metric]), distances, 3)
    assert_nearest(nearest_rows(layout(X), queries, 3, metric=DISTANCES[metric]), distances, 3)


def test_precomputed_with_ties_is_left_unchanged():
    X = HARD["copies"]()[:300]
    square = cdist(X, X)
    assert_nearest(find_neighbors(square, 9, metric=DISTANCES["precomputed"]), among(X), 9)
    assert_nearest(nearest_rows(square, square[:20], 9, metric=DISTANCES["precomputed"]), square[:20], 9)
    np.testing.assert_array_equal(square, cdist(X, X))


def test_many_levels_of_boxes():
    X = normal(20_000, 2)
    found, rows = find_neighbors(X, 5), np.arange(0, len(X), 200)
    distances = cdist(X[rows], X)
    distances[np.arange(len(rows)), rows] = np.inf
    np.testing.assert_array_equal(found.indices[rows], distances.argsort(axis=1)[:, :5])


def test_a_query_far_from_everything_compares_every_row():
    X, queries = normal(20_000, 2), normal(32, 2, seed=1) * 1e8
    np.testing.assert_allclose(
        nearest_rows(X, queries, 2).distances, np.sort(cdist(queries, X))[:, :2], 1e-15
    )


@pytest.mark.parametrize("n_rows", [1, 2, 30, 650])
def test_from_no_neighbours_to_all(n_rows):
    X = normal(n_rows, 2)
    found = pickle.loads(pickle.dumps(find_neighbors(X, n_rows - 1)))
    for k in 0, n_rows // 2, n_rows - 1:
        assert_nearest(found.first(k), among(X), k)
        assert_nearest(find_neighbors(X, k), among(X), k)


def test_threads_change_nothing(monkeypatch):
    X = normal(3000, 5)
    expected = find_neighbors(X, 8)
    monkeypatch.setattr(pool, "THREADS", 1 if pool.THREADS > 1 else 2)
    np.testing.assert_array_equal(find_neighbors(X, 8).distances, expected.distances)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_progress_is_reported(metric, monkeypatch):
    monkeypatch.setattr(pool, "THREADS", 1)  # A helper could do every span before the caller reports.
    fractions = []
    with watching(fractions.append):
        find_neighbors(normal(3000, 2), 3, metric=DISTANCES[metric])
    assert any(fraction and 0 < fraction < 1 for fraction in fractions)


def test_refusals_name_the_cause():
    X = normal(10, 2)
    with pytest.raises(ValueError, match="is 10, but the other rows number only 9"):
        find_neighbors(X, 10)
    with pytest.raises(ValueError, match="is 4, but the search found only 3"):
        find_neighbors(X, 3).first(4)
    with pytest.raises(ValueError, match="must have 2 columns, not 3"):
        nearest_rows(X, normal(4, 3), 1)
    with pytest.raises(ValueError, match=r"queries has a missing value \(NaN\) in row 0"):
        nearest_rows(X, np.full((1, 2), np.nan), 1)
    X[4] = 0
    with pytest.raises(ValueError, match="row 4 is all zeros"):
        nearest_rows(sparse.csr_array(X), X[:2], 1, metric=DISTANCES["cosine"])
