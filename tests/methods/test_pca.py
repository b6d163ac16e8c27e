import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from clusterlab._kernels import moments
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.pca import fit_pca, pca

LAYOUTS = [np.asarray, sparse.csr_array]
# One for each route: the scatter matrix, the products of rows, and iteration on either side.
SHAPES = [(200, 7), (12, 90), (700, 620), (620, 700)]


def graded(n_rows, n_columns, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_columns)) * (random.random((n_rows, n_columns)) < 0.3)
    X[:, :3] += 5
    return X * (1 + 9 / np.arange(1, n_columns + 1))


def assert_matches_svd(result, X, tolerance=1e-6):
    count = len(result.components)
    centered = X - X.mean(axis=0)
    _, lengths, axes = np.linalg.svd(centered, full_matrices=False)
    axes = axes[:count] * np.sign(axes[np.arange(count), abs(axes[:count]).argmax(axis=1)])[:, None]
    assert_allclose(result.mean, X.mean(axis=0), atol=1e-12)
    assert_allclose(result.explained_variance, lengths[:count] ** 2 / (len(X) - 1), rtol=tolerance)
    assert_allclose(
        result.explained_variance_ratio, lengths[:count] ** 2 / (lengths**2).sum(), rtol=tolerance
    )
    assert_allclose(result.components, axes, atol=tolerance)
    assert_allclose(result.scores / lengths[:count], centered @ axes.T / lengths[:count], atol=tolerance)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_equals_the_svd(layout, shape):
    X = graded(*shape)
    assert_matches_svd(pca(layout(X), 3), X)


def test_a_large_tall_matrix_equals_the_svd():
    X = graded(850_001, 5)
    assert_matches_svd(pca(X, 3), X)


@pytest.mark.parametrize("n_rows", [1, 31, 70_001])
@pytest.mark.parametrize("n_columns", [1, 3, 8, 13, 16, 21])
def test_kernels_equal_matrix_products(n_rows, n_columns):
    random = np.random.default_rng(0)
    X, origin = random.normal(size=(n_rows, n_columns)), random.normal(size=n_columns)
    scatter, sums = moments.scatter_about(X, origin)
    assert_allclose(scatter, (X - origin).T @ (X - origin), atol=1e-8)
    assert_allclose(sums, (X - origin).sum(axis=0), atol=1e-8)
    for axes in random.normal(size=(2, n_columns)), random.normal(size=(3, n_columns)):
        assert_allclose(moments.project(X, origin, axes), (X - origin) @ axes.T, atol=1e-12)
        center = random.normal(size=len(axes))
        scatter, sums = moments.scatter_along(X, origin, axes, center)
        scores = (X - origin) @ axes.T - center
        assert_allclose(scatter, scores.T @ scores, atol=1e-8)
        assert_allclose(sums, scores.sum(axis=0), atol=1e-8)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_large_offset_changes_nothing(layout):
    X = np.repeat([(3, 4), (-3, -4), (-0.8, 0.6), (0.8, -0.6)], 10, axis=0) + 1e9
    assert_allclose(pca(layout(X)).explained_variance, [500 / 39, 20 / 39], rtol=1e-6)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_one_huge_outlier_leaves_the_second_component(layout, shape):
    X = graded(*shape)
    X[5] = 1e9
    assert_matches_svd(pca(layout(X)), X, tolerance=1e-4)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_outliers_of_many_sizes_leave_the_later_components(layout, shape):
    X = graded(*shape)
    X[5], X[6, ::2] = 1e11, 1e6
    lengths = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    assert_allclose(pca(layout(X), 4).explained_variance, lengths[:4] ** 2 / (len(X) - 1), rtol=1e-4)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("shape", [(40, 3), *SHAPES])
def test_rank_one_is_exactly_flat_after_the_first_component(layout, offset, shape):
    X = np.outer(np.arange(shape[0]), np.resize([0.1, 0.2, 0.2], shape[1])) + offset
    result = pca(layout(X), 3)
    assert_allclose(result.explained_variance_ratio, [1, 0, 0])
    assert not result.scores[:, 1:].any()
    assert_allclose(result.components @ result.components.T, np.eye(3), atol=1e-9)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (2, 4), (30, 4), (700, 700)])
@pytest.mark.parametrize("value", [0.0, 0.1])
def test_identical_rows_have_no_variance(layout, shape, value):
    result = fit_pca(as_matrix(layout(np.full(shape, value))), 10, n_scores=2)
    assert_array_equal(result.scores, np.zeros((shape[0], min(2, shape[1]))))
    assert_array_equal(result.explained_variance_ratio, np.zeros(min(10, shape[1])))
    assert_array_equal(result.mean, value)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_rows_give_as_many_components_as_asked(layout):
    result = pca(layout([[0.0, 0, 0, 1], [3, 4, 0, 1]]), 4)
    assert_allclose(result.scores, [[-2.5, 0, 0, 0], [2.5, 0, 0, 0]])
    assert_allclose(result.components @ result.components.T, np.eye(4), atol=1e-12)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scale", [1e-130, 1e130])
def test_scale_changes_no_ratio(layout, shape, scale):
    X = graded(*shape)
    assert_allclose(pca(layout(X * scale)).explained_variance_ratio, pca(X).explained_variance_ratio)


def test_a_sparse_matrix_too_large_to_make_dense():
    n_rows, n_columns = 200_000, 100_000
    values = np.ones(n_rows)
    values[:2] = 1000, 500
    X = sparse.csr_array((values, (np.arange(n_rows), np.arange(n_rows) % n_columns)))
    assert_allclose(pca(X).components[:, :2], np.eye(2), atol=1e-4)


def test_the_first_of_equal_loadings_is_the_positive_one():
    X = graded(50, 2)
    assert (pca(X / X.std(axis=0)).components[:, 0] > 0).all()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, 1], [2, np.nan], [1, 1]], "missing value .* row 1, column 1"),
        ([[0, 1], [2, 2], [-np.inf, 1]], "infinite value in row 2, column 0"),
        ([[0, 1], [1e200, 2]], "too large"),
        ([[1e200, 1], [1e200, 2]], "too large"),
        ([[0, 0], [1e-200, 0]], "too small"),
        ([[0.0], [1]], "at most the number of columns: 1"),
    ],
)
def test_refusals(layout, X, message):
    with pytest.raises(ValueError, match=message):
        pca(layout(X))


def test_the_result_pickles():
    result = pca(graded(20, 3))
    assert_array_equal(pickle.loads(pickle.dumps(result)).scores, result.scores)
