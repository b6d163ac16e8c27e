import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans

from clusterlab._methods.kmeans import kmeans


def scattered(n_rows, n_columns, density, seed=0):
    rng = np.random.default_rng(seed)
    return sparse.csr_array(
        rng.normal(size=(n_rows, n_columns)) * (rng.random((n_rows, n_columns)) < density)
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("k", [1, 3, 8, 17, 40])
def test_sparse_takes_the_same_steps_as_dense(k, weighted):
    X = scattered(700, 30, 0.1, seed=k)
    weights = np.random.default_rng(k).integers(4, size=700) if weighted else None
    start = np.random.default_rng(1).normal(scale=0.3, size=(k, 30))
    ours, dense = (
        kmeans(rows, k, init=start, refine=False, sample_weight=weights) for rows in (X, X.toarray())
    )
    np.testing.assert_array_equal(ours.labels, dense.labels)
    np.testing.assert_allclose(ours.centers, dense.centers, atol=1e-12)
    np.testing.assert_allclose([step.cost for step in ours.trace], [step.cost for step in dense.trace])


def test_sparse_equals_scikit_learn():
    X = scattered(900, 200, 0.1)
    start = X[:6].toarray()
    theirs = KMeans(6, init=start, n_init=1, tol=0).fit(X)
    np.testing.assert_array_equal(kmeans(X, 6, init=start, refine=False, tol=0).labels, theirs.labels_)


def test_an_offset_in_some_rows_costs_no_digits():
    X = scattered(200, 20, 0.3).toarray()
    X[::2, 0] += 1.7e9
    result = kmeans(sparse.csr_array(X), 6)
    distances = ((X[:, None] - result.centers) ** 2).sum(axis=2)
    np.testing.assert_array_equal(result.labels, distances.argmin(axis=1))
    assert result.inertia == pytest.approx(distances.min(axis=1).sum(), rel=1e-10)


def test_a_wide_matrix_is_never_made_dense():
    n_rows, n_columns = 5000, 50_000
    columns = np.random.default_rng(0).integers(3, n_columns, size=(n_rows, 3))
    columns[:, 0] %= 3
    X = sparse.coo_array((np.ones(columns.size), (np.arange(n_rows).repeat(3), columns.ravel())))
    kmeans(X.tocsr()[:9], 2)  # Compiling takes memory of its own.
    tracemalloc.start()
    result = kmeans(X, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.05 * 8 * n_rows * n_columns
    assert len(set(zip(result.labels, columns[:, 0], strict=True))) == 3
