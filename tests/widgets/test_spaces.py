"""Transforms, categories, vectors and distances in the widget, against SciPy, scikit-learn and pandas."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn import datasets
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import clusterlab as cl
from clusterlab._analysis.core import measured
from clusterlab._analysis.settings.traits import TRAITS
from clusterlab._methods.distances import DISTANCES
from clusterlab._widgets.explorer.widget import OPEN_AT_FIRST
from tests.widgets.requests import array_of, click, findings, open_panels, send

RNG = np.random.default_rng(0)
GROUP = np.arange(60) % 3
X = np.exp(RNG.normal(2 + 2 * np.eye(3, 4)[GROUP], 0.4))
TABLE = pd.DataFrame(X, columns=list("abcd"), index=[f"r{row}" for row in range(60)])
SCIPY_NAMES = {"manhattan": "cityblock"}
KINDS = {
    "array": (X, {}),
    "sparse": (sparse.csr_array(X * (X > 6)), {}),
    "gaps and negatives": ((TABLE - 9).mask(RNG.random(X.shape) < 0.03), {"missing": "median"}),
    "mixed": (
        TABLE.assign(kind=np.array(["p", "q", None])[GROUP], code=GROUP * 7),
        {"columns": ["a", "b", "kind", "code"], "categories": ["code"], "set_aside": [4]},
    ),
    "categories": (pd.DataFrame({f"q{j}": RNG.choice(list("xyz"), 60) for j in range(4)}), {}),
    "vectors": (pd.DataFrame({"text": [f"text {row}" for row in range(60)], "vector": list(X)}), {}),
    "distances": (pd.DataFrame(cdist(X, X, "cityblock"), TABLE.index, TABLE.index), {}),
}
METHODS = {
    "kmeans": {},
    "mixture": {"method": "mixture", "covariance": "diag"},
    "ward": {"method": "tree"},
    "average": {"method": "tree", "linkage": "average"},
    "estimator": {"method": KMeans(n_init=1)},
}


def is_refused(kind, metric, transform):
    if metric == "haversine":
        return True
    if metric == "precomputed":
        return kind != "distances" or transform is not None
    return kind == "sparse" and (metric == "correlation" or transform == "rank")


@pytest.mark.parametrize(("kind", "metric"), list(itertools.product(KINDS, DISTANCES)))
@pytest.mark.usefixtures("shallow_searches")
def test_each_combination_is_right_or_refused_with_its_reason(kind, metric, tmp_path, monkeypatch):
    data, settings = KINDS[kind]
    for transform, (name, method) in itertools.product([None, "log", "rank"], METHODS.items()):
        chosen = settings | method | {"metric": metric, "transform": transform}
        if is_refused(kind, metric, transform):
            with pytest.raises(
                ValueError, match=r"(?i)sparse|square matrix|take no scale, transform|needs 2 columns"
            ):
                cl.ClusterExplorer(data, 3, **chosen)
            continue
        # These two are most of the work, and get the same kind of matrix under any transform.
        panels = [each for each in OPEN_AT_FIRST if each not in ("sweep", "findings") or not transform]
        monkeypatch.setattr("clusterlab._widgets.explorer.widget.OPEN_AT_FIRST", panels)
        w = cl.ClusterExplorer(data, 3, **chosen)
        is_kept, space = w.labels_ >= 0, w._session.run.space
        if metric == "precomputed":
            distances = data.to_numpy()
        else:
            distances = squareform(
                pdist(sparse.csr_array(space.matrix).toarray(), SCIPY_NAMES.get(metric, metric))
            )
        expected = silhouette_samples(np.maximum(distances, 0), w.labels_[is_kept], metric="precomputed")
        np.testing.assert_allclose(w.silhouette_samples_[is_kept], expected, atol=2e-5)
        if name in ("kmeans", "mixture"):
            np.testing.assert_array_equal(w.predict(data)[is_kept], w.labels_[is_kept])
        if name == "average" and kind != "categories":  # Equal distances allow several trees.
            tree = hierarchy.linkage(squareform(distances, checks=False), "average")
            np.testing.assert_allclose(w.linkage_matrix_[-5:, 2], tree[-5:, 2], rtol=1e-6)
        if metric == "manhattan":
            assert bool(findings(w, "other distance")) == (name != "average")
        if name == "mixture":
            w.map = "neighbors"
            assert np.isfinite(array_of(w.wait()._slow_map["projection"]["x"])).sum() == is_kept.sum()
            assert 0.3 < w._slow_map["kept"] <= 1
            anchors = array_of(w._anchors["rows"])[-w.n_clusters_ :].astype(int)
            assert w.labels_[is_kept][anchors].tolist() == list(range(w.n_clusters_))
        if name == "kmeans":
            open_panels(w, "clusters", "heatmap", "rows", "compare", "components", "data sheet")
            if not transform or metric == "euclidean":
                w.save_html(tmp_path / "page.html")
            rebuilt = {"data": data, "X": X}
            exec(w.to_code(), rebuilt)
            np.testing.assert_array_equal(rebuilt["w"].labels_, w.labels_)
            assert len(w.profile()) == len(w.cluster_centers_) == len(w.wait()._profiles["clusters"])
        w.close()


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "correlation"])
@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_a_tree_on_raw_rows_is_scipys(metric, linkage):
    w = cl.ClusterExplorer(X, 4, method="tree", linkage=linkage, metric=metric)
    tree = hierarchy.linkage(X, linkage, SCIPY_NAMES.get(metric, metric))
    np.testing.assert_allclose(w.linkage_matrix_, tree, atol=1e-12)
    assert adjusted_rand_score(w.labels_, hierarchy.fcluster(tree, 4, "maxclust")) == 1


def test_centres_cards_and_axes_stay_in_the_users_units(tmp_path):
    w = cl.ClusterExplorer(TABLE * 100, 3, transform="log", axes=("a", "b"))
    by_cluster = (TABLE * 100).groupby(w.labels_)
    np.testing.assert_allclose(
        w.cluster_centers_, by_cluster.agg(lambda v: np.exp(np.log(v).mean())), rtol=0.02
    )
    np.testing.assert_allclose(w.profile()[list("abcd")], by_cluster.mean())

    across, x = w.wait()._projection["axes"][0], np.frombuffer(w._projection["x"]["data"], np.float32)
    order = x.argsort()
    places, values = np.transpose(across.ticks)
    np.testing.assert_allclose(
        np.exp(np.interp(places, x[order], np.log(100 * X[order, 0]))), values, rtol=0.01
    )
    assert values[:2].tolist() == [1000, 10_000]
    w.save_figure(tmp_path / "plot.svg")
    assert {"a (log scale)", "1,000"} <= set(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())

    w.metric = "cosine"
    np.testing.assert_allclose(w.cluster_centers_, (TABLE * 100).groupby(w.labels_).mean())
    labels, w.init = w.labels_, w.cluster_centers_
    np.testing.assert_array_equal(w.labels_, labels)


def test_precomputed_distances_may_be_condensed_and_say_what_uses_coordinates():
    w = cl.ClusterExplorer(pdist(X), 3, metric="precomputed", set_aside=[0])
    points = cl.ClusterExplorer(X, 3, set_aside=[0])
    assert adjusted_rand_score(w.labels_, points.labels_) == 1
    assert w.inertia_ == pytest.approx(points.inertia_)
    np.testing.assert_allclose(w.linkage_matrix_, points.linkage_matrix_, rtol=1e-6)
    np.testing.assert_array_equal(w.predict(cdist(X[1:9] + 0.01, X)), w.labels_[1:9])
    assert "4 principal coordinates (PCo) of the given distances, with 100%" in " ".join(w.notices_)
    w.method = DBSCAN(12, metric="precomputed")
    assert adjusted_rand_score(w.labels_[1:], DBSCAN(12).fit_predict(X[1:])) == 1


def test_a_bad_or_too_large_matrix_of_distances_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="symmetric"):
        cl.ClusterExplorer(np.triu(cdist(X, X)), metric="precomputed")
    monkeypatch.setattr(measured, "MOST_GIVEN_ROWS", 50)
    for data in (pdist(X), cdist(X, X)):
        with pytest.raises(ValueError, match="at most 50 rows, not 60"):
            cl.ClusterExplorer(data, metric="precomputed")


def press_warnings(w):
    """Follow the buttons as they come into view. Returns their texts."""
    pressed = []
    while warnings := [each for each in w.wait()._findings if each["isWarning"] and each["remedy"]]:
        assert warnings[0]["text"] in w.notices_
        assert send(w, "remedy", text=warnings[0]["text"]) is None
        pressed.append(warnings[0]["remedy"])
    return pressed


def test_the_buttons_lead_from_skew_codes_and_a_slip_to_the_groups_and_undo_leads_back():
    rng, group = np.random.default_rng(1), np.arange(400) % 2
    table = pd.DataFrame(np.exp(rng.normal(5 + 3 * np.eye(2)[group].repeat(2, 1))), columns=list("abcd"))
    table["depot"] = rng.choice([1, 2, 3], 400, p=[0.45, 0.1, 0.45])
    w = cl.ClusterExplorer(table, 2, scale="standard")
    before = [repr(getattr(w, name)) for name in TRAITS]
    pressed = press_warnings(w)
    assert (w.columns, w.transform) == (list("abcd"), dict.fromkeys("abcd", "log"))
    assert adjusted_rand_score(w.labels_, group) > 0.95
    assert "plots changed" in send(w, "remedy", text='"a", "b", "c" and "d" are very skewed.')
    for _ in pressed:
        w.undo()
    assert [repr(getattr(w, name)) for name in TRAITS] == before

    slip = pd.DataFrame({"x": rng.normal(10 + 8 * group), "y": rng.normal(size=400)})
    slip.loc[31, "x"] *= 1000
    w = cl.ClusterExplorer(slip, 2)
    assert re.search(r'31.*"x"|"x".*31', w.notices_[0])
    press_warnings(w)
    assert (w.set_aside, w.labels_[31], len(w.to_frame())) == ([31], -1, 400)
    assert (send(w, "remedy", text="You have set 1 row aside."), w.set_aside) == (None, None)


def test_the_buttons_mend_a_distance_that_is_mistaken_or_not_honoured():
    w = cl.ClusterExplorer(KINDS["distances"][0], 3)
    assert (press_warnings(w), w.metric) == (["Use as distances"], "precomputed")
    w = cl.ClusterExplorer(np.log(X), 3, metric="manhattan")
    assert (press_warnings(w), w.method, w.linkage) == (["Use average linkage"], "tree", "average")


@pytest.mark.parametrize(
    "load",
    [
        cl.datasets.penguins,
        lambda: datasets.load_iris(as_frame=True).data,
        lambda: datasets.load_wine(as_frame=True).data,
    ],
    ids=["penguins", "iris", "wine"],
)
def test_a_clean_table_raises_no_warning(load):
    assert not [each for each in cl.ClusterExplorer(load()).wait()._findings if each["isWarning"]]


def test_the_list_of_columns_searches_pages_and_chooses(penguins):
    def use(label=None, search="", used=True, only=False):
        assert send(w, "use_columns", label=label, search=search, used=used, only=only) is None
        return w.columns

    w = cl.ClusterExplorer(penguins, 3)
    open_panels(w, "data sheet")
    send(w, "find_columns", search=" BILL", page=9)
    assert [row["label"] for row in w._columns["rows"]] == ["bill_length_mm", "bill_depth_mm"]
    assert (sum(w._columns["rows"][0]["histogram"]), w._columns["nUsedElsewhere"]) == (342, 2)
    assert use(search="bill", used=False) == ["flipper_length_mm", "body_mass_g"]
    assert use("sex", only=True) == ["sex"]
    assert "No columns are chosen" in send(w, "use_columns", label="sex", search="", used=False, only=False)
    assert use() == list(penguins.columns.drop("year"))

    click(w, transform="log")
    send(w, "set_transform", label="body_mass_g", transform="")
    assert w.transform == dict.fromkeys(penguins.columns[2:5], "log")
    send(w, "set_role", label="year", role="category")
    assert use("year")[-1] == "year"
    clustered = list(w.profile())[4 : 4 + w.cluster_centers_.shape[1]]
    assert clustered[-3:] == ["year: 2007", "year: 2008", "year: 2009"]


def test_stored_code_keeps_an_arrays_codes_in_the_distance():
    data = np.column_stack([X[:, 0], GROUP])
    w = cl.ClusterExplorer(data, 3, columns=["size", "code"], categories=["code"])
    for columns in (["size"], ["size", "code"]):
        rebuilt = {"data": data, "X": X}
        exec(w.to_code(), rebuilt)
        assert rebuilt["w"].columns == w.columns == columns
        w.columns = ["size", "code"]


@pytest.mark.panels("toolbar", "dendrogram")
@pytest.mark.parametrize(("kind", "metric"), list(itertools.product(KINDS, DISTANCES)))
def test_hdbscan_follows_each_distance_or_refuses_it_with_its_reason(kind, metric):
    data, settings = KINDS[kind]
    chosen = settings | {"method": "hdbscan", "metric": metric}
    if is_refused(kind, metric, None):
        with pytest.raises(
            ValueError, match=r"(?i)sparse|square matrix|take no scale, transform|needs 2 columns"
        ):
            cl.ClusterExplorer(data, **chosen)
        return
    w = cl.ClusterExplorer(data, **chosen)
    space = w.wait()._session.run.space
    # It is fitted to the distinct rows, and a copy joins its original at a height of 0.
    rows = np.unique(sparse.csr_array(space.matrix).toarray(), axis=0)
    is_mapped = metric != "precomputed" and space.width >= 8 and len(rows) >= 50
    assert ("works on a neighbour map" in " ".join(w.notices_)) == is_mapped
    if metric == "precomputed":
        distances = data.to_numpy()
    elif is_mapped:
        distances = squareform(pdist(cl.neighbor_map(space.matrix, metric=metric)))
    else:
        distances = squareform(pdist(rows, SCIPY_NAMES.get(metric, metric)))
    cores = np.sort(distances)[:, round(np.log2(len(distances))) - 1]
    reaches = np.maximum(distances, np.maximum.outer(cores, cores))
    tree = hierarchy.single(squareform(reaches, checks=False))
    heights = np.append(np.zeros(space.n_rows - len(distances)), tree[:, 2])
    np.testing.assert_allclose(w.linkage_matrix_[:, 2], heights, atol=1e-6)
    rebuilt = {"data": data, "X": X}
    exec(w.to_code(), rebuilt)
    np.testing.assert_array_equal(rebuilt["w"].labels_, w.labels_)
