import pickle

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_worker

from clusterlab._methods.kmeans import kmeans, on_dask
from tests.processes import run_python

RNG = np.random.default_rng(0)
X = RNG.normal(scale=4, size=(12, 3))[RNG.integers(12, size=3000)] + RNG.normal(size=(3000, 3))


def assert_same(ours, expected):
    assert isinstance(ours.labels, da.Array)
    np.testing.assert_array_equal(ours.labels.compute(), expected.labels)
    np.testing.assert_allclose(ours.centers, expected.centers, atol=1e-9)
    assert ours.inertia == pytest.approx(expected.inertia, rel=1e-10)


@pytest.mark.parametrize("chunks", [(700, 2), ((1, 0, 2999), 3)])
@pytest.mark.parametrize("weights", [None, np.arange(3000) // 1000])
def test_same_start_takes_the_same_steps_as_in_memory(chunks, weights):
    settings = {"init": X[:6], "refine": False, "tol": 0, "sample_weight": weights}
    ours, expected = kmeans(da.from_array(X, chunks), 6, **settings), kmeans(X, 6, **settings)
    assert_same(ours, expected)
    np.testing.assert_allclose([step.cost for step in ours.trace], [step.cost for step in expected.trace])
    with pytest.raises(ValueError, match="only centres and costs"):
        ours.trace.labels_at(-1)


def test_an_array_within_the_sample_size_is_seeded_and_refined_as_in_memory():
    ours = kmeans(da.from_array(X, (1500, 3)), 12, init="random")
    assert "relocate" in [step.kind for step in ours.trace]
    assert_same(ours, kmeans(X, 12, init="random"))


def test_distinct_rows_that_the_sample_misses_still_get_clusters(monkeypatch):
    monkeypatch.setattr(on_dask, "SAMPLE_ROWS", 10)
    column = np.zeros(5000)
    column[[17, 4321]] = 1e12, 3
    with pytest.warns(UserWarning, match="only 3 distinct rows"):
        result = kmeans(da.from_array(column, 2000), 4)
    assert sorted(result.centers.ravel()) == [0, 3, 1e12]
    assert result.inertia == 0


def test_a_filtered_frame_has_unknown_block_sizes():
    frame = dd.from_pandas(pd.DataFrame(X, columns=list("abc")), npartitions=3)
    settings = {"init": X[:3], "refine": False}
    assert_same(kmeans(frame[frame.a > 0], 3, **settings), kmeans(X[X[:, 0] > 0], 3, **settings))


@pytest.mark.parametrize("as_array", [False, True])
def test_weights_may_be_a_frames_column_of_unknown_length(as_array):
    table = pd.DataFrame(X, columns=list("abc")).assign(weight=np.arange(3000) % 4)
    frame, kept = dd.from_pandas(table, npartitions=3).query("a > 0"), table.query("a > 0")
    weights = frame.weight.to_dask_array() if as_array else frame.weight
    settings = {"init": X[:3], "refine": False}
    assert_same(
        kmeans(frame[list("abc")], 3, sample_weight=weights, **settings),
        kmeans(kept[list("abc")], 3, sample_weight=kept.weight, **settings),
    )
    assert not as_array or np.isnan(weights.shape[0])
    with pytest.raises(ValueError, match=f"each of the 3,000 rows, but its shape is .{len(kept)},"):
        kmeans(da.from_array(X), 3, sample_weight=weights)


def test_bad_values_name_their_block():
    spoiled = X.copy()
    spoiled[2005, 1] = np.nan
    with pytest.raises(ValueError, match=r"starts at row 2,000.*NaN.*row 5, column 1"):
        kmeans(da.from_array(spoiled, (1000, 3)), 3)
    with pytest.raises(ValueError, match="holds -1"):
        kmeans(da.from_array(X), 3, sample_weight=da.full(3000, -1))


def test_a_cluster_gives_the_in_memory_result_and_sends_the_client_no_rows(monkeypatch):
    def block(seed):
        return np.random.default_rng(seed).normal(size=(20_000, 3)) + 6 * np.eye(3)[seed % 3]

    def block_on_a_worker(seed):
        get_worker()  # Raises anywhere else.
        return block(seed)

    monkeypatch.setattr(on_dask, "SAMPLE_ROWS", 2000)
    whole = np.vstack([block(seed) for seed in range(4)])
    array = da.vstack(
        [da.from_delayed(dask.delayed(block_on_a_worker)(s), (20_000, 3), float) for s in range(4)]
    )
    settings = {"init": whole[:3], "refine": False}
    expected = kmeans(whole, 3, **settings)
    gathered = []
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with cluster, Client(cluster) as client:
        gather = client.gather

        def watched_gather(*arguments, **keywords):
            result = gather(*arguments, **keywords)
            gathered.append(len(pickle.dumps(result)))
            return result

        monkeypatch.setattr(client, "gather", watched_gather)
        ours, by_default = kmeans(array, 3, **settings), kmeans(array, 3)
        assert 0 < max(gathered) < 5000
        assert_same(ours, expected)
    assert by_default.inertia <= 1.001 * expected.inertia


def test_dask_is_not_imported_for_other_data():
    code = (
        "import sys; from clusterlab._methods.kmeans import kmeans; kmeans([0, 1, 5], 2); print(*sys.modules)"
    )
    modules = run_python(code).split()
    assert "numba" in modules
    assert "dask" not in modules
