import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse

from clusterlab._kernels import pool
from clusterlab._methods.kmeans import kmeans
from tests.processes import run_python

RNG = np.random.default_rng(0)
PROBLEMS = {
    "equal optima": (np.array([[0, 0], [0, 1], [1, 0], [1, 1]]).repeat(500, axis=0), 2),
    "many spans": (RNG.normal(size=(40_000, 12)), 20),
    "sparse": (sparse.random_array((6000, 300), density=0.1, random_state=0), 9),
}


def fingerprint(X, k, seed=0):
    result = kmeans(X, k, max_iter=4, random_state=seed)
    return result.labels.tobytes(), result.centers.tobytes(), result.inertia


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_any_number_of_threads_gives_the_same_bits(problem, monkeypatch):
    outcomes = set()
    for threads in (1, 2, 8):
        with ThreadPoolExecutor(threads) as helpers:
            monkeypatch.setattr(pool, "THREADS", threads)
            monkeypatch.setattr(pool, "_helpers", helpers)
            outcomes.add(fingerprint(*problem))
    assert len(outcomes) == 1


def test_calls_from_several_threads_at_once():
    def fit(seed):
        return fingerprint(*PROBLEMS["many spans"], seed)

    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(fit, range(4))) == list(map(fit, range(4)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
def test_a_forked_child_gets_the_same_result():
    code = """
import os, numpy as np
from clusterlab._methods.kmeans import kmeans
X = np.random.default_rng(0).normal(size=(40_000, 12))
expected = kmeans(X, 20, refine=False).inertia
if os.fork() == 0:
    os._exit(kmeans(X, 20, refine=False).inertia != expected)
assert os.wait()[1] == 0
"""
    run_python(code, NUMBA_NUM_THREADS="2")


def test_a_processor_without_wide_vectors_gets_the_same_labels(tmp_path):
    X, k = PROBLEMS["many spans"]
    expected = [kmeans(rows, k, init=rows[:k], refine=False, max_iter=9).labels for rows in (X[:, :2], X)]
    np.savez(tmp_path / "problem.npz", X=X, expected=expected)
    code = f"""
import sys, numpy as np
from clusterlab._methods.kmeans import kmeans
X, expected = np.load(sys.argv[1]).values()
for rows, labels in zip((X[:, :2], X), expected):
    np.testing.assert_array_equal(kmeans(rows, {k}, init=rows[:{k}], refine=False, max_iter=9).labels, labels)
"""
    run_python(code, tmp_path / "problem.npz", NUMBA_CPU_NAME="generic")
