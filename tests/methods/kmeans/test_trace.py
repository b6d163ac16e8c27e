import dataclasses
import pickle

import numpy as np
import pytest
from scipy import sparse

from clusterlab._kernels.progress import watching
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, kmeans, recorder

X = np.random.default_rng(0).random((5000, 2))


def array_bytes(steps):
    centers = {id(step.centers): step.centers.nbytes for step in steps if step.kind != "seed"}
    return sum(centers.values()) + sum(step.rows.nbytes + step.labels.nbytes for step in steps)


@pytest.mark.parametrize("budget", [0, 8000])
@pytest.mark.parametrize(
    "matrix", [X, sparse.random_array((600, 900), density=0.02, random_state=0)], ids=["tall", "wide"]
)
def test_a_folded_trace_fits_its_budget_and_agrees_with_the_full_one(matrix, budget, monkeypatch):
    full = kmeans(matrix, 30, init="random", tol=0).trace
    monkeypatch.setattr(recorder, "TRACE_BYTES", budget)
    folded = kmeans(matrix, 30, init="random", tol=0).trace
    assert 31 < len(folded) < len(full)
    assert array_bytes(folded) <= budget + 2 * array_bytes(folded[30:31])
    originals = np.cumsum([1 + step.skipped for step in folded]) - 1
    assert originals[-1] == len(full) - 1
    for index, original in enumerate(originals):
        np.testing.assert_array_equal(folded[index].centers, full[original].centers)
        np.testing.assert_array_equal(folded.labels_at(index), full.labels_at(original))


def test_steps_stream_as_growing_prefixes_of_the_trace():
    heard = []
    trace = fit_kmeans(X, 12, KMeansSettings(init="random"), on_step=heard.append).trace
    assert [len(steps) for steps in heard[:20]] == list(range(1, 21))
    assert all(steps == list(trace[: len(steps)]) for steps in heard)
    assert len(heard[-1]) == len(trace)


def test_a_watcher_can_cancel_between_steps():
    heard = []

    def cancel_after_six_steps(_):
        if len(heard) >= 6:
            raise InterruptedError

    with watching(cancel_after_six_steps), pytest.raises(InterruptedError):
        fit_kmeans(X, 4, KMeansSettings(), on_step=heard.append)
    assert len(heard) == 6


def test_results_are_frozen_and_picklable():
    result = kmeans(X, 200, refine=False)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.inertia = 0
    copy = pickle.loads(pickle.dumps(result))
    np.testing.assert_array_equal(copy.trace.labels_at(-1), result.labels)
    np.testing.assert_array_equal(copy.trace[-1].centers, result.centers)
