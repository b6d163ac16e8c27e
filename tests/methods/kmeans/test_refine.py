from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy import sparse

from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, kmeans

GRID = 10.0 * np.mgrid[:6, :6].reshape(2, -1).T
NOISE = np.random.default_rng(0).normal(size=(36, 100, 2))
X = (GRID[:, None] + NOISE).reshape(-1, 2)
PLANTED_COST = ((NOISE - NOISE.mean(axis=1, keepdims=True)) ** 2).sum()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("matrix", [X, sparse.csr_array(X)], ids=["dense", "sparse"])
def test_refinement_finds_planted_clusters_that_lloyd_misses(matrix, seed):
    stuck = kmeans(matrix, 36, init="random", refine=False, random_state=seed)
    assert stuck.inertia > 1.5 * PLANTED_COST
    assert kmeans(matrix, 36, init="random", random_state=seed).inertia == pytest.approx(PLANTED_COST)


@pytest.mark.parametrize("weights", [None, np.full(len(X), 2.0)])
def test_refinement_on_a_sample_finishes_on_all_rows(weights):
    result = fit_kmeans(X, 36, KMeansSettings(init="random"), weights=weights, refine_sample=900)
    assert result.inertia == pytest.approx(PLANTED_COST * (1 if weights is None else 2))
    assert [step.kind for step in result.trace].count("relocate") == 1


def test_the_trace_shows_the_run_getting_stuck_and_getting_out():
    stuck, refined = (kmeans(X, 36, init="random", refine=refine).trace for refine in (False, True))
    assert [step.cost for step in refined[36 : len(stuck)]] == [step.cost for step in stuck[36:]]
    assert refined[len(stuck)].kind == "relocate"
    pairs = list(pairwise(refined[36:]))
    assert all(b.cost <= a.cost * (1 + 1e-12) for a, b in pairs if b.kind != "relocate")
    optima = [a.cost for a, b in pairs if b.kind == "relocate"] + [refined[-1].cost]
    assert all(later < earlier for earlier, later in pairwise(optima))


def test_small_columns_mostly_reach_the_optimum_found_by_brute_force():
    reached = {False: 0, True: 0}
    for values in np.sort(np.random.default_rng(0).normal(size=(20, 14))):
        splits = (np.split(values, cuts) for cuts in combinations(range(1, 14), 3))
        lowest = min(sum(len(part) * part.var() for part in parts) for parts in splits)
        for refine in reached:
            reached[refine] += kmeans(values, 4, refine=refine).inertia == pytest.approx(lowest)
    assert reached[False] < 17 <= reached[True]


def test_restarts_keep_each_cost_and_the_best_trace():
    result = kmeans(X, 36, init="random", refine=False, n_init=6)
    assert len(set(result.restart_costs)) == 6
    assert result.restart_costs[0] == kmeans(X, 36, init="random", refine=False).inertia
    assert result.inertia == result.restart_costs.min() == result.trace[-1].cost
