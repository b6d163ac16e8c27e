"""The explorer finds the clusters unaided: its sweep, its suggestions and method="auto"."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clusterlab as cl
from clusterlab._analysis.choose import contest
from tests.widgets.gates import Gate
from tests.widgets.requests import click, open_panels, post, send

RINGS = cl.datasets.rings()


def many_groups(count):
    rng, truth = np.random.default_rng(count), np.arange(25 * count) % count
    return rng.normal(0, 6, (count, 10))[truth] + rng.normal(size=(len(truth), 10)), truth


def warnings_of(w):
    open_panels(w, "on screen")
    return [each for each in w._findings if each["isWarning"]]


def marks_of(w):
    return [choice["isShown"] for choice in w._suggestions["choices"]]


@pytest.mark.parametrize("method", ["kmeans", "tree", "mixture"])
def test_each_method_counts_past_ten(method):
    rows, truth = many_groups(17)
    w = cl.ClusterExplorer(rows, method=method, covariance="diag").wait()
    assert adjusted_rand_score(truth, w.labels_) == 1
    assert w._sweep["suggested"] == 17 < w._sweep["counts"][-1]
    assert " 17" in w._sweep["verdict"]


def test_boxes_that_touch_are_found():
    rng, truth = np.random.default_rng(1), np.repeat(np.arange(5), [90, 30, 30, 40, 40])
    corners = np.array([[1, 1], [0, 0], [0, 2], [2, 0], [2, 2]])
    w = cl.ClusterExplorer(pd.DataFrame(corners[truth] + rng.random((len(truth), 2)), columns=["a", "b"]))
    assert adjusted_rand_score(truth, w.labels_) > 0.9


def test_one_count_has_no_groups():
    w = cl.ClusterExplorer(np.random.default_rng(1).poisson(0.9, 400), method="auto")
    assert (w.suggestions_, {*w.trust()["verdict"]}) == ([], {"slice"})
    assert w.notices_[0].startswith("No clear cluster structure")


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "precomputed"])
def test_the_sweep_judges_the_tree_under_its_distance(metric):
    rows = np.random.default_rng(0).normal(size=(60, 3))
    distances = pdist(rows, {"manhattan": "cityblock", "precomputed": "chebyshev"}.get(metric, metric))
    data = distances if metric == "precomputed" else rows
    w = cl.ClusterExplorer(data, 3, method="tree", linkage="average", metric=metric).wait()
    cuts = (fcluster(linkage(distances, "average"), count, "maxclust") for count in range(2, 7))
    expected = [silhouette_score(squareform(distances), cut, metric="precomputed") for cut in cuts]
    assert w._sweep["silhouette"][1:6] == pytest.approx(expected, abs=1e-5)
    assert w._sweep["method"] == "Average tree"


def test_a_mixture_is_judged_by_its_bic_and_a_method_with_no_count_by_kmeans(penguins):
    w = cl.ClusterExplorer(penguins, method="mixture").wait()
    name, values = w._sweep["criterion"]
    assert (name, np.nanargmin(np.array(values, float)) + 1, w.n_clusters_) == ("BIC", 3, 3)
    assert w._sweep["verdict"] == "The BIC is lowest at 3 clusters."
    click(w, method="hdbscan")
    assert (w._sweep["method"], w._sweep["criterion"]) == ("k-means", None)


def test_the_sweep_goes_past_the_count_on_screen(penguins):
    assert cl.ClusterExplorer(penguins, 33).wait()._sweep["counts"][-1] > 33


def test_the_bound_of_doubt_falls_with_the_silhouettes():
    w = cl.ClusterExplorer(cl.datasets.topics(200), 3)
    open_panels(w, "rows")
    send(w, "select_doubtful")
    assert len(w.selection) == w._rows["nDoubtful"] < 50 < np.count_nonzero(w.silhouette_samples_ < 0.1)


def test_a_click_takes_a_suggestion_whatever_was_set_and_undo_takes_it_back(penguins):
    w = cl.ClusterExplorer(penguins, 5, max_iter=1, covariance="spherical", random_state=4)
    open_panels(w, "suggestions")
    before, suggestions = w.labels_, w.suggestions_
    assert len(suggestions) > 1
    assert not any(marks_of(w))
    for rank, suggestion in enumerate(suggestions):
        promised = w._suggestions["choices"][rank]["colors"]
        assert send(w, "take_suggestion", space=w._suggestions["space"], rank=rank) is None
        assert_array_equal(w.labels_, suggestion.labels)
        assert marks_of(w) == [at == rank for at in range(len(suggestions))]
        assert w._trace["colors"] == promised
        w.undo()
        assert_array_equal(w.wait().labels_, before)


def test_taking_the_suggestion_that_was_edited_drops_the_edits():
    w = cl.ClusterExplorer(cl.datasets.blobs(), 3)
    w.merge(0, 1)
    open_panels(w, "suggestions")
    send(w, "take_suggestion", space=w._suggestions["space"], rank=0)
    assert (w.n_clusters_, marks_of(w)[0]) == (3, True)


def test_a_stale_or_unknown_suggestion_is_refused(penguins):
    w = cl.ClusterExplorer(penguins)
    open_panels(w, "suggestions")
    space = w._suggestions["space"]
    assert "no such" in send(w, "take_suggestion", space=space, rank=-1)
    w.scale = "robust"
    assert "changed" in send(w, "take_suggestion", space=space, rank=0)


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "precomputed"])
def test_suggestions_are_for_the_widgets_distance(metric):
    rows = load_iris().data
    data = pdist(rows) if metric == "precomputed" else rows
    suggestions = cl.ClusterExplorer(data, metric=metric).suggestions_
    assert suggestions
    for each in suggestions:
        assert_array_equal(cl.ClusterExplorer(data, metric=metric, **each.settings).labels_, each.labels)


def test_a_finding_offers_the_method_that_finds_a_core_in_a_shell():
    rows, truth = np.random.default_rng(1).normal(size=(500, 3)), np.arange(500) % 2
    rows[1::2] *= 10 / np.linalg.norm(rows[1::2], axis=1, keepdims=True)
    w = cl.ClusterExplorer(rows, method="kmeans")
    (finding,) = warnings_of(w)
    assert finding["text"] == "k-means cuts through clear groups. HDBSCAN finds 2."
    assert cl.ClusterExplorer(rows, method="kmeans").notices_[0] == finding["text"]
    send(w, "remedy", text=finding["text"])
    assert adjusted_rand_score(truth, w.labels_) == 1
    assert warnings_of(w) == []


@pytest.mark.parametrize("count", ["auto", 3])
def test_clean_tables_are_not_nagged(penguins, count):
    for table in penguins, load_iris(as_frame=True).data, load_wine(as_frame=True).data:
        assert warnings_of(cl.ClusterExplorer(table, count)) == []


def test_noise_is_not_called_a_cut_through_groups(penguins):
    (warning,) = warnings_of(cl.ClusterExplorer(penguins, method=DBSCAN(0.6)))
    assert warning["text"] == "Gaussian mixture finds 3 clusters that are clearer than these."


def test_a_fault_of_the_table_comes_before_a_better_method():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(600, 2)), columns=["x", "y"])
    table[["a", "b", "c"]] = rng.integers(2, size=(600, 3))
    w = cl.ClusterExplorer(table, 5, scale="standard")
    assert [each["remedy"] for each in warnings_of(w)] == ["Leave them out", "Show them"]


def test_nothing_waits_for_the_search_and_a_change_cancels_it(monkeypatch):
    gate = Gate(monkeypatch, contest, "terrain_without_piles")
    w = cl.ClusterExplorer(RINGS, 2)
    post(w, "open", origin="test", panels=["on screen"])
    gate.wait_for_arrival()
    assert None not in (w._silhouettes, w._tree)
    w.n_clusters = 4
    assert w.n_clusters_ == 4
    gate.open()
    assert w.wait()._findings[0]["remedy"]


def test_auto_follows_the_data_and_its_code_names_the_method():
    w = cl.ClusterExplorer(RINGS.data, method="auto")
    assert adjusted_rand_score(RINGS.labels, w.labels_) == 1
    assert_array_equal(w.labels_, w.suggestions_[0].labels)
    assert_array_equal(w.predict(RINGS.data), w.labels_)
    scope = {"data": RINGS.data}
    exec(w.to_code(), scope)
    assert (w.method, scope["w"].method) == ("auto", "hdbscan")
    assert_array_equal(scope["w"].labels_, w.labels_)
    w.split(0, 2)
    assert w.n_clusters_ == 3
