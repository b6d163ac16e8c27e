"""What a saved lesson holds is what the live widget answers."""

import base64
import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import clusterlab as cl
from tests.widgets.requests import click

ROWS = cl.datasets.blobs(60, n_columns=3).data
SETTINGS = {"method": "kmeans", "n_clusters": 3}


def states_of(scene):
    """Each state's requests, and a function that reads its snapshots."""
    page = cl.Walkthrough([scene], background=False)._saved_page()["_recorded"]
    data = base64.b64decode(page["bytes"])

    def arrays(value):
        return np.frombuffer(data[slice(*value["data"])], value["dtype"]) if "dtype" in value else value

    def walk(state, requests, numbers):
        numbers = numbers | state["changes"]
        yield requests, lambda name: json.loads(page["texts"][numbers[name]], object_hook=arrays)
        for request, child in state["next"]:
            yield from walk(child, requests | request["values"], numbers)

    return list(walk(page["scenes"][0]["first"], {}, {}))


def test_every_combination_has_the_labels_of_a_new_explorer():
    reach = {"method": ["tree"], "linkage": ["ward", "single"], "n_clusters": np.arange(2, 6)}
    states = states_of({"data": ROWS, "settings": SETTINGS, "panels": ["silhouette"], "reach": reach})
    assert len(states) == 2 * 2 * 4
    for settings, read in states:
        expected = cl.ClusterExplorer(ROWS, **SETTINGS | settings).labels_
        np.testing.assert_array_equal(read("_silhouettes")["labels"], expected)


def test_colours_follow_from_each_count_to_the_next():
    states = states_of({"data": ROWS, "settings": SETTINGS, "reach": {"n_clusters": range(3, 8)}})
    live = cl.ClusterExplorer(ROWS, **SETTINGS).wait()
    for settings, read in states[1:]:
        click(live, **settings)
        assert read("_trace")["colors"] == live._trace["colors"]


def test_any_two_components_or_columns_can_be_the_axes():
    states = states_of({"data": ROWS, "settings": SETTINGS, "panels": ["scatter", "components"]})
    assert len(states) == 1 + 6 * 5
    for settings, read in states[1:]:
        drawn = read("_projection")
        assert [
            axis["label"].startswith(name) for axis, name in zip(drawn["axes"], settings["axes"], strict=True)
        ] == [True] * 2


def test_a_lab_holds_each_verdict():
    settings = {"sizes": [10, 40], "n_paths": 2}
    reach = {"distribution": ["normal", "cauchy"], "n_clusters": [1, 2]}
    states = states_of({"kind": "lab", "settings": settings, "reach": reach})
    assert len(states) == 4
    for changes, read in states:
        assert read("_paths")["verdict"] == cl.ConsistencyLab(**settings, **changes).verdict_


@pytest.mark.parametrize(
    ("reach", "cause"),
    [
        (["n_clusters"], "dict of lists"),
        ({"n_clusters": 4}, "dict of lists"),
        ({"n_clusters": range(10**9)}, "combinations"),
        ({"init": [np.eye(3)]}, "a name or a number"),
        ({"n_clusters": [4, 900]}, "n_clusters=900"),
        ({"clusters": [4]}, "no control for clusters"),
    ],
)
def test_a_bad_reach_names_its_scene_and_writes_nothing(reach, cause, tmp_path):
    with pytest.raises((TypeError, ValueError), match=f"In scene 2: .*{cause}"):
        cl.Walkthrough([{"title": "Words"}, {"data": ROWS, "settings": SETTINGS, "reach": reach}]).save_html(
            tmp_path / "a.html"
        )
    assert not list(tmp_path.iterdir())


def test_each_filled_cell_of_a_cross_table_holds_its_selection():
    settings = SETTINGS | {"n_clusters": 7}
    scene = {"data": ROWS, "settings": settings, "panels": ["compare"]}
    page = cl.Walkthrough([scene], background=False)._saved_page()["_recorded"]
    _, *selections = page["scenes"][0]["selections"]
    assert {request["against"] for request, _ in selections} == {"tree"}
    held = [json.loads(page["texts"][at])["count"] for _, at in selections]
    tree = fcluster(linkage(ROWS, "ward"), 7, "maxclust")
    counts = pd.crosstab(cl.ClusterExplorer(ROWS, **settings).labels_, tree).to_numpy()
    assert sorted(held) == sorted(counts[counts > 0])
