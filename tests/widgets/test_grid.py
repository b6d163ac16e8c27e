"""Every request of the explorer's plots and toolbar, in every state that Python can be in."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

import clusterlab as cl
from clusterlab._analysis.clusterers import kmeans
from clusterlab._widgets.explorer.views import steps
from tests.widgets.gates import Gate
from tests.widgets.requests import array_of, findings, open_panels, post, send

X = np.vstack([cl.datasets.blobs(60, n_clusters=3, spread=0.3).data, [[40.0, 40.0]]])

pytestmark = pytest.mark.panels(but=["sweep"])


class Failing:
    def fit_predict(self, rows):
        raise ValueError("no good")


@pytest.fixture(params=["at rest", "mid-run", "stopped", "noise present", "neighbour map"])
def state(request, monkeypatch):
    """A widget, the labels that the user sees, and the way to let its work end."""
    settings = {"noise present": {"method": DBSCAN(0.5)}, "neighbour map": {"map": "neighbors"}}
    w = cl.ClusterExplorer(X, 3, **settings.get(request.param, {}))
    open_panels(w, "rows", "compare")
    seen, is_held = w.labels_, request.param in ("mid-run", "stopped")
    assert (seen.min() == -1) == (request.param == "noise present")
    gate = Gate(monkeypatch, kmeans, "fit_kmeans")
    if is_held:
        w.n_clusters = 5
        gate.wait_for_arrival()
    else:
        gate.open()
    if request.param == "stopped":
        post(w, "stop")
        w._worker.join()

    def finish():
        gate.open()
        w.wait()
        assert (w._status.error, w._status.stopped) == (None, False)
        assert w._settings["run"] == w._trace["run"] == w._silhouettes["run"] == w._rows["run"]

    yield w, seen, finish
    gate.open()


def pick(w, **gesture):
    assert (
        post(w, "select_by", space=w._projection["space"], origin="test", gesture=gesture, adds=False) is None
    )
    return w.selection.tolist()


def test_each_gesture_selects_the_rows_that_the_user_saw(state):
    w, seen, finish = state
    of_first = np.flatnonzero(seen == 0).tolist()
    assert pick(w, kind="cluster", of=w._trace["run"], at=0) == of_first
    assert pick(w, kind="row", of="", at=7) == [7]
    assert pick(w, kind="bars", run=w._silhouettes["run"], ranges=[[0, -1, 1]]) == of_first
    assert pick(w, kind="cluster", of=w._trace["run"], at=255) == np.flatnonzero(seen < 0).tolist()
    first_merge = sorted(array_of(w._tree["children"])[:2])
    assert pick(w, kind="branch", of=w._tree["tree"], at=len(X)) == first_merge

    picture = w._slow_map["projection"] if w.map == "neighbors" else w._projection
    x = array_of(picture["x"]).astype(float)
    edge = float(np.sort(x)[20:22].mean())
    polygon = [[-1e4, -1e4], [edge, -1e4], [edge, 1e4], [-1e4, 1e4]]
    inside = np.flatnonzero(x < edge).tolist()
    assert pick(w, kind="lasso", plane=picture["plane"], polygon=polygon) == inside
    finish()
    assert w.selection.tolist() == inside


def test_a_name_a_colour_and_undo_outlast_the_state(state):
    w, seen, finish = state
    assert post(w, "rename", run=w._trace["run"], cluster=0, name="First") is None
    for values in (
        {"color_by": w._settings["colorChoices"][0]},
        {"color_by": w._settings["colorChoices"][1]},
    ):
        assert post(w, "set", values=values, gesture=None) is None
    assert post(w, "undo") is None
    finish()
    assert w._coloring["label"] == w._settings["colorChoices"][0]
    [named] = w.names
    assert set(seen[w.labels_ == named]) == {0}


@pytest.mark.parametrize(
    "values",
    [{"method": "tree", "n_clusters": 4}, {"method": "hdbscan"}, {"scale": "robust"}, {"map": "pca"}],
    ids=["cut", "method", "scaling", "map"],
)
def test_a_control_ends_as_a_fresh_widget_does(state, values):
    w, _, finish = state
    assert post(w, "set", values=values, gesture=None) is None
    finish()
    assert {name: getattr(w, name) for name in values} == values
    fresh = cl.ClusterExplorer(X, w.n_clusters, method=w.method, scale=w.scale)
    np.testing.assert_array_equal(w.labels_, fresh.labels_)


def test_the_settings_name_their_outcome_only_once_it_is_shown(monkeypatch):
    w = cl.ClusterExplorer(X, 3).wait()
    assert w._settings["run"] == w._trace["run"]
    gate = Gate(monkeypatch, kmeans, "fit_kmeans")
    w.n_clusters = 5
    gate.wait_for_arrival()
    post(w, "stop")
    assert (w._settings["run"], len(w._trace["colors"])) == (None, 3)
    gate.open()


def test_a_failure_is_told_apart_from_finding_only_noise():
    assert not cl.ClusterExplorer(X, method=DBSCAN(1e-9)).wait()._trace["hasFailed"]
    w = cl.ClusterExplorer(X, method=Failing())
    with pytest.raises(Exception, match="no good"):
        w.wait()
    assert w._trace["hasFailed"]


@pytest.mark.parametrize("share", [1, 0.5])
def test_the_label_budget_goes_to_the_steps_that_move_rows(monkeypatch, share):
    rows, settings = cl.datasets.uniform(1000).data, {"init": "random", "refine": False, "tol": 0}
    moved = np.array([len(step.rows) for step in cl.ClusterExplorer(rows, 20, **settings).trace_])
    later = np.flatnonzero(moved)[1:]
    needed = np.minimum(2 * (moved[later] + len(rows) / 255), len(rows)).sum()
    monkeypatch.setattr(steps, "LABEL_BYTES", int(share * needed) + 1)
    sent = cl.ClusterExplorer(rows, 20, **settings).wait()._trace["steps"]
    is_sent = np.array([sent[at]["change"] is not None for at in later])
    assert is_sent.all() == (share == 1)
    assert is_sent[: len(later) // 3].any()


def test_most_iterations_says_why_more_ran_and_offers_to_stop_there(penguins):
    w = cl.ClusterExplorer(penguins, 3, max_iter=1).wait()
    [text] = [each["text"] for each in findings(w, "iteration limit")]
    n_updates = sum(step.kind == "update" for step in w.trace_)
    assert f"ran {n_updates} iterations" in text
    assert send(w, "remedy", text=text) is None
    assert sum(step.kind == "update" for step in w.trace_) == 1


@pytest.mark.parametrize(("n_levels", "n_coloured", "rest"), [(77, 77, "missing"), (300, 19, "281 others")])
def test_each_level_gets_a_colour_and_pooled_ones_go_grey(penguins, n_levels, n_coloured, rest):
    table = penguins.dropna().assign(intent=lambda rows: [f"i{at % n_levels}" for at in range(len(rows))])
    w = cl.ClusterExplorer(table, 3, color_by="intent").wait()
    levels, codes = w._coloring["levels"], array_of(w._coloring["codes"])
    assert (len(levels), w._coloring["rest"]) == (n_coloured, rest)
    assert [levels.index(each) if each in levels else 255 for each in table.intent] == codes.tolist()
