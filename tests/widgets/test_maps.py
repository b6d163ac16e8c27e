"""The scatter's maps: the neighbour map, the user's own coordinates, and axes that are not clustered."""

from threading import Event
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn import datasets
from traitlets import TraitError

import clusterlab as cl
from clusterlab._analysis.core import limits, neighbors
from clusterlab._analysis.maps.neighbors import lay_out_frame
from clusterlab._kernels.progress import checkpoint
from clusterlab._widgets.explorer import publisher
from tests.widgets.gates import PATIENCE
from tests.widgets.requests import array_of, click, open_panels, post, send

RNG = np.random.default_rng(0)
X = RNG.normal(size=(200, 6)) + 5 * np.eye(4, 6)[np.arange(200) % 4]
PLACES = RNG.normal(size=(200, 2)) + np.array([1e6, -50])
RIGHT_HALF = [(0, -9), (9, -9), (9, 9), (0, 9)]

pytestmark = pytest.mark.panels(but=["sweep"])


def points_of(projection):
    """In the axes' own units."""
    axes = zip(projection["axes"], "xy", strict=True)
    return np.column_stack([a.offset + a.factor * array_of(projection[n]).astype(float) for a, n in axes])


def lasso_right_half(w, plane):
    gesture = {"kind": "lasso", "plane": plane, "polygon": [list(corner) for corner in RIGHT_HALF]}
    return post(w, "select_by", space=w._projection["space"], origin="test", gesture=gesture, adds=False)


class HeldMap:
    """Holds the neighbour map after its fifth frame. Other work can cancel it there."""

    def __init__(self, monkeypatch):
        self.reached, self.released, self.frames = Event(), Event(), []
        report = neighbors.report

        def held(news):
            is_held = getattr(news, "number", None) == 5
            if is_held or isinstance(news, str):
                report(news)
            if is_held:
                self.frames.append(lay_out_frame(news).points)
                self.reached.set()
                while not self.released.wait(0.002):
                    checkpoint()

        monkeypatch.setattr(neighbors, "report", held)
        monkeypatch.setattr(publisher, "_FIRST_STREAM_SECONDS", -1)

    def wait_for_arrival(self):
        assert self.reached.wait(PATIENCE)
        self.reached.clear()


def test_each_map_reports_the_neighbours_that_it_keeps_and_changes_no_label():
    def nearest(rows):
        return cdist(rows, rows).argsort(axis=1)[:, 1:11]

    def kept(projection):
        pairs = zip(nearest(X), nearest(points_of(projection)), strict=True)
        return np.mean([len({*true} & {*shown}) / 10 for true, shown in pairs])

    w = cl.ClusterExplorer(X, 4).wait()
    labels, run, same = w.labels_, w._trace["run"], cl.neighbor_map(X)
    assert click(w, map="neighbors") is None
    assert w._faithfulness["kept"] == pytest.approx(kept(w._projection))
    assert w._slow_map["kept"] == pytest.approx(kept(w._slow_map["projection"]))
    assert (w._trace["run"], w.labels_.tolist()) == (run, labels.tolist())
    np.testing.assert_allclose(
        pdist(points_of(w._slow_map["projection"])) * np.ptp(same, axis=0).max() / 2, pdist(same), atol=1e-4
    )
    w.undo()
    assert (w.wait().map, w._slow_map, w._anchors) == ("auto", None, None)


def test_the_switch_is_offered_only_where_it_helps(penguins):
    def is_offered(data):
        return cl.ClusterExplorer(data, 3).wait()._faithfulness["better"] == "neighbors"

    assert is_offered(datasets.load_digits().data[:700])
    clean = [penguins, datasets.load_iris(as_frame=True).data, datasets.load_wine(as_frame=True).data]
    assert not any(map(is_offered, [*clean, X[:, :2], RNG.normal(size=(600, 200))]))


def test_at_each_step_a_centre_is_drawn_on_the_nearest_of_its_rows():
    w = cl.ClusterExplorer(X + 1e9, 5, map="neighbors", init="random").wait()
    anchors = array_of(w._anchors["rows"]).reshape(-1, 5)
    for index, (step, rows) in enumerate(zip(w.trace_, anchors, strict=True)):
        if step.kind == "seed":
            assert step.picked in rows
            assert np.isfinite(rows).sum() == index + 1
        else:
            is_member = w.trace_.labels_at(index)[:, None] == np.arange(5)
            assert (rows == np.where(is_member, cdist(X + 1e9, step.centers), np.inf).argmin(axis=0)).all()


@pytest.mark.panels("scatter", "maps", "silhouette", "dendrogram", "sweep")
def test_nothing_waits_for_the_map(monkeypatch):
    held = HeldMap(monkeypatch)
    w = cl.ClusterExplorer(X, 4, map="neighbors")
    held.wait_for_arrival()
    assert w._slow_map["frame"] == 5
    assert all([w._trace, w._anchors, w._silhouettes, w._tree, w._sweep])
    w.n_clusters = 3
    assert w.labels_.max() == 2
    held.wait_for_arrival()
    post(w, "open", origin="test", panels=["compare", "heatmap", "clusters"])
    held.wait_for_arrival()
    assert w._profiles["run"] == w._trace["run"]
    held.released.set()
    assert w.wait()._slow_map["frame"] is None
    np.testing.assert_array_equal(held.frames[0], held.frames[-1])


def test_a_stopped_map_can_be_brushed_past_the_drawn_rows_and_resumed(monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_ROWS", 50)
    held = HeldMap(monkeypatch)
    w = cl.ClusterExplorer(X, 4, map="neighbors")
    held.wait_for_arrival()
    post(w, "stop")
    w._worker.join(PATIENCE)
    assert (w._status.stopped, w._status.stage, w._slow_map["frame"]) == (True, None, 5)
    assert lasso_right_half(w, w._slow_map["frameId"]) is None
    np.testing.assert_array_equal(w.selection, np.flatnonzero(held.frames[0][0] > 0))
    assert "plots changed" in lasso_right_half(w, "another")

    held.released.set()
    assert (send(w, "resume"), w._slow_map["frame"]) == (None, None)
    run = w._session.run
    for plane, layout in (
        (w._slow_map["frameId"], run.plan.map.layout),
        (w._projection["plane"], run.plan.quick_map.layout),
    ):
        assert lasso_right_half(w, plane) is None
        np.testing.assert_array_equal(w.selection, np.flatnonzero(layout.points[0] > 0))


def test_a_large_map_is_laid_out_on_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(neighbors, "map_sample_size", lambda *_, **__: 80)
    w = cl.ClusterExplorer(X, 4, map="neighbors")
    assert "lays out a sample of 80 rows" in " ".join(w.notices_)
    assert np.isfinite(points_of(w.wait()._slow_map["projection"])).sum() == 400
    w.exact = True
    assert "sample" not in " ".join(w.notices_)


@pytest.mark.parametrize("rows", [[[1.0, 2]], [0.0, 1], np.ones((20, 3)), X[:, 0]], ids=list("abcd"))
def test_the_smallest_and_flattest_tables_have_a_map(rows, tmp_path):
    w = cl.ClusterExplorer(rows, 1, map="neighbors", method="mixture", covariance="diag").wait()
    assert np.isfinite(points_of(w._slow_map["projection"])).all()
    w.save_figure(tmp_path / "plot.png")


def test_own_coordinates_are_drawn_as_given_and_never_enter_the_distance():
    places = PLACES.copy()
    places[[3, 7], 0] = np.nan
    w = cl.ClusterExplorer(X, 4, map=places, set_aside=[0, 3]).wait()
    expected = np.delete(np.where(np.isnan(places[:, :1]), np.nan, places), [0, 3], axis=0)
    places[:] = 0
    np.testing.assert_allclose(points_of(w._projection), expected, atol=1e-5, rtol=0)
    np.testing.assert_array_equal(w.labels_, cl.ClusterExplorer(X, 4, set_aside=[0, 3]).labels_)
    assert "leaves out 1 clustered row with no place" in " ".join(w.notices_)
    given = w.map
    assert (click(w, map="pca"), w.map, click(w, map="given")) == (None, "pca", None)
    np.testing.assert_array_equal(w.map, given)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("umap", "'pca', 'neighbors'"),
        ("given", "'pca', 'neighbors'"),
        (None, "not None"),
        (PLACES[1:], "NaN for rows that are set aside"),
        (X, r"not the shape \(200, 6\)"),
        (np.full((200, 2), "a"), "other values"),
        (PLACES * 1j, "other values"),
        (np.where(np.arange(200)[:, None] == 9, np.inf, PLACES), "infinite in row 9"),
        (PLACES * np.nan, "nothing to draw"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(bad, reason):
    w = cl.ClusterExplorer(X, 4)
    with pytest.raises(TraitError, match=reason):
        w.map = bad
    assert w.map == "auto"


def test_axes_may_name_unclustered_columns(penguins):
    table = penguins.assign(score=np.where(np.arange(344) % 9, np.arange(344.0), np.nan), empty=np.nan)
    columns = list(penguins.columns[2:6])
    w = cl.ClusterExplorer(table, 3, columns=columns, axes=("score", "body_mass_g")).wait()
    kept = table.loc[w.labels_ >= 0, ["score", "body_mass_g"]]
    np.testing.assert_allclose(points_of(w._projection), kept.mask(kept.score.isna(), axis=0), atol=1e-3)
    assert kept.score.iloc[array_of(w._anchors["rows"])[-3:].astype(int)].notna().all()
    open_panels(w, "components")
    assert w._components["axes"] == ["score", "body_mass_g"]
    assert {"year", "species"} & {*w._components["axisChoices"]} == {"year"}
    for name in ("species", "empty", "absent"):
        with pytest.raises(TraitError, match=name):
            w.axes = ("PC1", name)
    w.map = "neighbors"
    assert (click(w, axes=["PC1", "year"]), w.map) == (None, "pca")


@pytest.mark.parametrize("chosen", [{"map": "neighbors"}, {"map": PLACES}, {"axes": ("PC1", "f")}])
def test_code_pages_and_figures_have_the_same_map(chosen, tmp_path):
    table = pd.DataFrame(X, columns=list("abcdef"))
    w = cl.ClusterExplorer(table, 4, columns=list("abcde"), method="mixture", **chosen).wait()
    rebuilt, shown = {"data": table}, (w._slow_map or {}).get("projection", w._projection)
    exec(w.to_code(), rebuilt)
    if w._session.run.state.map == "given":
        assert "pass it as map" in w.to_code()
        rebuilt["w"].map = PLACES
    np.testing.assert_array_equal(
        rebuilt["w"].wait()._session.run.plan.map.layout.points[0], array_of(shown["x"])
    )
    state = w._saved_state()
    assert (state["_slow_map"], state["_anchors"]) == (w._slow_map, w._anchors)
    assert ("neighbour map" in state["_embedded"]) == bool(w._slow_map)
    w.save_figure(tmp_path / "plot.svg")
    texts = set(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert {shown["axes"][1].label, *"0123"} <= texts


@pytest.mark.parametrize("tool", ["centers", "paint", "pca"])
def test_a_tool_that_needs_a_linear_map_says_so_or_borrows_one(tool):
    w = cl.ClusterExplorer(X[:, :2], 3, map="neighbors", tool=tool).wait()
    assert "Switch to PCA" in w._tool["obstacle"]
    w.tool = None
    assert (click(w, tool=tool), w.map, w._tool["obstacle"]) == (None, "pca", None)
    assert (click(w, tool=None), w.map) == (None, "neighbors")


def test_a_session_keeps_the_choice_of_map_but_not_the_users_coordinates(tmp_path):
    def reopened(**arguments):
        return cl.ClusterExplorer(X, 4, session=tmp_path / "work.json", **arguments).wait()

    click(reopened(map=PLACES), n_clusters=3)
    w = reopened(map=PLACES)
    assert (w.n_clusters, w._projection["map"], w._session.run.remarks) == (3, "given", ())
    click(w, map="neighbors")
    assert reopened(map=PLACES).map == "neighbors"
    np.testing.assert_array_equal(reopened(map=-PLACES).map, -PLACES)
    w = reopened()
    assert (w.map, w.n_clusters) == ("auto", 3)
    w.map = PLACES
    [remark] = [notice for notice in reopened().notices_ if "not restored" in notice]
    assert "does not hold your own map" in remark
