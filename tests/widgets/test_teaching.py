"""The Python side of the hands-on tools, the lab and the walkthrough."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from traitlets import TraitError

import clusterlab as cl
from tests.widgets.requests import click, send

pytestmark = pytest.mark.panels(but=["sweep"])


def test_a_centre_dragged_in_a_projection_moves_only_within_its_plane(penguins):
    w = cl.ClusterExplorer(penguins, 3).wait()
    run = w._session.run
    centers, plane = run.clustering.centers, run.space.pca.components[:2]
    places = run.plan.map.layout.project(centers) + np.array([[0.1, -0.2], [0, 0], [0, 0]])
    placed = [[cluster, *place] for cluster, place in enumerate(places.tolist())]
    assert send(w, "place_centers", run=w._trace["run"], step=w.step, centers=placed) is None
    moves = run.space.prepared.from_original(w.init) - centers
    np.testing.assert_allclose(
        moves[0], run.plan.map.layout.axes[0].factor * (0.1 * plane[0] - 0.2 * plane[1])
    )
    np.testing.assert_allclose(moves[1:], 0, atol=1e-9)


def test_names_follow_painted_rows_and_undo_restores_the_table():
    table = pd.DataFrame({"a": [0, 1.5, 20, 21], "b": [0, 1.5, 0, 1]}, list("wxyz"))
    w = cl.ClusterExplorer(table, 2, tool="paint")
    w.names = {1: "right"}
    send(w, "paint", mode="erase", path=[[0, 0]], radii=[1, 1])
    send(w, "paint", mode="add", path=[[20, 1]], radii=[1, 1])
    assert w.to_frame().cluster_name.tolist() == ["0", "right", "right", "right"]
    rebuilt = {"data": table}
    exec(w.to_code(), rebuilt)
    pd.testing.assert_frame_equal(rebuilt["w"].to_frame(), w.to_frame())

    assert "only 1 row" in send(w, "paint", mode="erase", path=[[20, 0]], radii=[5, 5])
    assert [send(w, "undo") for _ in range(2)] == [None, None]
    assert w.to_frame().cluster_name.to_dict() == {"w": "0", "x": "0", "y": "right", "z": "right"}
    assert [send(w, "undo") for _ in range(2)] == [None, "There is nothing to undo."]
    assert w.names == {}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"tool": "paint"}, "just two columns"),
        ({"tool": "seeding", "method": "tree"}, "Nothing is seeded"),
        ({"tool": "silhouette", "n_clusters": 1}, "undefined"),
        ({"tool": "pca", "axes": ("PC1", "body_mass_g")}, "right angles"),
        ({"tool": "pca", "columns": ["body_mass_g"]}, "two columns"),
    ],
)
def test_a_tool_that_cannot_work_says_why(penguins, settings, cause):
    assert cause in cl.ClusterExplorer(penguins, **{"n_clusters": 2} | settings).wait()._tool["obstacle"]


def test_the_picker_is_only_for_an_explorer_with_no_data(penguins):
    w = cl.ClusterExplorer()
    assert send(w, "load_example", name="rings") is None
    assert "cl.datasets.rings()" in w.to_code()
    assert "your own data" in send(cl.ClusterExplorer(penguins, 2), "load_example", name="rings")


def test_the_lab_follows_its_traits_and_keeps_its_state_when_refused():
    settings = {"sizes": [20, 50], "n_paths": 2}
    lab = cl.ConsistencyLab(**settings)
    lab.distribution, lab.n_clusters, lab.loss = stats.t(5), 3, "absolute"
    for name, value in [("n_clusters", 30), ("distribution", "gauss"), ("loss", "huber"), ("n_paths", 0)]:
        with pytest.raises(TraitError):
            setattr(lab, name, value)
    assert click(lab, distribution=["normal"])
    expected = cl.consistency(stats.t(5), 3, loss="absolute", **settings)
    np.testing.assert_array_equal(lab.result_.hausdorff, expected.hausdorff)


def test_the_lab_judges_a_tables_rows(penguins):
    lab = cl.ConsistencyLab(penguins, 2, n_paths=5)
    assert lab.result_.sizes[-1] == 342
    assert lab.verdict_.startswith("Enough data")
    lab.n_clusters = 4
    assert lab.verdict_.startswith("Not enough")


def test_a_walkthrough_closes_each_scene_that_it_leaves():
    walk = cl.Walkthrough("failures")
    first = walk.widget
    walk.scene = 2
    assert (first.comm, walk.widget.n_clusters_) == (None, 2)
    with pytest.raises(TraitError, match="numbered 0 to 3"):
        walk.scene = 4
    last = walk.widget
    walk.close()
    assert last.comm is None


@pytest.mark.parametrize(
    ("lesson", "cause"),
    [
        ("k-medoids", "'choosing-k'"),
        ([], "list of scenes"),
        ([{}, {"text": "Hello"}], "In scene 2: A key must be one of"),
        ([{"panels": "scatter"}], "In scene 1: panels must be a list"),
        ([{}, {"data": [1, 2], "settings": {"n_clusters": 3}}], "In scene 2: n_clusters is 3"),
        (
            [{}, {"data": np.eye(3), "settings": {"tool": "paint"}}],
            "In scene 2: Painting needs data of just two",
        ),
        ([{"settings": {"tool": "silhouette", "n_clusters": 1}}], "In scene 1: The silhouette is undefined"),
    ],
)
def test_a_slip_in_a_lesson_is_found_at_once(lesson, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cl.Walkthrough(lesson)


def test_released_scenes_keep_their_positions():
    outline = cl.Walkthrough(background=False)._outline
    titles = {4: "The elbow", 18: "No method wins everywhere", 34: "Without a unique optimum"}
    assert {position: outline[position]["title"] for position in titles} == titles


def test_a_scene_of_text_has_no_widget():
    walk = cl.Walkthrough([{"title": "Hello", "caption": "Words"}, {"settings": {"n_clusters": 2}}]).wait()
    assert (walk.widget, walk._stage["widget"]) == (None, None)
    walk.scene = 1
    explorer = walk.widget
    assert explorer.n_clusters_ == 2
    walk.scene = 0
    assert (walk.widget, explorer.comm) == (None, None)
    walk.close()


def test_a_scene_that_cannot_open_says_why_and_leaves_the_last_one_on_show():
    tables = [[0, 1, 5]]
    walk = cl.Walkthrough([{}, {"data": lambda: tables.pop() if tables else "gone.csv"}])
    first = walk.widget
    assert "In scene 2" in click(walk, scene=1)
    assert (walk.scene, walk.widget) == (0, first)


def test_a_saved_lesson_says_once_what_it_embeds():
    scene = {"data": [0, 1, 9, 10], "settings": {"n_clusters": 2}}
    page = cl.Walkthrough([scene, {"title": "Words"}, scene])._saved_page()
    assert json.dumps(page, default=repr).count("This page embeds") == 1
    assert "[0,2]" in json.dumps(page["_embedded_in_scenes"], default=repr)


def test_a_cell_of_the_survey_opens_its_case_and_the_survey_comes_back():
    walk = cl.Walkthrough("survey", background=False)
    survey = walk.widget
    click(survey, seed=1)
    row = survey._grid["rows"][4]
    for method, cell in zip(survey._grid["methods"], row["cells"], strict=True):
        assert send(survey, "open_case", shape=row["name"], seed=row["seed"], method=method) is None
        np.testing.assert_array_equal(walk.widget.labels_, np.frombuffer(cell["labels"]["data"], np.int8))
    assert "method must be" in send(survey, "open_case", shape=row["name"], seed=0, method="k-medoids")
    case = walk.widget
    send(walk, "close_case")
    assert (walk.widget, case.comm) == (survey, None)


@pytest.mark.parametrize(
    ("axes", "best"),
    [(None, "PC1"), (("PC4", "PC3"), "PC3"), (("body_mass_g", "bill_depth_mm"), "the best line")],
)
def test_pca_by_hand_knows_its_planes_share_of_all_the_variance(penguins, axes, best):
    w = cl.ClusterExplorer(penguins, 3, tool="pca", axes=axes).wait()
    table = penguins[list(w.columns)].dropna()
    ratios = PCA().fit((table - table.mean()) / table.std()).explained_variance_ratio_
    share = {"PC1": ratios[:2].sum(), "PC3": ratios[2:4].sum()}.get(best, 2 / len(ratios))
    assert (w._pca_plane["share"], w._pca_plane["best"]) == (pytest.approx(share), best)


@pytest.mark.parametrize(
    ("settings", "units"),
    [
        ({}, "standardised columns"),
        ({"scale": "none"}, None),
        ({"transform": "log"}, "transformed, standardised columns"),
        ({"scale": "unit-rows"}, "rows of unit length"),
    ],
)
def test_a_tool_names_its_units(penguins, settings, units):
    assert cl.ClusterExplorer(penguins, 3, tool="silhouette", **settings).wait()._tool["units"] == units


@pytest.mark.parametrize(
    ("index", "new"),
    [
        (pd.Index([40, 7, 7, 9], name="id"), 41),
        (pd.Index(["a", "painted 1", "c", "d"]), "painted 2"),
        (pd.MultiIndex.from_product([["a", "b"], [1, 2]], names=["p", "q"]), ("painted 1", "painted 1")),
        (pd.date_range("2020", periods=4), "painted 1"),
    ],
)
def test_painted_rows_keep_their_index(index, new, tmp_path):
    table, path = pd.DataFrame({"a": [0, 1.5, 20, 21], 5: [0, 1.5, 0, 1]}, index), tmp_path / "session.json"
    w = cl.ClusterExplorer(table, 2, tool="paint", session=path)
    assert send(w, "paint", mode="add", path=[[9, 9]], radii=[1, 1]) is None
    assert send(w, "paint", mode="erase", path=[[0, 0]], radii=[1, 1]) is None
    frame, rebuilt = w.to_frame(), {"data": table}
    assert (frame.index.tolist(), frame.index.names) == ([*index[1:], new], index.names)
    assert frame[5].tolist() == [1.5, 0, 1, 9]
    exec(w.to_code(), rebuilt)
    assert [*map(str, rebuilt["w"].to_frame().index)] == [*map(str, frame.index)]
    w.close()
    pd.testing.assert_frame_equal(cl.ClusterExplorer(table, 2, tool="paint", session=path).to_frame(), frame)


def test_the_eraser_takes_all_along_its_path():
    grid = np.mgrid[:21, :5].reshape(2, -1).T
    w = cl.ClusterExplorer(grid, 2, tool="paint", columns=["x", "y"])
    send(w, "paint", mode="erase", path=[[2, 2], [18, 2], [18, 4]], radii=[0.4, 0.4])
    erased = {*map(tuple, grid)} - {*map(tuple, w.to_frame()[["x", "y"]].to_numpy())}
    assert erased == {(x, 2) for x in range(2, 19)} | {(18, 3), (18, 4)}


def test_strokes_outlast_too_many_points_and_another_example():
    w = cl.ClusterExplorer(n_clusters=3, tool="paint")
    send(w, "paint", mode="add", path=[[9, 9]], radii=[1, 1])
    assert "more than 5,000" in send(w, "paint", mode="add", path=[[9, 9]] * 4700, radii=[1, 1])
    assert (len(w.labels_), w._tool["obstacle"]) == (301, None)
    send(w, "load_example", name="rings")
    send(w, "undo")
    assert w.to_frame()[["x", "y"]].iloc[-1].tolist() == [9, 9]


def test_clearing_the_cap_leaves_the_loss(penguins):
    lab = cl.ConsistencyLab(loss="truncated", sizes=[20], n_paths=1)
    for widget in (lab, cl.ClusterExplorer(penguins, 2, loss="truncated")):
        assert "needs a cap" in click(widget, cap=None)
        assert widget.loss == "truncated"


def test_a_scene_has_no_script_of_its_own_until_the_user_holds_it():
    walk = cl.Walkthrough("failures")
    assert len(walk.wait()._on_show.get_state("_esm")["_esm"]) < 100
    assert walk.widget.get_state(["_esm", "_css"]) == walk.get_state(["_esm", "_css"])
    assert cl.ClusterExplorer([0, 1, 5], 2)._esm == walk._esm


@pytest.mark.parametrize("cap", [0, -1, "two"])
def test_a_cap_that_is_no_distance_is_refused_in_plain_words(cap):
    lab = cl.ConsistencyLab(loss="truncated", sizes=[20], n_paths=1)
    assert click(lab, cap=cap) == "Cap was not changed: A cap is a distance, so it must be a number above 0."


def test_reshuffle_follows_a_seed_that_the_browser_has_not_heard_of(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    click(w, random_state=7)
    click(w, reshuffle=1)
    assert w.random_state == 8


def test_a_limit_of_one_iteration_runs_one(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    click(w, max_iter=1)
    assert [step.kind for step in w.trace_].count("update") == 1
