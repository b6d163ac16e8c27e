import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster.hierarchy import leaves_list

import clusterlab as cl
from clusterlab._analysis.core import limits
from clusterlab._analysis.describe import groups
from clusterlab._analysis.describe.heatmap import bands, build, cells
from tests.widgets.requests import open_panels, send

pytestmark = pytest.mark.panels()


def show(w, **choices):
    open_panels(w, "heatmap")
    fields = {"by": "cluster", "strip": None, "names": None, "n_columns": None} | choices
    assert send(w, "choose_heatmap", **fields) is None
    return w._heatmap


def array(encoded):
    return np.frombuffer(encoded["data"], encoded["dtype"])


def grid(heatmap, name):
    labels = [column["label"] for column in heatmap["columns"]]
    return pd.DataFrame(array(heatmap[name]).reshape(-1, len(labels)), columns=labels)


def as_numbers(table, label):
    """What a heatmap's column stands for, worked out from its label alone."""
    if label in table:
        return table[label].astype(float)
    name, level = label.split(": ")
    if level == "missing":
        return table[name].isna().astype(float)
    return (table[name].astype(str) == level).astype(float).where(table[name].notna())


def check_cells(heatmap, table, band_of_row):
    means, scores = grid(heatmap, "means"), grid(heatmap, "scores")
    for column in heatmap["columns"]:
        numbers = as_numbers(table, label := column["label"])
        expected = numbers.groupby(band_of_row).mean()
        assert_allclose(means[label], expected, rtol=1e-10, atol=1e-12, err_msg=label)
        assert_allclose(scores[label], (expected - numbers.mean()) / numbers.std(ddof=0), atol=1e-4)
        assert column["overall"] == pytest.approx(numbers.mean())


def customers(n_rows=900):
    rng = np.random.default_rng(0)
    group = rng.integers(0, 3, n_rows)
    table = pd.DataFrame(
        {"x": 8 * group + rng.normal(size=n_rows), "far": 1e9 + 6 * (group == 1) + rng.normal(size=n_rows)}
    )
    return table.assign(
        plan=np.where(rng.random(n_rows) < 0.1, None, np.array(["free", "<b>$pro$", "team"], object)[group]),
        churned=rng.random(n_rows) < np.array([0.05, 0.5, 0.9])[group],
        bonus=np.where(group == 2, np.nan, group + rng.random(n_rows)),
        unrelated=rng.normal(size=n_rows),
        given=np.where(rng.random(n_rows) < 0.1, -1, group),
    )


def test_cells_and_strip_by_cluster_equal_pandas_with_noise_last(monkeypatch):
    monkeypatch.setattr(cells, "_CELLS_AT_ONCE", 1)
    table = customers(3000).sort_values("x", ascending=False, ignore_index=True)  # "bonus" starts with gaps.
    w = cl.ClusterExplorer(table.drop(columns="given"), columns=["x", "far"], labels=table.given)
    heatmap, band_of_row = show(w), np.where(w.labels_ < 0, 3, w.labels_)
    labels = list(grid(heatmap, "means"))
    assert {"x", "far", "churned", "plan: free", "plan: team", "bonus", "bonus: missing"} <= set(labels)
    assert "unrelated" not in labels
    assert array(heatmap["clusters"]).tolist() == [0, 1, 2, -1]
    check_cells(heatmap, table, band_of_row)

    striped = show(w, strip="plan")
    counts = pd.crosstab(band_of_row, table.plan.fillna("missing"))[striped["strip"]["levels"]]
    assert_array_equal(array(striped["strip"]["counts"]), counts.to_numpy().ravel())
    assert not any(label.startswith("plan") for label in grid(striped, "means"))
    assert sorted(striped["sourceColumns"]) == ["bonus", "churned", "far", "plan", "x"]


def test_rows_come_in_scipys_order_with_the_chosen_names_and_the_trees_heights():
    table = customers(40)
    w = cl.ClusterExplorer(table, 3, columns=["x", "far"], method="tree", linkage="average")
    heatmap, order = show(w, by="row", names="plan"), leaves_list(w.linkage_matrix_)
    assert_array_equal(np.argsort(array(heatmap["bandOfRow"])), order)
    assert heatmap["names"] == table.plan.fillna("")[order].tolist()
    assert_array_equal(array(heatmap["clusters"]), w.labels_[order])
    check_cells(heatmap, table, array(heatmap["bandOfRow"]))
    heights = w.linkage_matrix_[:, 2]
    assert_allclose(array(heatmap["branches"])[3::8], heights / heights.max(), rtol=1e-6)


def test_many_rows_are_averaged_in_bands_that_select_all_their_rows(monkeypatch):
    for owner, name, value in [
        (limits, "EXACT_TREE_ROWS", 500),
        (limits, "EXACT_NARROW_TREE_ROWS", 500),
        (limits, "MICRO_CLUSTERS", 90),
        (bands, "MOST_BANDS", 20),
    ]:
        monkeypatch.setattr(owner, name, value)
    table = customers()
    whole = show(cl.ClusterExplorer(table, 3, columns=["x", "far"]), by="row")
    band_of_row = array(whole["bandOfRow"])
    assert (whole["names"], 15 < band_of_row.max() < 25) == (None, True)
    assert_allclose(np.diff(array(whole["edges"])), np.bincount(band_of_row) / len(table))
    check_cells(whole, table, band_of_row)

    monkeypatch.setattr(limits, "DRAWN_ROWS", 100)
    w = cl.ClusterExplorer(table, 3, columns=["x", "far"])
    sampled = show(w, by="row")
    assert len(array(sampled["bandOfRow"])) == 100
    gesture = {"kind": "bands", "of": sampled["bands"], "first": 2, "last": 4}
    fields = {"space": sampled["space"], "origin": "test", "gesture": gesture, "adds": False}
    assert send(w, "select_by", **fields) is None
    assert_array_equal(w.selection, np.flatnonzero((band_of_row >= 2) & (band_of_row <= 4)))
    show(w, by="cluster")
    assert "plots changed" in send(w, "select_by", **fields)


def test_each_of_77_clusters_of_documents_gets_its_own_term_on_the_diagonal():
    topics = np.repeat(np.arange(77), 6)
    counts = sparse.random_array((len(topics), 500), density=0.01, rng=0).tolil()
    counts[np.arange(len(topics)), 3 * topics] = 2
    w = cl.ClusterExplorer(counts.tocsr(), columns=[f"w{j}" for j in range(500)], labels=topics)
    heatmap = show(w)
    own = [label for label in grid(heatmap, "means") if grid(heatmap, "means")[label].max() == 2]
    assert own == [f"w{3 * topics[w.labels_ == cluster][0]}" for cluster in range(77)]
    check_cells(heatmap, pd.DataFrame(counts.toarray()).add_prefix("w"), w.labels_)


def test_vectors_alone_show_the_coordinates_that_differ_most():
    vectors = np.random.default_rng(0).normal(size=(60, 50))
    vectors[:30, 17] += 20
    w = cl.ClusterExplorer(pd.DataFrame({"v": list(vectors)}), 2)
    heatmap = show(w, n_columns=10)
    assert {column["colorBy"] for column in heatmap["columns"]} == {None}
    assert "v[17]" in grid(heatmap, "means")
    check_cells(heatmap, pd.DataFrame(vectors, columns=[f"v[{j}]" for j in range(50)]), w.labels_)


def test_a_transformed_column_is_coloured_as_it_was_clustered_and_read_in_its_own_units():
    table = pd.DataFrame(np.exp(np.random.default_rng(0).normal(5, 2, (80, 2))), columns=["a", "b"])
    w = cl.ClusterExplorer(table, 3, transform={"a": "log"})
    heatmap, logs = show(w), np.log(table.a)
    assert_allclose(grid(heatmap, "means")[["a", "b"]], table.groupby(w.labels_).mean())
    assert_allclose(
        grid(heatmap, "scores").a,
        ((logs - logs.mean()) / logs.std(ddof=0)).groupby(w.labels_).mean(),
        atol=1e-5,
    )
    assert heatmap["keyLabel"].endswith("after transforms")


@pytest.mark.parametrize(("sample_rows", "error"), [(10_000, 1e-12), (300, 0.15)])
def test_texts_show_the_share_that_uses_each_keyword(monkeypatch, sample_rows, error):
    for module in (groups, build):
        monkeypatch.setattr(module, "SAMPLE_ROWS", sample_rows)
    rng, topics = np.random.default_rng(0), np.repeat([0, 1], [900, 150])
    words = np.where(rng.random(1050) < 0.7, np.array(["refund", "parcel"])[topics], "thing")
    texts = pd.Series([f"where is my {word} of day{i}" for i, word in enumerate(words)])
    w = cl.ClusterExplorer(
        {"text": texts.tolist(), "v": list(rng.normal(9.0 * topics[:, None], 1, (1050, 4)))}, 2
    )
    heatmap = show(w)
    assert sorted(grid(heatmap, "means")) == ['"parcel"', '"refund"']
    for column in heatmap["columns"]:
        uses = texts.str.contains(column["label"].strip('"'))
        assert_allclose(grid(heatmap, "means")[column["label"]], uses.groupby(w.labels_).mean(), atol=error)
        assert column["overall"] == pytest.approx(uses.mean(), abs=error)
    assert ("on a sample" in heatmap["note"]) == (sample_rows < 1050)


class AllNoise:
    def fit_predict(self, rows):
        return np.full(len(rows), -1)


POINTS = np.random.default_rng(0).normal(size=(12, 3))


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (POINTS, {"method": AllNoise()}),
        (np.repeat(POINTS, 3, axis=0), {"method": "hdbscan"}),
        (POINTS[:1], {"n_clusters": 1}),
        (np.ones((5, 2)), {"n_clusters": 2}),
        (POINTS, {"n_clusters": 3, "metric": "correlation"}),
        (np.linalg.norm(POINTS - POINTS[:, None], axis=2), {"n_clusters": 3, "metric": "precomputed"}),
    ],
)
def test_every_row_is_in_a_band_whatever_the_clustering(data, settings, tmp_path):
    w = cl.ClusterExplorer(data, **settings)
    for by in ("cluster", "row"):
        heatmap = show(w, by=by)
        assert array(heatmap["sizes"]).sum() == len(data)
        assert np.isfinite(grid(heatmap, "scores")).all(axis=None)
        assert heatmap["columns"]
    w.save_figure(tmp_path / "heatmap.svg", "heatmap")


def test_choices_are_undone_refused_with_a_cause_and_lapse_with_their_column(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    show(w, by="row", strip="island")
    assert show(w, strip="no such column")["strip"] is None
    w.undo()
    assert (w.wait()._heatmap["choices"].by, w._heatmap["strip"]["label"]) == ("row", "island")
    assert "must be one of" in send(w, "choose_heatmap", by="row", strip=None, names=None, n_columns=-3)


def test_a_figure_and_a_page_hold_what_was_chosen(tmp_path):
    w = cl.ClusterExplorer(customers(40).rename(index="id {}".format), 3, columns=["x", "far"])
    w.names, w.selection = {0: "_first"}, [0, 1]
    for by, line in [("cluster", f"_first ({np.sum(w.labels_ == 0)})"), ("row", "id 39")]:
        heatmap = show(w, by=by, strip="plan")
        w.save_figure(tmp_path / "heatmap.svg", "heatmap")
        texts = {text.strip() for text in ElementTree.parse(tmp_path / "heatmap.svg").getroot().itertext()}
        assert {line, "<b>$pro$", "Selected", heatmap["keyLabel"].split(";")[0], *grid(heatmap, "means")} <= {
            text.split(";")[0] for text in texts
        }
    w.save_html(tmp_path / "page.html")
    page = re.search(r'id="page">(.*?)</script>', (tmp_path / "page.html").read_text("utf-8"))[1]
    state = json.loads(page)["state"]
    assert json.loads(state["_heatmap"]["json"])["choices"]["by"] == "row"
    assert all(f'"{label}"' in json.loads(state["_embedded"]["json"]) for label in heatmap["sourceColumns"])


def test_a_session_file_keeps_the_choices(penguins, tmp_path):
    first = cl.ClusterExplorer(penguins, 3, session=tmp_path / "session.json")
    chosen = show(first, by="row", strip="island", names="species", n_columns=10)["choices"]
    first.close()
    again = cl.ClusterExplorer(penguins, 3, session=tmp_path / "session.json")
    open_panels(again, "heatmap")
    assert again._heatmap["choices"] == chosen != type(chosen)()
