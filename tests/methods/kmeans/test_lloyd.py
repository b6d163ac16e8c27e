import numpy as np
import pytest
from sklearn.cluster import KMeans

from clusterlab._methods.kmeans import kmeans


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
