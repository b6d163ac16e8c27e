import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances

from clusterlab._methods.distance_matrices import looks_like_distances
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, kmeans, nearest_centers
from clusterlab._methods.seeding import seed_centers

SIX = np.array([[0.0], [1], [2], [10], [11], [12]])
either_storage = pytest.mark.parametrize("store", [np.array, sparse.csr_array])


def column(*values):
    return np.array(values, float)[:, None]


def assert_halves(result):
    assert len(set(result.labels[:3])) == len(set(result.labels[3:])) == 1
    assert result.labels[0] != result.labels[3]


@pytest.mark.parametrize("X", [SIX + 1.7e9, sparse.csr_array(SIX + 1.7e9), (SIX + 1e5).astype(np.float32)])
def test_large_offset(X):
    result = kmeans(X, 2)
    assert_halves(result)
    assert result.inertia == pytest.approx(4, rel=1e-12)


@either_storage
@pytest.mark.parametrize("function", [kmeans, seed_centers])
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_extreme_scale_is_refused_by_name(store, function, scale):
    with pytest.raises(ValueError, match="scale of X"):
        function(store(SIX * scale), 2)


@either_storage
@pytest.mark.parametrize("scale", [1e130, 1e40, 1e-40, 1e-130])
def test_scales_beyond_float32_work(store, scale):
    result = kmeans(store(SIX * scale), 2)
    assert_halves(result)
    assert result.inertia / scale**2 == pytest.approx(4)


@either_storage
@pytest.mark.parametrize("outlier", [1e9, 1e25, 1e100])
@pytest.mark.parametrize("position", [0, 1])  # In the rows that set float32's frame, and outside them.
@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_one_huge_outlier(store, outlier, position, init):
    X = np.insert(np.tile(SIX, (50, 1)), position, outlier, axis=0)
    result = kmeans(store(X), 3, init=init)
    np.testing.assert_allclose(np.sort(result.centers.ravel()), [1, 11, outlier], rtol=1e-13)
    assert result.inertia == pytest.approx(200, rel=1e-10)


@either_storage
@pytest.mark.parametrize("init", ["k-means++", "random", "farthest", column(0, 1, 2, 3, 4), column(*[7] * 5)])
@pytest.mark.parametrize("unit", [1, 0.1])
def test_fewer_distinct_rows_than_clusters(store, init, unit):
    X = column(2, 2, 2, 5, 5, 9, 9) * unit
    with pytest.warns(UserWarning, match="only 3 distinct rows"):
        result = kmeans(store(X), 5, init=init)
    assert result.inertia == 0
    assert len(result.centers) == 3
    np.testing.assert_array_equal(result.centers[result.labels], X)
    np.testing.assert_array_equal(result.trace.labels_at(-1), result.labels)
    np.testing.assert_array_equal(result.trace[-1].centers, result.centers)


@either_storage
@pytest.mark.parametrize("value", [0, 0.3])
def test_constant_data(store, value):
    result = fit_kmeans(store(np.full((9, 2), float(value))), 2, KMeansSettings())
    assert (result.centers.tolist(), result.inertia) == ([[value, value]], 0)


@either_storage
@pytest.mark.parametrize("limits", [{}, {"max_iter": 1}, {"tol": 1e9}])
def test_empty_cluster(store, limits):
    result = kmeans(store(column(5, 7, 12, 17)), 4, init=column(10, 16, 1, 18), refine=False, **limits)
    assert sorted(result.labels) == [0, 1, 2, 3]
    assert result.inertia == 0


@either_storage
def test_half_steps(store):
    trace = kmeans(store(column(0, 2, 3, 9, 11)), 2, init=[0, 3], refine=False).trace
    assert [(s.kind, s.cost) for s in trace[:3]] == [("assign", 101), ("update", 58.75), ("assign", 43.125)]


@either_storage
@pytest.mark.parametrize(
    ("X", "costs"),
    [
        (column(0, 1, 5, 12), [89, 14, 0.5, 0]),
        (column(0, 1, 20, 21, 200, 201, 220, 221), [80802, 802, 402, 2]),
    ],
)
def test_costs_from_one_cluster_up(store, X, costs):
    assert [kmeans(store(X), k).inertia for k in (1, 2, 3, 4)] == pytest.approx(costs)


def read_only(X):
    return np.frombuffer(X.tobytes()).reshape(X.shape)


def wide_indices(X):
    matrix = sparse.csr_array(X)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


LAYOUTS = {
    "read-only": read_only,
    "Fortran": np.asfortranarray,
    "strided": lambda X: X.repeat(2, axis=1)[:, ::2],
    "big-endian": lambda X: X.astype(">f8"),
    "uint8": lambda X: X.astype(np.uint8),
    "bool": lambda X: X.astype(bool),
    "lists": np.ndarray.tolist,
    "CSC": sparse.csc_matrix,
    "COO": sparse.coo_array,
    "int64 CSR": wide_indices,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(layout):
    rng = np.random.default_rng(0)
    X = (np.eye(3).repeat(8, axis=1)[np.arange(300) % 3] != (rng.random((300, 24)) < 0.05)).astype(float)
    given = layout(X.copy())
    result, expected = kmeans(given, 3), kmeans(X, 3)
    np.testing.assert_array_equal(result.labels, expected.labels)
    assert result.inertia == pytest.approx(expected.inertia)
    np.testing.assert_array_equal(given.toarray() if sparse.issparse(given) else given, X)


@either_storage
@pytest.mark.parametrize("function", [kmeans, seed_centers])
def test_distances_as_data(store, function):
    with pytest.warns(UserWarning, match="looks like a matrix of distances"):
        function(store(cdist(SIX, SIX)), 2)


def test_what_looks_like_distances():
    distances = pairwise_distances(np.random.default_rng(0).normal(size=(20, 3)))
    assert looks_like_distances(distances)
    others = [
        np.triu(distances),
        -distances,
        distances + 1,
        distances[1:],
        np.zeros((3, 3)),
        np.zeros((1, 1)),
    ]
    assert not any(map(looks_like_distances, others))


@either_storage
@pytest.mark.parametrize(
    ("value", "name"), [(np.nan, "missing"), (np.inf, "infinite"), (-np.inf, "infinite")]
)
@pytest.mark.parametrize("row", [0, 777])
def test_gaps_are_named(store, value, name, row):
    X = np.random.default_rng(0).normal(size=(1000, 3))
    X[row, 2] = value
    for call in (lambda: kmeans(store(X), 2), lambda: nearest_centers(store(X), np.eye(3))):
        with pytest.raises(ValueError, match=f"{name}.* row {row}, column 2"):
            call()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"n_clusters": 7}, ValueError, "only 6 rows"),
        ({"n_clusters": 2.0}, TypeError, "whole number"),
        ({"init": "kmeans++"}, ValueError, "init must be one of"),
        ({"init": [1, 2, 3]}, ValueError, r"shape \(2, 1\), not \(3, 1\)"),
        ({"init": [1, np.nan]}, ValueError, "finite"),
        ({"init": None}, ValueError, "init"),
        ({"init_power": np.nan}, ValueError, "init_power must be 0 or more"),
        ({"init_trials": 0}, ValueError, "init_trials must be at least 1"),
        ({"n_init": 0}, ValueError, "n_init must be at least 1"),
        ({"refine": "no"}, TypeError, "True or False"),
        ({"max_iter": 0}, ValueError, "max_iter must be at least 1"),
        ({"tol": "0"}, TypeError, "tol must be a number"),
        ({"random_state": -1}, ValueError, "random_state must be at least 0"),
        ({"sample_weight": [1, 2]}, ValueError, "each of the 6 rows"),
        ({"sample_weight": [1, 1, 1, 1, 1, -2]}, ValueError, "holds -2"),
        ({"sample_weight": [1, 1, 1, 1, 1, np.nan]}, ValueError, "holds nan"),
        ({"sample_weight": [0] * 6}, ValueError, "0 for every row"),
        ({"sample_weight": [1e200] * 6}, ValueError, "scale of sample_weight"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        kmeans(SIX, **{"n_clusters": 2} | arguments)


def test_centres_that_cannot_fit_in_memory_are_refused():
    with pytest.raises(MemoryError, match="fewer clusters"):
        kmeans(sparse.eye_array(10**5, 10**9), 10**5)
