"""While the method is being chosen, k-means stands in."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._analysis.choose import contest
from tests.analysis.corpus import around
from tests.widgets.gates import Gate
from tests.widgets.requests import click, post

RINGS = cl.datasets.rings(300)

pytestmark = pytest.mark.panels(but=["sweep"])


@pytest.fixture
def waiting(monkeypatch):
    gate = Gate(monkeypatch, contest, "terrain_without_piles")
    w = cl.ClusterExplorer(RINGS.data)
    gate.wait_for_arrival()
    return w, gate


def test_it_plays_at_once_and_gives_way_to_the_winner(waiting):
    w, gate = waiting
    first = w._trace
    assert (w._settings["isProvisional"], first["steps"][0]["kind"], w._trust) == (True, "seed", None)
    post(w, "step", run=first["run"], step=1, origin="test")
    w.selection = [1, 2]  # What a program does cannot depend on how soon it does it.
    gate.open()
    assert adjusted_rand_score(RINGS.labels, w.labels_) == 1
    assert (w.wait()._settings["isProvisional"], w._trace["colors"]) == (False, [0, 1])
    assert w._settings["methods"][0]["label"] == "Best guess: HDBSCAN"


def test_who_works_with_it_keeps_it_until_undo(waiting):
    w, gate = waiting
    post(w, "rename", run=w._trace["run"], cluster=0, name="Mine")
    gate.open()
    assert_array_equal(w.labels_, cl.ClusterExplorer(RINGS.data, 3).labels_)
    assert (w.method, w.names, w.wait()._settings["isProvisional"]) == ("kmeans", {0: "Mine"}, False)
    w.undo()
    assert (w.method, w.method_) == ("auto", "hdbscan")


def test_a_change_to_the_data_goes_on_with_the_search(waiting):
    w, gate = waiting
    post(w, "set", values={"scale": "standard"}, gesture=None)
    gate.open()
    assert (w.method, w.method_) == ("auto", "hdbscan")


def test_the_slider_keeps_the_map_and_code_names_it():
    w = cl.ClusterExplorer(around(np.random.default_rng(0), 9 * np.eye(12), 30)[0]).wait()
    assert (w.map, w._slow_map["projection"]["map"]) == ("auto", "neighbors")
    assert {"map='neighbors'", f"method={w.method_!r}"} <= {
        *w.to_code().replace(",", " ").replace(")", " ").split()
    }
    click(w, n_clusters=2)
    assert (w.map, w.wait()._slow_map["projection"]["map"]) == ("neighbors", "neighbors")
