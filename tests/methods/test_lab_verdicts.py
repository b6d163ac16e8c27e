"""The lab's verdicts, against local optima that Lloyd's steps find on a fine grid from many starts."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab._methods.consistency import describe_result

LOSSES = {"squared": np.square, "absolute": np.abs, "truncated": lambda reach: np.minimum(abs(reach), 1)}
LINES = {
    "normal": [(1, stats.norm())],
    "uniform": [(1, stats.uniform())],
    "exponential": [(1, stats.expon())],
    "cauchy": [(1, stats.cauchy())],
    "mixture": [(0.6, stats.norm(-2, 1)), (0.4, stats.norm(2, 0.7))],
    "mixture-of-3": [(0.3, stats.norm(-4, 0.8)), (0.45, stats.norm(0, 1)), (0.25, stats.norm(5, 0.9))],
}


def optima_on_line(name, k, loss, n_starts=60, n_steps=1000):
    """The cost and centres of the best local optimum, and of the next if there is one."""
    edges = np.linspace(*{"uniform": (0, 1), "exponential": (0, 40)}.get(name, (-20, 20)), 80_001)
    below = sum(share * part.cdf(edges) for share, part in LINES[name])
    places, masses = (edges[1:] + edges[:-1]) / 2, np.diff(below)
    moments = np.append(0, np.cumsum(places * masses))
    levels = np.random.default_rng(0).uniform(0.02, 0.98, (n_starts, k))
    centers = np.sort(np.interp(levels, below, edges))
    for _ in range(n_steps):
        borders = (centers[:, 1:] + centers[:, :-1]) / 2
        borders = np.pad(borders, ((0, 0), (1, 1)), constant_values=(edges[0], edges[-1]))
        ends = np.array([borders[:, :-1], borders[:, 1:]])
        if loss == "truncated":
            ends = np.clip(ends, centers - 1, centers + 1)
        low, high = np.interp(ends, edges, below)
        if loss == "squared":
            centers = np.diff(np.interp(ends, edges, moments), axis=0)[0] / (high - low)
        else:
            centers = np.interp((low + high) / 2, below, edges)
    _, firsts = np.unique(centers.round(2), axis=0, return_index=True)
    beyond = 1 - masses.sum()  # Only the Cauchy has any, and there each draw costs the cap.
    found = [
        (beyond + masses @ LOSSES[loss](cdist(each[:, None], places[:, None]).min(axis=0)), each)
        for each in centers[firsts]
    ]
    best, *others = sorted(found, key=lambda pair: pair[0])
    return best, next((other for other in others if cl.hausdorff(other[1], best[1]) > 0.1), None)


def check_on_line(name, k, loss):
    (least, best), rival = optima_on_line(name, k, loss)
    result = cl.consistency(name, k, loss=loss, sizes=[50], n_paths=2)
    assert result.population_cost == pytest.approx(least, rel=2e-5)
    assert cl.hausdorff(result.population_centers, best) < 0.02
    is_close = rival is not None and rival[0] < 1.01 * least
    assert describe_result(result).startswith("A near tie" if is_close else "The centres converge")
    if is_close:
        assert result.rival_cost == pytest.approx(rival[0], rel=2e-5)
    return is_close


@pytest.mark.parametrize(
    ("name", "k", "loss", "is_close"),
    [
        ("normal", 9, "squared", False),
        ("exponential", 6, "squared", False),
        ("uniform", 10, "absolute", False),
        ("cauchy", 3, "truncated", False),
        ("mixture", 6, "absolute", False),
        ("mixture-of-3", 8, "squared", True),
        ("mixture-of-3", 8, "truncated", True),
    ],
)
def test_a_near_tie_has_a_second_optimum(name, k, loss, is_close):
    assert check_on_line(name, k, loss) == is_close


def test_slow_convergence_is_not_called_a_tie():
    """A log-concave density has one local optimum (Fleischer, 1964), however flat the cost is around it."""
    result = cl.consistency("normal", 10, sizes=[100, 1000, 10_000], n_paths=7)
    assert result.rival_centers is None
    assert describe_result(result).startswith("The centres converge")
    assert "flat" in describe_result(result)


def test_costs_that_differ_by_less_than_their_error_decide_nothing():
    close, clear = (cl.consistency("mixture-2d", k, sizes=[50], n_paths=1) for k in (5, 3))
    assert describe_result(close).startswith("Too close to tell")
    assert 0 <= close.rival_cost / close.population_cost - 1 <= close.cost_error
    assert describe_result(clear).startswith("The centres converge")


@pytest.mark.parametrize(("k", "opening"), [(1, "The centres converge"), (6, "The theorem does not apply")])
def test_a_round_cloud_ties_exactly_once_turning_moves_a_centre(k, opening):
    assert describe_result(cl.consistency("normal-2d", k, sizes=[50], n_paths=1)).startswith(opening)


def test_a_saddle_in_a_flat_valley_is_no_rival():
    """The largest component's two centres can turn at almost no cost, but only one direction is a minimum."""
    result = cl.consistency("mixture-2d", 4, loss="absolute", sizes=[50], n_paths=1)
    assert describe_result(result).startswith("The centres converge")
