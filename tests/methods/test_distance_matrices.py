import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics
from sklearn.decomposition import PCA

from clusterlab._methods.distance_matrices import as_square_distances, principal_coordinates
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.silhouette import measure_silhouettes, silhouette_samples
from clusterlab._methods.trees import linkage


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


ROWS = normal(70, 8)
CONDENSED = pdist(ROWS)
SQUARE = squareform(CONDENSED)


def edited(matrix, value, *cells):
    matrix = matrix.copy()
    for cell in cells:
        matrix[cell] = value
    return matrix


@pytest.mark.parametrize(
    "data",
    [SQUARE, CONDENSED, CONDENSED.tolist(), pd.DataFrame(SQUARE), np.broadcast_to(SQUARE, SQUARE.shape)],
)
def test_every_form_gives_the_square(data):
    assert_array_equal(as_square_distances(data), SQUARE)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (ROWS, r"must be square.*\(70, 8\)"),
        (np.zeros((2, 2, 2)), "must be square"),
        (np.empty((0, 0)), "no rows"),
        (np.ones(8), "6 for 4 rows or 10 for 5. This has 8"),
        (edited(SQUARE, np.nan, (40, 3)), "row 40, column 3 is NaN"),
        (edited(SQUARE, np.inf, (1, 2), (2, 1)), "row 1, column 2 is inf"),
        (edited(CONDENSED, np.nan, 69), "position 69, between rows 1 and 2, is NaN"),
        (edited(CONDENSED, -2, -1), "negative, but position 2414, between rows 68 and 69, is -2"),
        (edited(SQUARE, -0.5, (4, 9), (9, 4)), "negative, but row 4, column 9 is -0.5"),
        (edited(SQUARE, 9, (60, 45)), "symmetric, but row 45, column 60 is .* and row 60, column 45 is 9"),
        (edited(edited(SQUARE, 1e12, (0, 1), (1, 0)), 9, (2, 3)), "symmetric, but row 2, column 3"),
        (np.triu(SQUARE), "Only one triangle"),
        (edited(SQUARE, 0.1, (7, 7)), "zero diagonal, but row 7, column 7 is 0.1. Each row"),
        (np.corrcoef(ROWS), "row 0, column 0 is 1. It looks like a similarity matrix"),
        (ROWS @ ROWS.T, "similarity matrix"),
        (np.ma.masked_greater(SQUARE, 5), "masked"),
        (SQUARE * 1e200, "scale"),
        (SQUARE * 1e-200, "scale"),
    ],
)
def test_a_faulty_matrix_is_refused_by_its_cell(data, message):
    with pytest.raises(ValueError, match=message):
        linkage(data, "average", metric="precomputed")
    with pytest.raises(ValueError, match=message):
        silhouette_samples(data, np.arange(70) % 2, metric="precomputed")


def test_asymmetry_is_found_far_down_a_large_matrix():
    with pytest.raises(ValueError, match="row 450, column 499"):
        as_square_distances(edited(squareform(pdist(normal(500, 2))), 99, (499, 450)))


@pytest.mark.parametrize(
    ("data", "message"), [(sparse.csr_array(SQUARE), "sparse"), ([["a"]], "real numbers")]
)
def test_other_kinds_are_refused(data, message):
    with pytest.raises(TypeError, match=message):
        as_square_distances(data)


@pytest.mark.parametrize("shape", [(10**6, 10**6), (10**6 * (10**6 - 1) // 2,)])
def test_a_matrix_that_cannot_fit_is_refused_before_it_is_read(shape):
    with pytest.raises(MemoryError, match=r"1,000,000 rows needs 12,000\.0 GB"):
        as_square_distances(np.broadcast_to(np.uint8(1), shape))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rounding_is_forgiven_in_a_copy(dtype):
    given = 1 - np.corrcoef(np.vstack([ROWS, 3 * ROWS]), dtype=dtype)
    given[0, 70] = given[70, 0] = -np.finfo(dtype).eps
    before, square = given.copy(), as_square_distances(given)
    assert before.diagonal().any()
    assert_array_equal(given, before)
    assert_allclose(square, before, atol=1e-6)
    assert square.min() == square.diagonal().max() == 0


@pytest.mark.parametrize("form", [np.asarray, squareform])
@pytest.mark.parametrize(("n_rows", "n_clusters"), [(5, 4), (200, 70), (1300, 2)])
def test_silhouettes_equal_scikit_learns(form, n_rows, n_clusters):
    condensed, labels = pdist(normal(n_rows, 4), "canberra"), np.arange(n_rows) % n_clusters
    given = form(condensed.copy())
    expected = metrics.silhouette_samples(squareform(condensed), labels, metric="precomputed")
    assert_allclose(silhouette_samples(given, labels, metric="precomputed"), expected, atol=1e-12)
    assert_array_equal(given, form(condensed))


def test_silhouettes_leave_out_noise_and_can_use_a_sample():
    labels = np.arange(1600) % 4 - 1
    rows, kept = normal(1600, 3) + 2 * labels[:, None], labels >= 0
    square, expected = squareform(pdist(rows)), metrics.silhouette_samples(rows[kept], labels[kept])
    exact = measure_silhouettes(square, labels, metric=DISTANCES["precomputed"])
    assert_allclose(exact.values[kept], expected, atol=1e-9)
    assert np.isnan(exact.values[~kept]).all()
    estimate = measure_silhouettes(square, labels, metric=DISTANCES["precomputed"], sample_size=400)
    assert 0 < estimate.error < 0.01
    assert estimate.mean == pytest.approx(expected.mean(), abs=0.01)


def test_a_square_given_as_rows_points_to_the_metric():
    with pytest.warns(UserWarning, match='metric="precomputed"') as caught:
        silhouette_samples(SQUARE, np.arange(70) % 2)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "kind", ["euclidean", "sqeuclidean", "cityblock", "chebyshev", "cosine", "correlation"]
)
@pytest.mark.parametrize("shape", [(3, 4), (4, 3), (6, 3), (19, 300), (25, 300), (60, 3), (60, 30)])
def test_condensed_distances_given_as_rows_draw_a_warning(kind, shape):
    condensed = pdist(normal(*shape), kind)
    with pytest.warns(UserWarning, match=f"condensed distances among {shape[0]} rows") as caught:
        tree = linkage(condensed)
    assert caught[0].filename == __file__
    assert_array_equal(tree, linkage(condensed[:, None]))


@pytest.mark.parametrize("length", [45, 190, 1225])
def test_ordinary_columns_of_such_a_length_draw_none(length):
    random = np.random.default_rng(0)
    columns = [random.normal(size=length), random.random(length), random.lognormal(size=length)]
    columns += [np.arange(length) + 1900.0, random.integers(2, size=length), np.zeros(length), [3, 4, 5]]
    if length >= 190:
        columns += [random.normal(170, 10, length), random.integers(1990, 2020, length)]
    for column in columns:
        linkage(column)  # Warnings are errors.


@pytest.mark.parametrize("shape", [(3, 2), (70, 8), (200, 90), (700, 3), (700, 90)])
def test_euclidean_distances_give_the_principal_components(shape):
    rows = normal(*shape) * 0.97 ** np.arange(shape[1])
    coordinates, share = principal_coordinates(squareform(pdist(rows)))
    pca = PCA(min(50, shape[1]), svd_solver="full")
    scores = pca.fit_transform(rows)
    scores *= np.sign(scores[abs(scores).argmax(axis=0), np.arange(scores.shape[1])])
    assert_allclose(coordinates, scores, atol=1e-6)
    assert share == pytest.approx(pca.explained_variance_ratio_.sum())


@pytest.mark.parametrize("kind", ["cityblock", "chebyshev", "correlation"])
@pytest.mark.parametrize(("n_rows", "tolerance"), [(30, 1e-9), (700, 0.01)])
def test_negative_eigenvalues_give_no_axis_and_lower_the_share(kind, n_rows, tolerance):
    square = squareform(pdist(normal(n_rows, 6), kind))
    centering = np.eye(n_rows) - 1 / n_rows
    products = -centering @ square**2 @ centering / 2
    values = np.linalg.eigvalsh(products)[::-1]
    kept = values[values > 1e-9][:50]
    coordinates, share = principal_coordinates(square)
    assert_allclose((coordinates**2).sum(axis=0), kept, rtol=1e-6)
    assert_allclose(products @ coordinates / kept, coordinates, atol=1e-3)
    assert share == pytest.approx(kept.sum() / abs(values).sum(), abs=tolerance)
    assert_array_equal(principal_coordinates(square)[0], coordinates)


@pytest.mark.parametrize("n_rows", [60, 700])
def test_equal_distances_have_equal_axes(n_rows):
    coordinates, share = principal_coordinates(1 - np.eye(n_rows))
    assert_allclose(coordinates.T @ coordinates, np.eye(50) / 2, atol=1e-9)
    assert share == pytest.approx(50 / (n_rows - 1))


@pytest.mark.parametrize("scale", [1e-130, 1, 1e130])
@pytest.mark.parametrize("copies", [1, 400])
def test_two_places_give_one_axis_at_any_scale(scale, copies):
    places = np.repeat([1.0, -1.0], copies)[:, None]
    coordinates, share = principal_coordinates(squareform(pdist(places)) * scale)
    assert_allclose(coordinates / scale, places)
    assert share == pytest.approx(1)


@pytest.mark.parametrize("n_rows", [1, 4])
def test_rows_in_one_place_have_one_flat_axis(n_rows):
    coordinates, share = principal_coordinates(np.zeros((n_rows, n_rows)))
    assert (coordinates.tolist(), share) == ([[0]] * n_rows, 1)
