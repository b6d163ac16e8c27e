import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist

from clusterlab._methods.kmeans import kmeans, prepare
from clusterlab._methods.kmeans.picks import pick_rows
from clusterlab._methods.seeding import seed_centers

DRAWS = 2000


def assert_frequencies(observed, odds):
    """A chi-squared test, with the rarest outcomes pooled."""
    counts, expected = np.bincount(observed, minlength=len(odds)), len(observed) * odds / odds.sum()
    assert not counts[odds == 0].any()
    groups = np.where(expected >= 10, np.arange(len(odds)), expected.argmax())
    counts, expected = np.bincount(groups, counts), np.bincount(groups, expected)
    assert stats.chisquare(counts[expected > 0], expected[expected > 0]).pvalue > 1e-3


@pytest.mark.parametrize("weights", [None, np.array([1, 2, 0, 1, 3.0])])
@pytest.mark.parametrize("power", [0, 0.5, 1, 2, 5])
def test_picks_have_odds_of_distance_to_the_power(power, weights):
    X = np.array([[0.0], [1], [3], [3], [7]])
    rows, rng = prepare(X, weights), np.random.default_rng(0)
    picks = np.array([list(pick_rows(rows, 3, power, 1, rng)) for _ in range(DRAWS)])

    weights = np.ones(5) if weights is None else weights
    distances = cdist(X, X)
    appeal = np.where(distances > 0, distances**power, 0) * weights
    second = appeal / appeal.sum(axis=1, keepdims=True)
    third = np.minimum(appeal[:, None], appeal[None])
    odds = weights[:, None, None] * second[:, :, None] * third / third.sum(axis=2, keepdims=True)
    assert_frequencies(np.ravel_multi_index(picks.T, odds.shape), odds.ravel())


def test_draws_reach_every_part_of_a_long_table():
    X = np.zeros((5001, 1))
    positions = [0, 31, 32, 255, 256, 2600, 5000]
    X[positions, 0] = [3, 1, 2, 2, 3, 1, 4]
    rows, rng = prepare(X), np.random.default_rng(0)
    picks = np.array([list(pick_rows(rows, 2, 2, 1, rng)) for _ in range(DRAWS)])
    assert_frequencies(picks[X[picks[:, 0], 0] == 0, 1], X[:, 0] ** 2)


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("power", [1, 2])
def test_many_trials_find_the_cheapest_pick(store, power):
    X = np.random.default_rng(0).normal(size=(12, 3))
    picks = seed_centers(store(X), 4, power=power, trials=400)
    distances = cdist(X, X, "sqeuclidean")
    for count in (1, 2, 3):
        costs = np.minimum(distances[picks[:count]].min(axis=0), distances).sum(axis=1)
        assert costs[picks[count]] == pytest.approx(costs.min())


@pytest.mark.parametrize("power", [1e6, 1e300, np.inf])
def test_huge_powers_pick_the_farthest_row(power):
    X = np.random.default_rng(0).normal(scale=1e30, size=(200, 3))
    picks = seed_centers(X, 6, power=power)
    assert list(picks[1:]) == [cdist(X, X[picks[:count]]).min(axis=1).argmax() for count in range(1, 6)]


@pytest.mark.parametrize(("init", "power"), [("random", 0), ("k-means++", 2), ("farthest", np.inf)])
def test_kmeans_starts_from_the_same_rows(init, power):
    X = np.random.default_rng(0).normal(size=(300, 2))
    picks = seed_centers(X, 5, power=power, random_state=3)
    for result in (kmeans(X, 5, init=init, random_state=3), kmeans(X, 5, init_power=power, random_state=3)):
        assert [step.picked for step in result.trace[:5]] == list(picks)
        np.testing.assert_array_equal(result.trace[2].centers, X[picks[:3]])


def test_rows_that_float32_cannot_tell_apart_are_all_found():
    X = np.array([0, 1, 2, 1e12, 1e12 + 1, 1e12 + 2, 1e12 + 2])
    with pytest.warns(UserWarning, match="only 6 distinct rows"):
        assert sorted(X[seed_centers(X, 7)]) == list(X[:6])


@pytest.mark.parametrize("bad", [{"power": -1}, {"trials": 0}, {"random_state": -1}])
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must be"):
        seed_centers([0, 1], 2, **bad)
