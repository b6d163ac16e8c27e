"""Pollard's general criterion: k-means under a loss, and ``cost``."""

import pickle
from itertools import pairwise

import dask.array as da
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

import clusterlab as cl

LOSSES = ["absolute", "truncated", cl.Loss("squared", cap=2), cl.Loss(np.log1p), cl.Loss(lambda r: r**4)]


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("seed", range(4))
def test_the_cost_never_rises_and_is_the_true_one(loss, seed):
    X = np.random.default_rng(seed).standard_t(3, (120, 3))
    data = sparse.csr_array(X) if seed % 2 else X
    result = cl.kmeans(data, 4, loss=loss, refine=False, random_state=seed)
    costs = [step.cost for step in result.trace if step.kind != "seed"]
    assert all(after <= before * (1 + 1e-12) for before, after in pairwise(costs))
    assert result.converged
    assert result.inertia == pytest.approx(120 * cl.cost(X, result.centers, loss=loss))
    np.testing.assert_array_equal(result.labels, cdist(X, result.centers).argmin(axis=1))
    assert cl.kmeans(data, 4, loss=loss, random_state=seed).inertia <= result.inertia


@pytest.mark.parametrize("seed", range(6))
def test_the_absolute_loss_finds_the_geometric_median(seed):
    X = np.random.default_rng(seed).exponential(size=(15, 2))
    best = minimize(lambda center: cdist(X, [center]).sum(), X.mean(axis=0), method="Nelder-Mead", tol=1e-12)
    result = cl.kmeans(X, 1, loss="absolute", init=X[:1])
    assert result.inertia == pytest.approx(best.fun, rel=1e-9)


def test_a_median_on_a_row_is_reached_and_a_row_that_is_not_the_median_is_left():
    obtuse = [[0, 0], [5, 1], [-5, 1]]
    assert cl.kmeans(obtuse, 1, loss="absolute", init=[[5, 1]]).centers.tolist() == [[0, 0]]
    square = [[0, 0], [2, 0], [0, 2], [2, 2]]
    np.testing.assert_allclose(
        cl.kmeans(square, 1, loss="absolute", init=[[0, 0]]).centers, [[1, 1]], atol=1e-4
    )
    heavy = cl.kmeans(square, 1, loss="absolute", sample_weight=[1, 1, 1, 3])
    assert heavy.centers.tolist() == [[2, 2]]


def test_a_cap_keeps_outliers_from_taking_a_centre():
    data = cl.datasets.outliers()
    assert abs(cl.kmeans(data.data, 3).centers).max() > 20
    for seed in range(5):
        assert (
            abs(cl.kmeans(data.data, 3, loss=cl.Loss("absolute", cap=3), random_state=seed).centers).max() < 6
        )


@pytest.mark.parametrize("loss", ["absolute", "truncated"])
def test_hard_inputs(loss):
    assert cl.kmeans(np.array([0, 1, 2, 10, 11, 12]) + 1.7e9, 2, loss=loss).inertia == pytest.approx(4)
    assert cl.kmeans([5, 7, 12, 17], 4, init=[10, 16, 1, 18], loss=loss).inertia == 0
    with pytest.warns(UserWarning, match="only 3 distinct rows"):
        assert cl.kmeans([2, 2, 2, 5, 5, 9, 9], 5, loss=loss).inertia == 0


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev", "cosine"])
@pytest.mark.parametrize("layout", [np.asarray, sparse.coo_array])
def test_cost_under_each_norm(metric, layout):
    X, centers = np.split(np.random.default_rng(0).normal(size=(50, 3)), [46])
    nearest = cdist(X, centers, metric).min(axis=1)
    for loss, losses in {"squared": nearest**2, "absolute": nearest, "truncated": nearest.clip(0, 1)}.items():
        assert cl.cost(layout(X), centers, loss=loss, metric=metric) == pytest.approx(losses.mean())


def test_cost_keeps_its_digits_at_a_large_offset():
    X = np.array([[0], [1], [2], [10], [11], [12]]) + 1.7e9
    assert cl.cost(sparse.csr_array(X), X[[1, 4]]) == cl.cost(X, X[[1, 4]]) == pytest.approx(4 / 6)


def test_a_named_loss_pickles():
    assert pickle.loads(pickle.dumps(cl.Loss("absolute", cap=2))) == cl.Loss("absolute", cap=2.0)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: cl.Loss(lambda r: min(r, 1)), "array of distances"),
        (lambda: cl.Loss(np.exp), "0 at a distance of 0"),
        (lambda: cl.Loss(np.sin), "never fall"),
        (lambda: cl.Loss("absolute", cap=0), "cap must be above 0"),
        (lambda: cl.Loss("huber"), "'squared', 'absolute'"),
        (lambda: cl.kmeans([1, 2], 1, loss=np.abs), r"cl.Loss\(phi\)"),
        (lambda: cl.cost([[1, 2]], [1, 2]), "same number of columns"),
        (lambda: cl.cost([[1, 2]], [[0, 0]], metric="cosine"), "centers's row 0"),
        (lambda: cl.kmeans(da.ones((4, 2)), 1, loss="absolute"), "Dask array needs"),
    ],
)
def test_refusals_name_the_cause(attempt, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        attempt()
