"""HDBSCAN in the explorer."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from traitlets import TraitError

import clusterlab as cl
from clusterlab._analysis import neighbors
from clusterlab._methods.density import fit_density
from tests.widgets.requests import click

RINGS = cl.datasets.rings()
SPECKLED = np.vstack(
    [cl.datasets.blobs(200, spread=0.5).data, np.random.default_rng(0).uniform(-20, 20, (56, 2))]
)
WIDE = cl.datasets.blobs(150, n_columns=12)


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
def test_the_shared_stages_give_the_model_that_suggestions_use(data):
    w = explore(data, min_cluster_size=6, noise="nearest")
    assert adjusted_rand_score(w.labels_, fit_density(data).cluster(6, "nearest")[0]) == 1
    assert ("neighbour map of the 12 columns" in " ".join(w.notices_)) == (data is WIDE.data)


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
