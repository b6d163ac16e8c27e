import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, kmeans, nearest_centers


def blobs(n_rows, n_columns, n_clusters, seed=0):
    rng = np.random.default_rng(seed)
    centers = rng.normal(scale=2, size=(n_clusters, n_columns))
    return centers[rng.integers(n_clusters, size=n_rows)] + rng.normal(size=(n_rows, n_columns))


@pytest.mark.parametrize("tol", [0, 1e-4])
@pytest.mark.parametrize(
    ("n_rows", "n_columns", "k"), [(33, 1, 3), (999, 2, 7), (60_001, 3, 17), (2000, 9, 5), (3000, 70, 130)]
)
def test_same_start_gives_scikit_learns_result(n_rows, n_columns, k, tol):
    X = blobs(n_rows, n_columns, k)
    ours = kmeans(X, k, init=X[:k], refine=False, tol=tol)
    theirs = KMeans(k, init=X[:k], n_init=1, tol=tol).fit(X)
    np.testing.assert_array_equal(ours.labels, theirs.labels_)
    np.testing.assert_allclose(ours.centers, theirs.cluster_centers_, atol=1e-11)
    assert ours.inertia == pytest.approx(theirs.inertia_, rel=1e-10)


def test_every_step_of_a_default_run_replays_to_its_cost():
    X = blobs(2000, 2, 20)
    result = kmeans(X, 20)
    assert [step.kind for step in result.trace[:22]] == ["seed"] * 20 + ["assign", "update"]
    assert "relocate" in [step.kind for step in result.trace]
    for index, step in list(enumerate(result.trace))[20:]:
        assert step.cost == pytest.approx(((X - step.centers[result.trace.labels_at(index)]) ** 2).sum())
    np.testing.assert_array_equal(result.trace.labels_at(-1), result.labels)


def test_an_empty_cluster_is_refilled_as_scikit_learn_does():
    X = blobs(500, 2, 4)
    start = np.vstack([X[:3], [[99, 99]]])
    theirs = KMeans(4, init=start, n_init=1).fit(X)
    np.testing.assert_array_equal(kmeans(X, 4, init=start, refine=False).labels, theirs.labels_)


def test_max_iter_stops_a_run_and_says_so():
    X = blobs(2000, 2, 9)
    cut_short, whole = kmeans(X, 9, refine=False, max_iter=2), kmeans(X, 9, refine=False)
    assert (cut_short.n_iter, cut_short.converged, whole.converged) == (2, False, True)
    np.testing.assert_array_equal(cut_short.labels, cdist(X, cut_short.centers).argmin(axis=1))


@pytest.mark.parametrize("n_columns", [1, 2, 8, 9, 100])
@pytest.mark.parametrize("distance_from_the_rest", [0, 1e2, 1e4, 1e7])
def test_near_ties_are_decided_as_in_float64(n_columns, distance_from_the_rest):
    rng = np.random.default_rng(n_columns)
    centers = rng.normal(size=(2, n_columns)) + distance_from_the_rest
    axis = centers[1] - centers[0]
    across = rng.normal(size=(4000, n_columns))
    across -= np.outer(across @ axis / (axis @ axis), axis)
    leaning = rng.choice([-1, 1], 4000) * 10 ** rng.uniform(-10, -1, 4000)
    X = np.vstack([centers.mean(axis=0) + across + np.outer(leaning, axis), blobs(5000, n_columns, 1)])
    distances = cdist(X, centers, "sqeuclidean")
    decidable = np.abs(distances[:, 0] - distances[:, 1]) > 1e-13 * distances[:, 0]
    np.testing.assert_array_equal(nearest_centers(X, centers)[decidable], distances.argmin(axis=1)[decidable])


@pytest.mark.parametrize("n_columns", [1, 12])
def test_ties_go_to_the_first_centre_and_far_centres_lose(n_columns):
    X = np.arange(5.0)[:, None].repeat(n_columns, axis=1)
    assert nearest_centers(X, X[[3, 1, 3]]).tolist() == [1, 1, 0, 0, 0]
    assert nearest_centers(X, np.vstack([X[1] * 1e100, X[[3, 1]]])).tolist() == [2, 2, 1, 1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_weights_act_as_repeats(seed):
    X, counts = blobs(400, 3 * seed + 1, 6, seed), np.random.default_rng(seed).integers(4, size=400)
    weighted = kmeans(X, 6, init=X[:6], refine=False, sample_weight=counts)
    repeated = kmeans(X.repeat(counts, axis=0), 6, init=X[:6], refine=False)
    np.testing.assert_array_equal(weighted.labels.repeat(counts), repeated.labels)
    assert weighted.inertia == pytest.approx(repeated.inertia)


def test_rows_without_weight_attract_no_centre():
    result = kmeans([0, 1, 10, 11, 1000], 2, sample_weight=[1, 3, 1, 1, 0])
    assert sorted(result.centers.ravel()) == [0.75, 10.5]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_any_result_is_a_fixed_point_with_true_costs(data):
    rng = np.random.default_rng(data.draw(st.integers(0, 999)))
    n_rows, n_columns = data.draw(st.integers(1, 70)), data.draw(st.sampled_from([1, 2, 11]))
    X = rng.integers(data.draw(st.sampled_from([2, 5, 1000])), size=(n_rows, n_columns)) * 0.1
    X += data.draw(st.sampled_from([0, 1e6])) * rng.integers(2, size=(n_rows, 1))
    weights = data.draw(st.sampled_from([None, rng.random(n_rows), 10.0 ** rng.integers(-9, 9, n_rows)]))
    k = data.draw(st.integers(1, min(n_rows, 12)))
    init = data.draw(st.sampled_from(["k-means++", "random", "farthest", rng.normal(size=(k, n_columns))]))
    matrix = data.draw(st.sampled_from([np.array, sparse.csr_array]))(X)
    chosen = KMeansSettings(init=init, tol=0, refine=data.draw(st.booleans()))
    result = fit_kmeans(matrix, k, chosen, weights=weights)

    weights = np.ones(n_rows) if weights is None else weights
    distances = cdist(X, result.centers, "sqeuclidean")
    assert (
        set(result.labels) == set(range(min(k, len(np.unique(X, axis=0))))) == set(range(len(result.centers)))
    )
    np.testing.assert_allclose(distances[range(n_rows), result.labels], distances.min(axis=1), atol=1e-15)
    assert result.inertia == pytest.approx(weights @ distances.min(axis=1), rel=1e-8)
    for cluster, center in enumerate(result.centers):
        members = result.labels == cluster
        np.testing.assert_allclose(center, np.average(X[members], 0, weights[members]), atol=1e-8)
