"""Hartigan-Wong, MacQueen and the exact solver, against brute force."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy import sparse

import clusterlab as cl

SIX = np.array([0, 1, 2, 10, 11, 12.0])
ALGORITHMS = ["hartigan-wong", "macqueen", "exact"]


def partition_cost(X, labels, weights):
    return sum(
        weights[rows] @ np.square(X[rows] - np.average(X[rows], 0, weights[rows])).sum(axis=1)
        for rows in (labels == cluster for cluster in np.unique(labels))
    )


@pytest.mark.parametrize("seed", range(12))
def test_no_single_move_improves_hartigan_wong(seed):
    rng = np.random.default_rng(seed)
    X, weights = rng.normal(size=(40, 3)), rng.uniform(0.2, 3, 40) if seed % 2 else np.ones(40)
    result = cl.kmeans(X, 5, algorithm="hartigan-wong", refine=seed % 3 == 0, sample_weight=weights)
    assert result.converged
    assert result.inertia == pytest.approx(partition_cost(X, result.labels, weights))
    for row, cluster in np.ndindex(40, 5):
        moved = np.where(np.arange(40) == row, cluster, result.labels)
        assert partition_cost(X, moved, weights) >= result.inertia - 1e-9


def test_hartigan_wong_leaves_a_fixed_point_of_lloyds():
    settings = {"init": [1, 3.5], "refine": False}
    assert cl.kmeans([0, 2, 3.5], 2, **settings).inertia == 2
    assert cl.kmeans([0, 2, 3.5], 2, algorithm="hartigan-wong", **settings).inertia == 1.125


@pytest.mark.parametrize("seed", range(4))
def test_macqueens_single_pass_is_the_textbook_rule(seed):
    X = np.random.default_rng(seed).normal(size=(200, 2))
    centers, counts = X[:4].copy(), np.ones(4)
    for row in X[4:]:
        nearest = np.square(centers - row).sum(axis=1).argmin()
        counts[nearest] += 1
        centers[nearest] += (row - centers[nearest]) / counts[nearest]
    result = cl.kmeans(X, 4, init=X[:4], algorithm="macqueen", max_iter=1, refine=False)
    np.testing.assert_allclose(result.centers, centers)
    assert {step.kind for step in result.trace[:-1]} == {"arrive"}


@pytest.mark.parametrize("algorithm", ["hartigan-wong", "macqueen"])
@pytest.mark.parametrize("seed", range(4))
def test_traces_replay_costs_fall_and_sparse_agrees(algorithm, seed):
    X = np.random.default_rng(seed).normal(size=(150, 4)).clip(0)
    result = cl.kmeans(X, 6, algorithm=algorithm, refine=False, random_state=seed)
    costs = [step.cost for step in result.trace if not np.isnan(step.cost)]
    assert all(after <= before + 1e-9 for before, after in pairwise(costs))
    for index, step in enumerate(result.trace):
        if not np.isnan(step.cost):
            assert step.cost == pytest.approx(
                np.square(X - step.centers[result.trace.labels_at(index)]).sum()
            )
    assert result.inertia == pytest.approx(partition_cost(X, result.labels, np.ones(150)))

    given = {"algorithm": algorithm, "refine": False, "init": X[-6:] + np.arange(6)[:, None] / 100}
    np.testing.assert_array_equal(
        cl.kmeans(sparse.csr_array(X), 6, **given).labels, cl.kmeans(X, 6, **given).labels
    )


def brute_force(values, weights, k, loss):
    if loss != "squared":  # Some optimum has every centre on a value.
        phi = cl.Loss("absolute") if loss == "absolute" else loss
        return min(
            weights @ phi(abs(values[:, None] - centers).min(axis=1)) for centers in combinations(values, k)
        )
    ranks = values.argsort().argsort()
    borders = combinations(range(1, len(values)), k - 1)
    return min(
        partition_cost(values[:, None], np.searchsorted(cut, ranks, "right"), weights) for cut in borders
    )


@pytest.mark.parametrize(
    "loss", ["squared", "absolute", cl.Loss("absolute", cap=1), cl.Loss("absolute", cap=0.3)]
)
@pytest.mark.parametrize("seed", range(25))
def test_the_exact_solver_equals_brute_force(loss, seed):
    rng = np.random.default_rng(seed)
    values = rng.standard_t(2, 11) if seed % 3 else rng.permutation([*range(6), *rng.integers(0, 6, 5)]) / 2
    weights, k = rng.uniform(0.1, 4, 11) if seed % 2 else np.ones(11), 1 + seed % 5
    result = cl.kmeans(values, k, algorithm="exact", loss=loss, sample_weight=weights)
    optima = [brute_force(values, weights, count, loss) for count in range(1, k + 1)]
    np.testing.assert_allclose([step.cost for step in result.trace], optima, atol=1e-9)
    np.testing.assert_array_equal(result.trace.labels_at(-1), result.labels)


def test_the_exact_solver_equals_the_quadratic_programme():
    values = np.sort(np.random.default_rng(0).exponential(size=300))
    costs = np.full((301, 301), np.inf)
    for first, last in combinations(range(301), 2):
        costs[first, last] = values[first:last].var() * (last - first)
    best = costs[0]
    for _ in range(11):
        best = (best[:, None] + costs).min(axis=0)
    assert cl.kmeans(values, 12, algorithm="exact").inertia == pytest.approx(best[-1])


@pytest.mark.parametrize("loss", ["squared", "absolute", "truncated"])
def test_tight_groups_far_apart_are_solved_exactly(loss):
    values = np.concatenate([SIX - 1e13, SIX, SIX + 1e12])
    assert cl.kmeans(values, 6, algorithm="exact", loss=loss).inertia == 12


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_hard_inputs(algorithm):
    for X in (SIX + 1.7e9, sparse.csr_array(SIX[:, None] + 1.7e9), (SIX + 1e5).astype(np.float32)):
        assert cl.kmeans(X, 2, algorithm=algorithm).inertia == pytest.approx(4)
    with pytest.warns(UserWarning, match="only 3 distinct rows"):
        few = cl.kmeans([2, 2, 2, 5, 5, 9, 9], 5, algorithm=algorithm)
    assert (few.inertia, len(few.centers)) == (0, 3)
    assert cl.kmeans([5, 7, 12, 17], 4, init=[10, 16, 1, 18], algorithm=algorithm, refine=False).inertia == 0
    costs = [cl.kmeans([0, 1, 5, 12], k, algorithm=algorithm).inertia for k in range(1, 5)]
    assert costs == pytest.approx([89, 14, 0.5, 0])
    assert cl.kmeans(
        [*SIX, 1e6], 2, algorithm=algorithm, sample_weight=[1] * 6 + [0]
    ).inertia == pytest.approx(4)
    with pytest.raises(ValueError, match="scale"):
        cl.kmeans(SIX * 1e200, 2, algorithm=algorithm)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"algorithm": "exact"}, "needs one column, not 2"),
        ({"algorithm": "elkan"}, "algorithm must be one of"),
        ({"algorithm": "macqueen", "loss": "absolute"}, "needs the squared loss"),
        ({"algorithm": "exact", "loss": cl.Loss(np.sqrt)}, "truncated losses only"),
    ],
)
def test_refusals_name_the_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        cl.kmeans(SIX.reshape(3, 2), 2, **settings)
