"""Past the stated sizes the explorer samples, says so, and still covers every row."""

import dask.array as da
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._analysis.core import limits
from clusterlab._widgets.explorer.views.steps import LABEL_BYTES
from clusterlab._widgets.runtime.wire import pack


@pytest.mark.parametrize(("n_columns", "spread", "k"), [(2, 2, 5), (16, 3, 8), (4, 1, 40)])
def test_the_estimated_mean_silhouette_is_within_a_hundredth(n_columns, spread, k):
    X = cl.datasets.blobs(25_000, n_clusters=5, n_columns=n_columns, spread=spread).data
    w = cl.ClusterExplorer(X, k)
    assert w.silhouette_samples_.mean() == pytest.approx(cl.silhouette_samples(X, w.labels_).mean(), abs=0.01)
    assert 0 < w.wait()._silhouettes["error"] < 0.01


def test_each_approximation_is_said_and_one_setting_ends_them():
    data = cl.datasets.blobs(21_000, n_clusters=4, n_columns=9)
    w = cl.ClusterExplorer(data.data, 4, method="tree")
    assert len(w.linkage_matrix_) < 2000
    assert adjusted_rand_score(w.labels_, data.labels) > 0.99
    for words in ("Silhouettes are estimated", "micro-clusters", "measures by k come from a sample"):
        assert any(words in notice and "exact=True" in notice for notice in w.notices_)
    w.exact = True
    assert len(w.linkage_matrix_) == 20_999
    assert w.notices_ == []


@pytest.mark.parametrize(("linkage", "is_exact"), [("ward", True), ("single", True), ("average", False)])
def test_narrow_rows_keep_their_exact_tree_where_that_is_cheap(linkage, is_exact):
    X = cl.datasets.blobs(21_000).data
    w = cl.ClusterExplorer(X, 3, linkage=linkage, scale="none")
    assert np.array_equal(w.linkage_matrix_, cl.linkage(X, linkage)) == is_exact
    assert any("micro-clusters" in notice for notice in w.notices_) != is_exact


def test_micro_clusters_that_are_seeded_by_cells_fit_about_as_well(monkeypatch):
    data = cl.datasets.blobs(1500, n_clusters=6, n_columns=40)
    monkeypatch.setattr(limits, "EXACT_WIDE_TREE_ROWS", 1000)
    monkeypatch.setattr(limits, "MICRO_CLUSTERS", 150)
    costs = []
    for work in limits.SEEDING_WORK, 0:
        monkeypatch.setattr(limits, "SEEDING_WORK", work)
        w = cl.ClusterExplorer(data.data, 6, method="tree", scale="none")
        assert adjusted_rand_score(w.labels_, data.labels) > 0.99
        assert 135 < len(w.linkage_matrix_) < 150
        costs.append(cl.cost(data.data, w._session.run.plan.tree.micro_clusters.centers))
    assert costs[0] != costs[1] == pytest.approx(costs[0], rel=0.03)


@pytest.mark.parametrize(("n_columns", "is_exact"), [(128, True), (200, False)])
def test_wide_rows_get_estimated_silhouettes_sooner(monkeypatch, n_columns, is_exact):
    monkeypatch.setattr(limits, "EXACT_SILHOUETTE_ROWS", 3500)
    X = cl.datasets.blobs(3500, n_columns=n_columns).data
    w = cl.ClusterExplorer(X, 3, scale="none")
    assert w.silhouette_samples_.mean() == pytest.approx(cl.silhouette_samples(X, w.labels_).mean(), abs=0.01)
    assert any("Silhouettes are estimated" in notice for notice in w.notices_) != is_exact
    w.close()


def test_a_long_run_is_sent_within_its_budget():
    n_rows = 300_000
    w = cl.ClusterExplorer(cl.datasets.uniform(n_rows).data, 30, tol=0, init="random", refine=False)
    assert 2 * sum(len(step.rows) for step in w.trace_[32:]) > LABEL_BYTES / 2
    assert sum(map(len, pack(w.wait()._trace).values())) < LABEL_BYTES + 2 * n_rows + 200_000


def test_200_clusters_and_100_000_sparse_columns():
    X = sparse.random_array((250, 100_000), density=1e-4, random_state=np.random.default_rng(0))
    w = cl.ClusterExplorer(X, 200, init="random", refine=False)
    assert w.n_clusters_ == 200 == len(set(w.labels_))
    assert np.isfinite(w.silhouette_samples_).all()


def test_a_dask_array_is_sampled_and_labelled_lazily():
    data = cl.datasets.blobs(150_000)
    blocks = da.from_array(data.data, chunks=(40_000, 2))
    w = cl.ClusterExplorer(blocks, 3)
    assert "100,000 of 150,000 rows (a sample)" in repr(w)
    labels = w.predict(blocks)
    assert isinstance(labels, da.Array)
    assert adjusted_rand_score(labels.compute(), data.labels) > 0.99
