"""The inverted file, against brute force."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab._kernels import pool
from clusterlab._kernels.progress import watching
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.neighbors import find_neighbors_quickly, inverted

K = 10


@pytest.fixture(autouse=True)
def _approximate_at_any_size(monkeypatch):
    monkeypatch.setattr(inverted, "EXACT_WORK", 0)


def embeddings(n_directions, n_rows=2000):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n_rows, n_directions)) @ rng.normal(size=(n_directions, 70))


def true_recall(found, distances):
    np.fill_diagonal(distances, np.inf)
    np.testing.assert_allclose(found.distances, np.take_along_axis(distances, found.indices, 1), atol=1e-7)
    assert (np.diff(found.distances) >= 0).all()
    assert np.diff(np.sort(found.indices)).all()
    return np.mean(found.distances <= np.sort(distances)[:, K - 1 : K] + 1e-7)


@pytest.mark.parametrize(
    ("metric", "layout"),
    [("euclidean", np.array), ("cosine", np.array), ("manhattan", np.array), ("cosine", sparse.csr_array)],
)
def test_it_finds_nine_in_ten(metric, layout):
    rows = embeddings(6)
    found = find_neighbors_quickly(layout(rows), K, metric=DISTANCES[metric])
    recall = true_recall(found, cdist(rows, rows, metric.replace("manhattan", "cityblock")))
    assert 0.88 < recall < 1
    assert found.recall == pytest.approx(recall, abs=0.03)


def test_in_noise_it_finds_fewer_and_knows_it():
    rows = embeddings(70)
    found = find_neighbors_quickly(rows, K)
    assert 0.9 > found.recall == pytest.approx(true_recall(found, cdist(rows, rows)), abs=0.03)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda rows: rows * 1e-100,
        lambda rows: rows * 1e100,
        lambda rows: rows + 1.7e9,
        lambda rows: np.vstack([rows, np.full(70, 1e30)]),
    ],
    ids=["tiny", "huge", "offset", "outlier"],
)
def test_units_and_outliers_cost_no_neighbours(spoil):
    rows = embeddings(6, 1000)
    true = cdist(rows, rows).argsort()[:, 1 : K + 1]
    found = find_neighbors_quickly(spoil(rows), K).indices[:1000]
    assert (found[:, :, None] == true[:, None]).any(axis=2).mean() > 0.87


def test_a_row_among_many_copies_is_not_its_own_neighbour():
    found = find_neighbors_quickly(embeddings(6, 20).repeat(40, axis=0), K)
    assert (found.indices != np.arange(800)[:, None]).all()
    assert not found.distances.any()


def test_threads_and_the_order_of_rows_change_nothing(monkeypatch):
    rows, order = embeddings(6), np.random.default_rng(1).permutation(2000)
    first = cl.leiden(rows)
    monkeypatch.setattr(pool, "THREADS", 1)
    assert 0.88 < first.recall < 1
    assert (cl.leiden(rows[order]).labels == first.labels[order]).all()


def test_progress_rises_in_small_steps():
    shares = []
    with watching(shares.append):
        find_neighbors_quickly(embeddings(6), K)
    steps = np.diff([0, *filter(None, shares), 1])
    assert steps.min() > -1e-9
    assert steps.max() < 0.25
