"""HDBSCAN in the explorer."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from traitlets import TraitError

import clusterlab as cl
from clusterlab._analysis.core import limits, neighbors
from clusterlab._methods.density import fit_density, model
from clusterlab._methods.trees.thinning import thin_tree
from tests.widgets.requests import click

RINGS = cl.datasets.rings()
SPECKLED = np.vstack(
    [cl.datasets.blobs(200, spread=0.5).data, np.random.default_rng(0).uniform(-20, 20, (56, 2))]
)
WIDE = cl.datasets.blobs(150, n_columns=12)

pytestmark = pytest.mark.panels(but=["sweep"])


def explore(data, **settings):
    return cl.ClusterExplorer(data, method="hdbscan", **settings)


def test_it_finds_rings_unaided():
    assert adjusted_rand_score(explore(RINGS.data).labels_, RINGS.labels) == 1


def test_labels_and_probabilities_are_scikit_learns():
    frame = explore(SPECKLED, min_cluster_size=30).to_frame()
    theirs = HDBSCAN(30, min_samples=8, copy=True).fit(SPECKLED)  # 256 rows are 2 ** 8.
    assert adjusted_rand_score(frame["cluster"], theirs.labels_) == 1
    np.testing.assert_array_equal(frame["cluster"] < 0, theirs.labels_ < 0)
    np.testing.assert_allclose(frame["probability"], theirs.probabilities_)


def test_noise_can_be_given_away_without_moving_any_other_row():
    w = explore(SPECKLED)
    kept = w.labels_
    assert click(w, noise="nearest") is None
    assert (kept.min(), w.labels_.min()) == (-1, 0)
    assert adjusted_rand_score(w.labels_[kept >= 0], kept[kept >= 0]) == 1
    assert not w.to_frame()["probability"].to_numpy()[kept < 0].any()


def test_a_new_size_or_another_method_fits_no_new_model(monkeypatch):
    w = explore(SPECKLED)
    assert w.n_clusters_ >= 3
    monkeypatch.setattr(neighbors, "fit_density", None)
    w.method, w.n_clusters = "kmeans", 2
    w.wait().method, w.min_cluster_size = "hdbscan", 200
    assert w.n_clusters_ == 0


@pytest.mark.parametrize("data", [SPECKLED, WIDE.data], ids=["narrow", "wide"])
def test_the_shared_stages_give_the_model_of_the_sorted_rows(data):
    data = data[data[:, 0].argsort()]
    w = explore(data, min_cluster_size=6, noise="nearest")
    assert adjusted_rand_score(w.labels_, fit_density(data).cluster(6, "nearest")[0]) == 1
    assert ("neighbour map of the 12 columns" in " ".join(w.notices_)) == (data.shape[1] == 12)


def test_too_many_clusters_raise_the_size_and_say_so():
    rng = np.random.default_rng(0)
    clumps = 100 * np.arange(300.0) + 1e4 * (np.arange(300) // 2)
    w = explore(clumps.repeat(14) + rng.normal(size=4200), min_cluster_size=10)
    assert w.n_clusters_ == 150
    assert "gives over 250 clusters, which is more than the explorer shows, so it is 20" in " ".join(
        w.notices_
    )


@pytest.mark.parametrize(
    ("name", "value"), [("min_cluster_size", 1), ("min_cluster_size", "big"), ("noise", "drop")]
)
def test_a_bad_option_is_refused_by_name(name, value):
    w = explore(SPECKLED)
    with pytest.raises(TraitError, match=name):
        setattr(w, name, value)


def test_exploring_the_output_again_leaves_out_our_probability_but_not_the_users():
    table = pd.DataFrame(SPECKLED, columns=["x", "probability"])
    for method in "hdbscan", "kmeans":
        once = cl.ClusterExplorer(table, 3, method=method).to_frame()
        assert ("probability_2" in once) == (method == "hdbscan")
        assert cl.ClusterExplorer(once, 3).columns == ["x", "probability"]
    once = explore(table.rename(columns={"probability": "y"}), set_aside=[0]).to_frame()
    assert np.isnan(once["probability"][0])
    assert cl.ClusterExplorer(once, 3).columns == ["x", "y"]


def test_the_dendrogram_is_its_own_tree_until_the_method_changes(tmp_path):
    w = explore(SPECKLED).wait()
    theirs = HDBSCAN(8, copy=True).fit(SPECKLED)._single_linkage_tree_["value"]
    np.testing.assert_allclose(w.linkage_matrix_[:, 2], theirs)
    assert (w._tree["linkage"], w._tree["heightLabel"]) == (None, "Mutual reachability")
    assert "no control for linkage" in click(w, linkage="single")
    w.save_figure(tmp_path / "tree.svg", "dendrogram")
    w.save_html(tmp_path / "page.html")
    assert "Mutual reachability" in (tmp_path / "tree.svg").read_text("utf-8")
    w.method = "kmeans"
    np.testing.assert_allclose(w.linkage_matrix_, hierarchy.ward(SPECKLED))


@pytest.mark.parametrize("n_leaves", [2, 17, 255])
def test_a_thinned_tree_has_true_heights_and_gives_each_row_its_nearest_leaf(n_leaves):
    tree = hierarchy.single(SPECKLED)
    thinned, leaf_of_row = thin_tree(tree, n_leaves)
    kept = hierarchy.leaves_list(tree)[np.linspace(0, 255, n_leaves).round().astype(int)]
    heights = squareform(hierarchy.cophenet(tree))[:, kept]
    np.testing.assert_array_equal(squareform(hierarchy.cophenet(thinned)), heights[kept])
    np.testing.assert_array_equal(heights[np.arange(256), leaf_of_row], heights.min(axis=1))


@pytest.mark.parametrize("most_leaves", [100, 1000], ids=["thinned", "whole"])
def test_past_what_it_affords_it_samples_labels_every_row_and_says_so(monkeypatch, most_leaves):
    monkeypatch.setattr(model, "_affordable_rows", lambda *_: 300)
    monkeypatch.setattr(limits, "EXACT_TREE_ROWS", most_leaves)
    monkeypatch.setattr(limits, "MICRO_CLUSTERS", 50)
    blobs = cl.datasets.blobs(900, spread=0.3)
    w = explore(blobs.data).wait()
    assert adjusted_rand_score(w.labels_, blobs.labels) == 1
    assert "fitted to a sample of 300 rows" in " ".join(w.notices_)
    assert ("drawn among 50 rows" in " ".join(w.notices_)) == (most_leaves == 100)
    tree = w._session.run.plan.tree
    assert (tree.n_leaves, tree.leaf_sizes.sum()) == (50 if most_leaves == 100 else 300, 900)
    assert adjusted_rand_score(tree.cut(3), blobs.labels) == 1
    w.exact = True
    assert len(w.linkage_matrix_) == 899
    assert "fitted to a sample" not in " ".join(w.notices_)


@pytest.mark.parametrize(
    ("data", "labels"),
    [
        ([5.0], [-1]),
        ([2.0] * 9, [-1] * 9),
        (np.array([0, 1, 2, 10, 11, 12]) + 1.7e9, [0, 0, 0, 1, 1, 1]),
        (pd.DataFrame({"x": [0, 1, 2, None, 10, 11, 12]}), [0, 0, 0, -1, 1, 1, 1]),
    ],
    ids=["one row", "equal rows", "offset", "gap"],
)
def test_hard_inputs(data, labels):
    w = explore(data).wait()
    assert w.labels_.tolist() == labels
    assert len(w.to_frame()) == len(labels)
