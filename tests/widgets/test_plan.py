"""A choice has one meaning: on screen, in every result and in the generated code."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.plan import resolve
from clusterlab._analysis.state import State
from tests.widgets.requests import click

RINGS = cl.datasets.rings(200)
TABLES = {
    "rings": pd.DataFrame(RINGS.data, columns=["x", "y"]),
    "penguins": cl.datasets.penguins()[::3],
}

pytestmark = pytest.mark.panels("dendrogram")


def arguments_for(method, n_rows):
    given = {"labels": {"labels": np.arange(n_rows) % 3}, "estimator": {"method": DBSCAN(0.8)}}
    return given.get(method, {"method": method})


def results_of(w, table):
    trace = w.trace_
    return {
        "method": w.method_,
        "frame": w.to_frame().to_csv(),
        "centres": w.cluster_centers_,
        "inertia": w.inertia_,
        "tree": w.linkage_matrix_,
        "steps": trace and [trace.labels_at(step) for step in range(len(trace))],
        "profile": w.profile().to_csv(),
        "markers": w.markers().to_csv(),
        "predictions": w.predict(table),
        "names": dict(w.names),
        "colours": w.wait()._trace["colors"],
        "title of the tree": w._tree["title"],
        "code": w.to_code(),
    }


@pytest.mark.parametrize(
    ("method", "name"), [("auto", "rings"), *((method, "penguins") for method in [*CLUSTERERS, "auto"])]
)
def test_the_widget_and_its_code_agree_in_every_result(method, name):
    table = TABLES[name]
    w = cl.ClusterExplorer(table, random_state=7, **arguments_for(method, len(table)))
    for work in lambda: None, lambda: (w.split(0, 2), setattr(w, "names", {0: "First"})):
        work()
        scope = {"data": table}
        exec(w.to_code(), scope)
        np.testing.assert_equal(results_of(scope["w"], table), results_of(w, table))
    assert w.method_ in ([*CLUSTERERS] if method == "auto" else [method])


@pytest.mark.parametrize("method", CLUSTERERS)
def test_no_methods_results_are_clustered_when_its_frame_is_passed_back(method):
    table = TABLES["rings"]
    frame = cl.ClusterExplorer(table, **arguments_for(method, len(table))).to_frame()
    assert cl.ClusterExplorer(frame, 2).columns == ["x", "y"]


def test_auto_shows_the_tree_of_the_method_that_it_chose():
    w = cl.ClusterExplorer(RINGS.data, method="auto")
    named = cl.ClusterExplorer(RINGS.data, **w.suggestions_[0].settings)
    assert adjusted_rand_score(RINGS.labels, w.labels_) == 1
    assert_array_equal(w.linkage_matrix_, named.linkage_matrix_)
    assert not np.array_equal(w.linkage_matrix_, cl.linkage(RINGS.data))


@pytest.mark.parametrize(
    "given",
    [{"n_clusters": 5}, {"init": "random"}, {"algorithm": "macqueen"}, {"max_iter": 2}, {"tool": "centers"}],
    ids=str,
)
def test_auto_is_kmeans_given_a_count_one_of_its_options_or_a_tool(given):
    w, named = (cl.ClusterExplorer(RINGS.data, method=m, random_state=7, **given) for m in ("auto", "kmeans"))
    assert (w.method, w.method_, w.n_clusters_) == ("auto", "kmeans", named.n_clusters_)
    assert_array_equal(w.trace_[0].centers, named.trace_[0].centers)


def test_auto_keeps_the_seed():
    blobs = cl.datasets.blobs(150).data
    w, other = (cl.ClusterExplorer(blobs, method="auto", random_state=seed) for seed in (7, 0))
    named = cl.ClusterExplorer(blobs, w.n_clusters_, method=w.method_, random_state=7)
    assert_array_equal(w.trace_[0].centers, named.trace_[0].centers)
    assert not np.array_equal(w.trace_[0].centers, other.trace_[0].centers)


def test_a_click_on_best_guess_clears_what_would_make_it_kmeans():
    w = cl.ClusterExplorer(RINGS.data, 5, method="kmeans", init="random")
    assert click(w, method="auto") is None
    assert adjusted_rand_score(RINGS.labels, w.labels_) == 1


@pytest.mark.parametrize("method", ["kmeans", "tree", "mixture", "leiden"])
def test_a_refit_is_the_method_on_those_rows_alone(method):
    rows, chosen = np.arange(0, 200, 2), {"method": method, "n_clusters": 3, "min_cluster_size": 8}

    def plan_of(points):
        return resolve(State(Space(read_data(points))).changed(chosen))

    whole, alone = plan_of(RINGS.data), plan_of(RINGS.data[rows])
    assert adjusted_rand_score(whole.clusterer.refit(whole.space, rows), alone.find_clusters().labels) == 1
    assert alone.find_clusters().count > 1


def test_each_candidate_is_what_its_options_give():
    space, n_candidates = Space(read_data(cl.datasets.blobs(150).data)).fit(), 0
    for kind in CLUSTERERS.values():
        for candidate in kind.candidates(space, [3]):
            assert adjusted_rand_score(candidate.labels, candidate.clusterer.fit(space).labels) == 1
            n_candidates += 1
    assert n_candidates > 5
