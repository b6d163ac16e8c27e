"""What a model predicts, against the widget's labels and against other libraries."""

import dataclasses
import pickle

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import clusterlab as cl
from clusterlab._analysis.core import limits
from clusterlab._methods.distances import DISTANCES
from clusterlab._model.sampling import follow_shapes
from clusterlab._tables.prepare.transforms import rank
from tests.model.tables import SETTINGS, customers
from tests.processes import run_python

RINGS, NOISY = cl.datasets.rings(), cl.datasets.outliers(300).data
WIDE = np.random.default_rng(0).normal(size=(300, 12)) + 4 * np.eye(12)[np.arange(300) % 3]
TABLE, TREE = customers(120, 0), {"method": "tree", "linkage": "average"}
CASES = {
    "k-means": (TABLE, SETTINGS),
    "ward": (TABLE, SETTINGS | {"method": "tree"}),
    "given": (TABLE, SETTINGS | {"labels": "plan"}),
    "rings": (RINGS.data, {"n_clusters": 2, "method": "tree", "linkage": "single"}),
    "noise": (NOISY, {"method": cluster.DBSCAN(0.8)}),
    "nothing": (NOISY, {"method": cluster.DBSCAN(1e-9)}),
    "pipeline": (NOISY, {"method": make_pipeline(MinMaxScaler(), cluster.KMeans(5))}),
    "mixture": (TABLE, SETTINGS | {"method": "mixture", "covariance": "tied"}),
    "hdbscan": (NOISY, {"method": "hdbscan"}),
    "wide hdbscan": (WIDE, {"method": "hdbscan"}),
    "edited": (TABLE, SETTINGS),
    "edited hdbscan": (NOISY, {"method": "hdbscan"}),
    "auto": (RINGS.data, {"method": "auto"}),
    "their mixture": (NOISY, {"method": GaussianMixture(4)}),
    "manhattan": (WIDE, TREE | {"metric": "manhattan", "scale": "robust"}),
    "correlation": (WIDE, TREE | {"metric": "correlation"}),
    "sparse": (sparse.csr_array(WIDE * (WIDE > 0)), TREE | {"metric": "cosine", "transform": "log"}),
    "precomputed": (cdist(NOISY, NOISY), TREE | {"metric": "precomputed"}),
}

IN_A_NEW_PROCESS = """
import pathlib, pickle, sys
import clusterlab as cl
results = {}
for name, tables in pickle.loads(pathlib.Path("tables").read_bytes()).items():
    model = cl.Model.load(name)
    results[name] = [(model.predict(table), model.predict_names(table)) for table in tables]
assert not {"traitlets", "anywidget", "IPython", "sklearn", "matplotlib"} & set(sys.modules)
pathlib.Path("results").write_bytes(pickle.dumps(results))
"""

pytestmark = pytest.mark.panels()


def other_rows(data):
    if isinstance(data, pd.DataFrame):
        return customers(200, 1)
    return data * np.random.default_rng(1).uniform(0.7, 1.3, data.shape)


def test_a_new_process_gives_the_labels_and_names_without_the_widgets(tmp_path):
    tables, expected = {}, {}
    for name, (data, settings) in CASES.items():
        w = cl.ClusterExplorer(data, **{"n_clusters": 3} | settings, background=False)
        if name.startswith("edited"):
            w.split(0, 3)
            w.merge(0, 1)
            w.make_cluster(range(10))
        w.names = {0: 'The "first" 群'} if w.n_clusters_ else {}
        w.to_model(keep_rows=True).save(tmp_path / name)
        tables[name] = data, other_rows(data)
        expected[name] = w.labels_, w.names, w.predict(tables[name][1])
        w.close()
    (tmp_path / "tables").write_bytes(pickle.dumps(tables))
    run_python(IN_A_NEW_PROCESS, folder=tmp_path)
    output = (tmp_path / "results").read_bytes()
    for name, ((labels, names), (new_labels, _)) in pickle.loads(output).items():
        fitted, texts, predicted = expected[name]
        assert_array_equal(labels, fitted, name)
        assert names.tolist() == [None if at < 0 else texts.get(at, str(at)) for at in fitted], name
        assert_array_equal(new_labels, predicted, name)


def test_new_rows_follow_the_rings_and_the_model_says_that_it_holds_rows():
    model = cl.ClusterExplorer(RINGS.data, 2, method="tree", linkage="single").to_model(keep_rows=True)
    fresh = cl.datasets.rings(random_state=5)
    assert adjusted_rand_score(model.predict(fresh.data), fresh.labels) == 1
    assert f"holds {len(RINGS.data)} sample rows" in repr(model)
    assert "holds" not in repr(cl.ClusterExplorer(RINGS.data, 2).to_model())


def test_a_far_row_is_noise_only_where_the_method_finds_noise():
    far = [[1e4, 1e4], [-1e4, 0], [0, -1e4]]
    core = NOISY[cluster.DBSCAN(0.8).fit_predict(NOISY) >= 0]
    inside = np.vstack([core, (core[:1] + core.mean(axis=0)) / 2])
    labels = np.append(np.zeros(len(core), int), -1)  # No noise lies outside, for a far row to join.
    assert cl.ClusterExplorer(inside, labels=labels).predict(far).tolist() == [-1] * 3
    assert cl.ClusterExplorer(inside, 2, method="tree").predict(far).min() >= 0


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_few_of_many_rows_give_back_every_cluster_and_the_noise(metric):
    rows = np.random.default_rng(0).normal(size=(12_000, 2))
    labels = np.digitize(np.hypot(*rows.T), [0.05, 1, 2.5])
    labels[labels == 3] = -1
    predictor = follow_shapes(rows, labels, DISTANCES[metric])
    assert len(predictor.rows) < len(rows) / 4
    by_brute_force = predictor.labels[
        cdist(rows[:1000], predictor.rows, metric.replace("manhattan", "cityblock")).argmin(axis=1)
    ]
    assert_array_equal((found := predictor(rows))[:1000], by_brute_force)
    assert min((found[labels == label] == label).mean() for label in range(-1, 3)) >= 0.995


def test_labels_with_no_shape_are_still_given_back():
    rng = np.random.default_rng(0)
    rows, labels = rng.normal(size=(5000, 3)), rng.integers(-1, 4, 5000)
    assert (follow_shapes(rows, labels, DISTANCES["euclidean"])(rows) == labels).mean() >= 0.995


def test_equal_rows_are_held_once_with_their_commonest_label():
    rows, labels = np.repeat([[0.0], [1.0]], 5, axis=0), np.array([1, 0, 0, 0, 2, 0, 2, 1, 1, 1])
    predictor = follow_shapes(rows, labels, DISTANCES["euclidean"])
    assert (len(predictor.rows), predictor(np.array([[0.1], [0.9]])).tolist()) == (2, [0, 1])


def test_an_edit_changes_only_its_own_clusters_and_a_split_needs_no_rows():
    w, new = cl.ClusterExplorer(NOISY, 4, scale="standard"), other_rows(NOISY)
    before, largest = w.predict(new), np.bincount(w.labels_).argmax()
    w.split(largest, 2)
    assert_array_equal(w.predict(NOISY), w.labels_)
    assert_array_equal(np.where((after := w.predict(new)) == 4, largest, after), before)
    assert "holds" not in repr(w.to_model(keep_rows=True))
    w.make_cluster([0])
    assert "holds" in repr(w.to_model(keep_rows=True))
    w.undo()
    assert_array_equal(w.predict(new), after)


def test_a_tree_on_micro_clusters_needs_no_rows(monkeypatch):
    monkeypatch.setattr(limits, "EXACT_NARROW_TREE_ROWS", 100)
    monkeypatch.setattr(limits, "MICRO_CLUSTERS", 50)
    rows = np.random.default_rng(0).normal(size=(3000, 5))
    w = cl.ClusterExplorer(rows, 6, method="tree")
    assert_array_equal(w.predict(rows), w.labels_)
    assert "50 centres" in repr(w.to_model(keep_rows=True))


@pytest.mark.parametrize(
    "estimator",
    [
        cluster.KMeans(6, random_state=0),
        cluster.MeanShift(bandwidth=2, bin_seeding=True),
        cluster.Birch(n_clusters=4),
        *(GaussianMixture(4, covariance_type=kind, random_state=0) for kind in ("full", "tied", "diag")),
    ],
    ids=repr,
)
def test_an_estimators_own_predict_is_kept_where_its_parameters_tell_it(estimator):
    new = np.random.default_rng(0).uniform(NOISY.min(axis=0), NOISY.max(axis=0), (2000, 2))
    model = pickle.loads(pickle.dumps(cl.ClusterExplorer(NOISY, method=estimator).to_model(keep_rows=True)))
    assert adjusted_rand_score(model.predict(new), clone(estimator).fit(NOISY).predict(new)) == 1
    assert "holds" not in repr(model)


def test_centres_that_an_estimator_does_not_predict_by_are_not_used():
    class Stripes:
        cluster_centers_ = np.array([[-1.0, 0], [1, 0]])

        def predict(self, rows):
            return (abs(rows[:, 0]) > 1).astype(int)

        fit_predict = predict

    w = cl.ClusterExplorer(np.random.default_rng(0).normal(size=(200, 2)), method=Stripes())
    left, middle, right = w.predict([[-2, 0], [0, 0], [2, 0]])
    assert left == right != middle


def test_k_means_is_the_nearest_centre_and_a_tie_goes_to_the_lowest_number():
    w = cl.ClusterExplorer(NOISY, 7)
    assert_array_equal(w.predict(new := other_rows(NOISY)), cdist(new, w.cluster_centers_).argmin(axis=1))
    for seed in range(4):
        assert cl.ClusterExplorer([0.0, 0, 2, 2], 2, random_state=seed).predict([1.0]).tolist() == [0]


@pytest.mark.parametrize("method", ["kmeans", "tree"])
def test_every_kind_of_table_gets_the_same_labels(method):
    table = pd.DataFrame(WIDE).add_prefix("x")
    table.iloc[3, 0] = np.nan
    w = cl.ClusterExplorer(table, 3, method=method)
    w.names = {1: "Middle"}
    model, labels, names = w.to_model(keep_rows=True), w.labels_, w.to_frame().cluster_name
    w.n_clusters = 5
    w.close()
    cells, reordered = table.to_numpy(), table.iloc[:, ::-1].assign(other="text")
    for new in reordered, pl.DataFrame(reordered.to_dict("list")), cells, sparse.csr_array(cells):
        assert_array_equal(model.predict(new), labels)
    for new in dd.from_pandas(reordered, 3), da.from_array(cells, (70, 5)):
        assert_array_equal(model.predict(new).compute(), labels)
        assert model.predict_names(new).compute().tolist() == [
            None if pd.isna(name) else name for name in names
        ]


def test_dask_is_lazy_but_a_missing_column_is_named_at_once():
    model = cl.ClusterExplorer(TABLE, 3, columns=["income", "age"]).to_model()
    frame = dd.from_pandas(TABLE[["income", "age"]], 2)
    lazy = model.predict_names(frame.map_partitions(lambda part: 1 / 0, meta=frame._meta))
    with pytest.raises(ZeroDivisionError):
        lazy.compute()
    for new in TABLE.drop(columns="age"), frame[["income"]]:
        with pytest.raises(ValueError, match=r"lacks .age."):
            model.predict(new)


def test_a_model_is_frozen_and_holds_nothing_of_other_columns():
    model = cl.ClusterExplorer(TABLE, 3, method="tree", **SETTINGS).to_model()
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.names = {}
    assert b"secret" not in (pickled := pickle.dumps(model))
    assert b"hidden" not in pickled


def test_ranks_of_many_rows_are_held_in_few_values():
    rng = np.random.default_rng(0)
    cells = rng.lognormal(size=(200_000, 1)) * (rng.random((200_000, 1)) < 0.7)
    compact, _ = rank.fit(cells).compact(1)
    assert len(compact.values[0]) <= 2 * rank.COMPACT_STEPS
    errors = compact.forward(cells[:, 0], 0) - stats.rankdata(cells) / len(cells)
    assert abs(errors).max() <= 1 / rank.COMPACT_STEPS


@pytest.mark.parametrize("columns", [None, ["body_mass_g"], ["bill_length_mm", "island"], ["vector"]])
def test_one_row_may_be_a_dict_or_a_series(columns):
    table = cl.datasets.penguins().iloc[::3].assign(vector=list(WIDE[:115]))
    table = table if columns else table.drop(columns="vector")
    w = cl.ClusterExplorer(table, 3, columns=columns)
    model = w.to_model()
    for at in (0, 1, 60, 114):  # The second has gaps.
        row, label = table.iloc[at], w.labels_[at]
        assert w.predict(row).tolist() == w.predict(row.to_dict()).tolist() == [label]
        assert model.predict_names(row.to_dict()).tolist() == [None if label < 0 else str(label)]
    if columns and len(columns) == 1:
        assert_array_equal(model.predict(table[columns[0]]), w.labels_)


def test_columns_with_no_names_are_refused_where_their_order_is_in_doubt():
    table = pd.DataFrame(WIDE[:, :3], columns=[*"abc"])
    w = cl.ClusterExplorer(table, 3, columns=[*"cab"])
    for new in table[[*"cab"]].to_numpy(), w.cluster_centers_:
        with pytest.raises(ValueError, match='reads "c", "a" and "b", which is not the order'):
            w.predict(new)
    w.columns = [*"ca"]
    assert w.predict(w.cluster_centers_).tolist() == [0, 1, 2]
    assert_array_equal(w.predict(table.to_numpy()), w.labels_)
    assert "columns 2 and 0 of 12" in repr(cl.ClusterExplorer(WIDE, 3, columns=[2, 0]).to_model())


@pytest.mark.parametrize("method", ["kmeans", "tree", "mixture"])
@pytest.mark.parametrize("size", [1e3, 1e20, 1e100, 1e300])
def test_a_row_however_far_joins_the_cluster_on_its_side(method, size):
    rows = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([[-9, 0], [9, 0]], 30, axis=0)
    w = cl.ClusterExplorer(rows, 2, method=method, covariance="tied")
    for model in w, w.to_model():
        assert_array_equal(model.predict([[-size, 0], [size, 0], rows[-1]]), w.labels_[[0, -1, -1]])


def test_a_row_that_lacks_a_column_or_mixes_lists_and_values_is_refused():
    model = cl.ClusterExplorer({"a": [0.0, 1, 5, 6], "b": [0.0, 1, 5, 7]}, 2).to_model()
    with pytest.raises(ValueError, match='lacks "b"'):
        model.predict({"a": 1})
    with pytest.raises(ValueError, match="'b' must be a flat list"):
        model.predict({"a": [1, 2], "b": 1})


def test_a_model_keeps_sparse_rows_sparse():
    rows = sparse.csr_array(NOISY)
    prepared = cl.ClusterExplorer(rows, 4, method="kmeans").to_model().transform(rows)
    assert_allclose(prepared.toarray(), NOISY)
