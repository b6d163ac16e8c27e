"""The Python side of the hands-on tools, the lab and the walkthrough."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from traitlets import TraitError

import clusterlab as cl
from tests.widgets.requests import click, send


def test_a_centre_dragged_in_a_projection_moves_only_within_its_plane(penguins):
    w = cl.ClusterExplorer(penguins, 3).wait()
    run = w._session.run
    centers, plane = run.clustering.centers, run.space.pca.components[:2]
    places = run.layout.project(centers) + np.array([[0.1, -0.2], [0, 0], [0, 0]])
    placed = [[cluster, *place] for cluster, place in enumerate(places.tolist())]
    assert send(w, "place_centers", run=w._trace["run"], step=w.step, centers=placed) is None
    moves = run.space.prepared.from_original(w.init) - centers
    np.testing.assert_allclose(moves[0], run.layout.axes[0].factor * (0.1 * plane[0] - 0.2 * plane[1]))
    np.testing.assert_allclose(moves[1:], 0, atol=1e-9)


def test_names_follow_painted_rows_and_undo_restores_the_table():
    table = pd.DataFrame({"a": [0, 1.5, 20, 21], "b": [0, 1.5, 0, 1]}, list("wxyz"))
    w = cl.ClusterExplorer(table, 2, tool="paint")
    w.names = {1: "right"}
    send(w, "paint", mode="erase", path=[[0, 0]], radii=[1, 1])
    send(w, "paint", mode="add", path=[[20, 1]], radii=[1, 1])
    assert w.to_frame().cluster_name.tolist() == ["0", "right", "right", "right"]
    rebuilt = {}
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
    ],
)
def test_a_slip_in_a_lesson_is_found_at_once(lesson, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cl.Walkthrough(lesson)
