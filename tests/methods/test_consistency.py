"""Pollard's theorem, against published optima and closed forms."""

import pickle

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import directed_hausdorff

import clusterlab as cl
from clusterlab._methods.consistency import describe_result


def optimum(distribution, k, loss="squared"):
    result = cl.consistency(distribution, k, sizes=[20], n_paths=1, loss=loss)
    return result.population_centers, result.population_cost


# Max (1960), "Quantizing for minimum distortion", table 1.
@pytest.mark.parametrize(
    ("centers", "cost"),
    [([-0.798, 0.798], 0.3634), ([-1.224, 0, 1.224], 0.1902), ([-1.51, -0.453, 0.453, 1.51], 0.1175)],
)
def test_normal_optima_match_maxs_table(centers, cost):
    found, least = optimum("normal", len(centers))
    np.testing.assert_allclose(found.ravel(), centers, atol=5e-4)
    assert least == pytest.approx(cost, abs=5e-5)


def test_the_absolute_loss_gives_the_normal_quartiles():
    np.testing.assert_allclose(optimum("normal", 2, "absolute")[0].ravel(), [-0.6745, 0.6745], atol=5e-5)


@pytest.mark.parametrize("k", [1, 2, 3, 7])
def test_uniform_optima_are_evenly_spaced(k):
    centers, cost = optimum("uniform", k)
    np.testing.assert_allclose(centers.ravel(), (2 * np.arange(1, k + 1) - 1) / (2 * k), atol=1e-6)
    assert cost == pytest.approx(1 / (12 * k**2))


@pytest.mark.parametrize(
    "frozen", [stats.t(3), stats.norm(1e6, 1e-3), stats.beta(0.7, 2), stats.lognorm(1), stats.poisson(4)]
)
def test_one_centre_is_a_scipy_distributions_mean(frozen):
    centers, cost = optimum(frozen, 1)
    assert centers.item() == pytest.approx(frozen.mean(), abs=1e-3 * frozen.std())
    assert cost == pytest.approx(frozen.var(), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "k"), [("exponential", 3), ("mixture", 3), ("mixture-of-3", 2), ("mixture-2d", 3)]
)
def test_a_large_sample_agrees_with_each_preset(name, k):
    result = cl.consistency(name, k, sizes=[100_000], n_paths=1)
    assert result.hausdorff.item() < 0.06
    assert result.cost.item() == pytest.approx(result.population_cost, rel=0.03)


def test_distances_and_the_uniform_gap_fall_as_one_over_root_n():
    result = cl.consistency("normal", 2, sizes=np.geomspace(1e2, 1e5, 7), n_paths=30)
    for measure in (result.hausdorff, result.uniform_gap):
        assert -0.6 < np.polyfit(np.log(result.sizes), np.log(np.median(measure, axis=0)), 1)[0] < -0.4
    assert "exact" in result.method
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(result)).cost, result.cost)


def test_a_cauchy_centre_runs_away_unless_the_loss_is_truncated():
    settings = {"sizes": [100, 10_000], "n_paths": 15}
    squared = cl.consistency("cauchy", 2, **settings)
    assert (squared.population_centers, squared.population_cost) == (None, np.inf)
    assert np.isnan(squared.hausdorff).all()
    near, far = np.median(abs(squared.centers).max(axis=(2, 3)), axis=0)
    assert far > 20 * near
    assert "finite mean loss" in describe_result(squared)

    truncated = cl.consistency("cauchy", 2, loss="truncated", **settings)
    assert abs(truncated.centers).max() < 4
    assert np.median(truncated.hausdorff[:, 1]) < 0.1


def test_a_round_gaussians_cost_converges_while_its_split_wanders():
    result = cl.consistency("normal-2d", 2, sizes=[20_000], n_paths=12)
    assert result.population_centers is None
    assert result.population_cost == pytest.approx(2 - 2 / np.pi, abs=1e-3)
    np.testing.assert_allclose(result.cost, 2 - 2 / np.pi, atol=0.05)
    directions = np.diff(result.centers[:, 0], axis=1)[:, 0] @ [1, 1j]
    assert abs(np.mean((directions / abs(directions)) ** 2)) < 0.6
    assert "best of 6 runs" in result.method
    assert "unique" in describe_result(result)


@pytest.mark.parametrize(
    ("distribution", "k", "loss", "is_finite"),
    [
        ("cauchy", 2, "absolute", False),
        (stats.t(2), 1, "squared", False),
        (stats.pareto(1.5), 2, "squared", False),
        (stats.multivariate_t([0, 0], df=1.5), 2, "squared", False),
        (stats.multivariate_normal([0, 0]), 2, "squared", True),
        ("uniform", 1, cl.Loss("absolute", cap=0.1), True),
        ([0, 1, 2], 2, "squared", True),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], 2, "squared", True),
    ],
)
def test_no_optimum_is_shown_where_none_exists(distribution, k, loss, is_finite):
    centers, cost = optimum(distribution, k, loss)
    assert centers is None
    assert np.isfinite(cost) == is_finite


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_rows_are_resampled_and_judged(layout):
    rows = cl.datasets.blobs(300).data
    result = cl.consistency(layout(rows), 3, sizes=[12, 300], n_paths=8)
    assert cl.hausdorff(result.population_centers, cl.kmeans(rows, 3).centers) < 1e-9
    assert describe_result(result, 300).startswith("Enough data")
    assert describe_result(result, 12).startswith("Not enough")


def test_samples_are_nested_and_seeded():
    short, long = (cl.consistency("normal", 2, sizes=sizes, n_paths=2) for sizes in ([50], [50, 500]))
    np.testing.assert_array_equal(short.centers[:, 0], long.centers[:, 0])
    assert (short.cost != cl.consistency("normal", 2, sizes=[50], n_paths=2, random_state=1).cost).all()


@pytest.mark.parametrize("seed", range(5))
def test_hausdorff_equals_scipys(seed):
    A, B = np.split(np.random.default_rng(seed).normal(size=(12, 3)), [seed + 1])
    expected = max(directed_hausdorff(A, B)[0], directed_hausdorff(B, A)[0])
    assert cl.hausdorff(A, B) == pytest.approx(expected) == cl.hausdorff(sparse.csr_array(B), A)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"distribution": "gauss"}, "'normal'"),
        ({"distribution": stats.t}, "fix its parameters"),
        ({"distribution": stats.norm(0, -1)}, "valid numbers"),
        ({"distribution": stats.zipf(2)}, "discrete distribution"),
        ({"distribution": [1, np.nan]}, "missing value"),
        ({"sizes": [1]}, "at least n_clusters"),
        ({"sizes": 100}, "list of sample sizes"),
        ({"n_paths": 0}, "n_paths"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cl.consistency(**{"distribution": "normal", "n_clusters": 2} | arguments)


def test_without_a_finite_cost_the_verdict_says_what_the_centres_do():
    def verdict(n_clusters, loss):
        return describe_result(cl.consistency("cauchy", n_clusters, loss=loss, sizes=[10, 316, 10_000]))

    median, mean, two = verdict(1, "absolute"), verdict(1, "squared"), verdict(2, "squared")
    assert all("does not apply" in each for each in (median, mean, two))
    assert ["settle" in each for each in (median, mean, two)] == [True, False, False]
    assert ["chases" in each for each in (median, mean, two)] == [False, False, True]


def test_the_excess_cost_of_a_mean_is_its_squared_error():
    result = cl.consistency("normal", 1, sizes=[30], n_paths=3)
    np.testing.assert_allclose(result.excess_cost, result.centers.ravel() ** 2, atol=1e-7)
