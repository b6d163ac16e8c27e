"""A default model follows the clusters, and holds no row."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import AffinityPropagation, Birch
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._analysis.core import limits
from clusterlab._methods.distances import EUCLIDEAN
from clusterlab._model import summaries

RNG = np.random.default_rng(0)
ROWS = RNG.normal(size=(300, 3)) + 6 * np.eye(3)[np.arange(300) % 3]

pytestmark = pytest.mark.panels()


def numbers_in(model, tmp_path):
    model.save(tmp_path / "model.json")
    found = []
    json.loads((tmp_path / "model.json").read_text(), parse_float=lambda text: found.append(float(text)))
    return np.array(found)


def n_cells_held(model, rows, tmp_path):
    return np.count_nonzero(
        cdist(rows.reshape(-1, 1), numbers_in(model, tmp_path)[:, None]).min(axis=1) < 1e-9
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "hdbscan"},
        {"method": "tree", "linkage": "average"},
        {"method": "mixture"},
        {"transform": "rank"},
        {"labels": np.arange(300) % 7 - 1},
        {"method": AffinityPropagation(preference=-300)},
        {"method": Birch()},
    ],
    ids=str,
)
@pytest.mark.parametrize("is_edited", [False, True])
def test_no_value_of_any_row_is_in_the_file(settings, is_edited, tmp_path):
    w = cl.ClusterExplorer(ROWS, 3, **settings)
    if is_edited:
        w.make_cluster(range(7))
    assert n_cells_held(w.to_model(), ROWS, tmp_path) == 0
    assert not re.search("holds|give", repr(w.to_model()))


@pytest.mark.parametrize("settings", [{"method": "hdbscan"}, {"transform": "rank"}])
def test_kept_rows_are_found_by_the_same_search_and_are_declared(settings, tmp_path):
    model = cl.ClusterExplorer(ROWS, 3, **settings).to_model(keep_rows=True)
    assert (n_cells_held(model, ROWS, tmp_path), "holds" in repr(model)) == (ROWS.size, True)


def test_micro_clusters_of_single_rows_are_not_held(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "EXACT_NARROW_TREE_ROWS", 100)
    monkeypatch.setattr(limits, "MICRO_CLUSTERS", 150)
    w = cl.ClusterExplorer(ROWS, 3, method="tree")
    assert n_cells_held(w.to_model(), ROWS, tmp_path) == 0 < n_cells_held(w.to_model(True), ROWS, tmp_path)


def test_each_exception_is_named():
    table = pd.DataFrame({"x": [*ROWS[:, 0], 99], "job": ["clerk", "nurse"] * 150 + ["queen"]})
    printed = repr(cl.ClusterExplorer(table, 3, columns=["x", "job"], scale="none").to_model())
    assert "Cluster 2 has fewer than 5 rows" in printed
    assert 'levels of "job" that fewer than 5 rows have' in printed


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_every_row_is_in_one_group_of_five_or_more(form):
    labels = np.repeat([-1, 0, 1, 2], [3, 5, 2, 290])
    # The means of the rows of an identity matrix show who is in each group.
    means = summaries.summarise(form(np.eye(300)), labels, EUCLIDEAN).means
    members = sparse.csr_array(means).toarray() > 0
    assert (members.sum(axis=1).min(), set(members.sum(axis=0))) == (5, {1})


@pytest.mark.parametrize("shape", [cl.datasets.rings, cl.datasets.moons])
@pytest.mark.parametrize("settings", [{"method": "hdbscan"}, {"method": "tree", "linkage": "single"}])
def test_rings_and_moons_are_followed_and_the_share_is_true(shape, settings):
    w, fresh = cl.ClusterExplorer(shape().data, 2, **settings), shape(random_state=5)
    model = w.to_model()
    share = (model.predict(shape().data) == w.labels_).mean()
    said = re.search(r"reproduces (all|[\d.]+)", repr(model))[1]
    assert share >= 0.99
    assert share == pytest.approx(1 if said == "all" else float(said) / 100, abs=0.001)
    assert adjusted_rand_score(model.predict(fresh.data), fresh.labels) > 0.95


def test_noise_and_far_rows_stay_noise():
    rows = cl.datasets.outliers(600).data
    w = cl.ClusterExplorer(rows, method="hdbscan")
    found = w.to_model().predict(np.vstack([rows, [1e4, 0]]))
    assert (found[:-1] == w.labels_).mean() > 0.98
    assert (found[:-1][w.labels_ < 0] < 0).mean() > 0.8
    assert found[-1] == -1


def test_a_large_table_is_summarised_by_a_sample_that_keeps_small_clusters():
    rows = np.vstack([RNG.normal(size=(60_000, 2)), RNG.normal(9, 0.1, (6, 2))])
    labels = np.append(np.hypot(*rows[:-6].T) > 1, [2] * 6)
    predictor = summaries.summarise(rows, labels, EUCLIDEAN)
    assert len(predictor.means) <= 2_000
    assert ((predictor(rows) == labels).mean() > 0.99, predictor(rows[-6:]).tolist()) == (True, [2] * 6)
