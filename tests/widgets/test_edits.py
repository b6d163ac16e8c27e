"""Splitting, merging and making clusters, and the names and colours that go along."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.preprocessing import scale

import clusterlab as cl
from clusterlab._widgets.explorer.widget import OPEN_AT_FIRST
from tests.widgets.requests import click, findings, open_panels, send

pytestmark = pytest.mark.panels("toolbar")


def colors_of_rows(w):
    return np.append(w.wait()._trace["colors"], -1)[w.labels_]


@pytest.fixture
def w(penguins):
    w = cl.ClusterExplorer(penguins.dropna(), 3)
    w.names = {0: "Adelie", 2: "Gentoo"}
    return w


def test_a_split_scales_its_own_rows_afresh():
    rng = np.random.default_rng(0)
    side, far = np.arange(300) % 2, np.arange(300) >= 200
    # Beside the far cluster, the gap in the second column is far less than the noise in the first.
    X = np.c_[rng.normal(size=300) + 5 * far, side + rng.normal(0, 0.02, 300) + 1000 * far]
    w = cl.ClusterExplorer(X, labels=far.astype(int), scale="standard")
    w.split(0, 2)
    assert adjusted_rand_score(side[~far], w.labels_[~far]) == 1
    assert adjusted_rand_score(side[~far], KMeans(2, random_state=0).fit_predict(scale(X)[~far])) < 0.1
    assert (w.predict(X + rng.normal(0, 0.01, X.shape)) == w.labels_).mean() > 0.97


def test_the_largest_part_of_a_split_keeps_the_number_and_the_others_follow_by_size():
    places = np.repeat([0.0, 20, 40, 1000], [10, 30, 20, 40])
    w = cl.ClusterExplorer(
        places + np.random.default_rng(0).normal(size=100), labels=(places > 40).astype(int)
    )
    w.split(0, 3)
    assert np.bincount(w.labels_).tolist() == [30, 40, 20, 10]


def test_an_automatic_split_finds_its_own_number_of_parts():
    places = np.repeat([[0, 0], [20, 0], [10, 18], [500, 500]], 50, axis=0)
    w = cl.ClusterExplorer(places + np.random.default_rng(0).normal(size=(200, 2)), 2)
    w.split(int(w.labels_[0]))
    assert adjusted_rand_score(np.arange(200) // 50, w.labels_) == 1


@pytest.mark.parametrize(
    ("edit", "is_touched", "count"),
    [
        (lambda w: w.split("Gentoo", 3), lambda labels: labels == 2, 5),
        (lambda w: w.merge("Adelie", 1), lambda labels: labels < 2, 2),
        (lambda w: w.make_cluster(range(5)), lambda labels: np.arange(len(labels)) < 5, 4),
    ],
)
def test_an_edit_reaches_every_result_leaves_the_rest_alone_and_is_undone(w, edit, is_touched, count):
    before, colors = w.to_frame(), colors_of_rows(w)
    open_panels(w, "clusters", "rows", "compare", "components")
    edit(w)
    after, rest = w.to_frame(), ~is_touched(before.cluster.to_numpy())
    assert (w.n_clusters_, w.n_clusters, len(set(w.wait()._trace["colors"]))) == (count, 3, count)
    assert adjusted_rand_score(before.cluster[rest], after.cluster[rest]) == 1
    assert (colors_of_rows(w) == colors)[rest].all()
    assert (before.cluster_name == after.cluster_name)[rest & (before.cluster != 1)].all()
    assert np.allclose(
        after.silhouette, silhouette_samples(scale(after[w.columns]), after.cluster), atol=1e-5
    )
    assert np.allclose(w.cluster_centers_, after.groupby("cluster")[w.columns].mean())
    assert (w.trace_, w._trace["caption"]) == (None, f"k-means with edits: {count} clusters")
    assert (w.predict(before[w.columns]) == w.labels_).all()
    assert not findings(w, "fewer clusters")
    w.undo()
    assert w.to_frame().equals(before)
    assert (colors_of_rows(w) == colors).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda X: (X, {"method": "tree", "linkage": "average", "metric": "manhattan"}),
        lambda X: (X, {"metric": "cosine", "set_aside": [0, 7]}),
        lambda X: (X, {"transform": "rank", "init": X[:3]}),
        lambda X: (X, {"method": DBSCAN(0.6)}),
        lambda X: (X, {"method": "mixture", "map": X[::-1]}),
        lambda X: (X, {"method": "hdbscan", "map": "neighbors"}),
        lambda X: (X, {"method": "auto"}),
        lambda X: (pdist(X), {"metric": "precomputed", "method": "tree"}),
        lambda X: (cl.datasets.topics(150).data, {}),
    ],
)
def test_edits_go_with_every_kind_of_run_and_reach_the_code_the_session_and_the_model(make, tmp_path):
    data, settings = make(cl.datasets.blobs(150).data)
    w = cl.ClusterExplorer(data, 3, **settings, session=tmp_path / "work.json")
    count = w.n_clusters_
    w.split(int(np.bincount(w.labels_ + 1)[1:].argmax()), 3)
    w.merge(0, 1)
    w.make_cluster([1, 2, 3, *np.flatnonzero(w.labels_ < 0)[:3]])
    assert w.n_clusters_ == count + 2
    assert (w.labels_[w.set_aside or []] == -1).all()
    open_panels(w, *OPEN_AT_FIRST)  # Each of them can show the edited clusters.
    assert not w.wait()._trace["isCut"]
    rebuilt = {"data": data}
    exec(w.to_code(), rebuilt)
    assert (rebuilt["w"].labels_ == w.labels_).all()
    reopened = cl.ClusterExplorer(data, 3, **settings, session=tmp_path / "work.json")
    assert (reopened.labels_ == w.labels_).all()
    assert (colors_of_rows(reopened) == colors_of_rows(w)).all()
    is_kept = ~np.isin(np.arange(150), w.set_aside or [])
    predicted = w.predict(squareform(data) if w.metric == "precomputed" else data)
    assert np.mean((predicted == w.labels_)[is_kept]) >= 0.99


@pytest.mark.parametrize("method", ["mixture", "hdbscan"])
def test_only_edited_rows_lose_their_probability(method):
    w = cl.ClusterExplorer(cl.datasets.blobs(150).data, 3, method=method)
    before = w.to_frame()
    w.split(0, 2)
    w.make_cluster([7])
    is_edited = (before.cluster == 0) | (before.index == 7)
    assert w.to_frame().probability.equals(before.probability.mask(is_edited))


def test_only_a_refit_discards_edits_which_is_said_before_and_after(w):
    w.split(2, 2)
    edited = w.labels_
    w.color_by, w.linkage, w.selection, w.axes = "sex", "single", [1], ("PC1", "PC3")
    assert (w.labels_ == edited).all()
    assert "You split cluster 2. Changing the method" in w.wait()._edits["line"]
    w.random_state = 1
    assert w.n_clusters_ == 3
    assert "Clustering afresh discarded your edit. Undo brings it back." in w.notices_
    w.n_clusters = 2
    assert "Undo brings it back" in w.wait()._edits["line"]
    w.method = "tree"
    assert not w.wait()._edits["line"]
    for _ in range(3):
        w.undo()
    assert (w.labels_ == edited).all()


def test_clicks_edit_only_the_clusters_that_the_user_saw(w):
    seen = w.wait()._trace["run"]
    assert send(w, "split", run=seen, cluster=2, count=2) is None
    assert "plots changed" in send(w, "merge", run=seen, clusters=[0, 1])
    assert send(w, "merge", run=w._trace["run"], clusters=[0, 1]) is None
    assert "Select some" in send(w, "make_cluster", run=w._trace["run"])
    w.selection = [3, 4]
    assert send(w, "make_cluster", run=w._trace["run"]) is None
    assert (np.flatnonzero(w.labels_ == 3).tolist(), len(w.selection)) == ([3, 4], 0)
    w.selection = [3, 4]
    assert "a cluster already" in send(w, "make_cluster", run=w.wait()._trace["run"])
    assert (click(w, tool="seeding"), w.n_clusters_) == (None, 3)
    w.merge(0, 1)
    assert "no seeding to show" in w.wait()._tool["obstacle"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda w: w.split(3), "no cluster 3"),
        (lambda w: w.split(-1), "at least 0"),
        (lambda w: w.split("c"), "No cluster is named 'c'"),
        (lambda w: w.split("twin"), "Give a number"),
        (lambda w: w.split(0), "all the same"),
        (lambda w: w.split(1, 3), "2 rows, too few"),
        (lambda w: w.split(1, 1), "at least 2"),
        (lambda w: w.split(1, "two"), "or 'auto'"),
        (lambda w: w.merge(1, 1), "two or more different"),
        (lambda w: w.make_cluster(), "Select some"),
        (lambda w: w.make_cluster([9]), "from 0 to 5"),
        (lambda w: w.make_cluster([5]), "all set aside"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why_and_changes_nothing(edit, message):
    w = cl.ClusterExplorer([0, 0, 10, 11, 30, np.nan], 3)
    w.names = {0: "twin", 1: "twin"}
    with pytest.raises(ValueError, match=message):
        edit(w)
    assert w.labels_.tolist() == [0, 0, 1, 1, 2, -1]


def test_a_split_with_too_few_distinct_rows_says_so():
    w = cl.ClusterExplorer([0, 0, 1, 1, 30], 2)
    w.split(0, 3)
    assert "Cluster 0 gave only 2 parts." in w.notices_


def test_a_name_returns_when_its_named_halves_join_again(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    w.names = {2: "Gentoo"}
    w.n_clusters = 4
    first, second = sorted(
        set(w.labels_[penguins.species == "Gentoo"]) - {-1}, key=lambda c: c not in w.names
    )
    w.names = w.names | {first: "Larger half"}
    assert w.names == {first: "Larger half"}
    w.names = halves = w.names | {second: "Smaller half"}
    w.n_clusters = 3
    assert (w.names, w.wait()._names["flags"]) == ({2: "Gentoo"}, [None] * 3)
    w.n_clusters = 4
    assert w.names == halves


def test_names_return_when_their_renamed_union_parts_again(w):
    w.names = parts = {0: "Adelie", 1: "Chinstrap", 2: "Gentoo"}
    w.n_clusters = 2
    w.names = w.names | {0: "Small"}
    w.n_clusters = 3
    assert w.names == parts


def test_a_corrected_name_does_not_return(w):
    w.method = "tree"
    w.names = w.names | {0: "Adélie"}
    w.method = "kmeans"
    assert w.names[0] == "Adélie"


def test_unchanged_clusters_keep_their_colours_at_any_count():
    places = np.repeat(np.random.default_rng(0).uniform(0, 1000, (15, 2)), 10, axis=0)
    w = cl.ClusterExplorer(places + np.random.default_rng(1).normal(size=places.shape), 15)
    for count in range(14, 5, -1):
        before, colors = w.labels_, colors_of_rows(w)
        w.n_clusters = count
        is_same = ((before == before[:, None]) == (w.labels_ == w.labels_[:, None])).all(axis=1)
        assert is_same.any()
        assert (colors_of_rows(w) == colors)[is_same].all()
        assert len(set(w._trace["colors"])) == count


def test_the_word_of_discarded_edits_outlasts_a_step_and_back(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    w.merge(0, 1)
    for count in (4, 3):
        click(w, n_clusters=count)
    assert "discarded your edit. Undo" in w._edits["line"]


def test_a_name_does_not_follow_onto_a_fragment(penguins):
    w = cl.ClusterExplorer(penguins, 2)
    w.names = {0: "Small"}
    w.split(0, 12)
    assert (w.names, w.wait()._names["flags"][0]) == ({}, "Split from Small")
    w.undo()
    assert w.names == {0: "Small"}


def test_a_profile_does_not_count_filled_gaps_and_a_figure_takes_any_name(penguins, tmp_path):
    table = penguins.assign(body_mass_g=penguins.body_mass_g.mask(penguins.index % 3 == 0))
    w = cl.ClusterExplorer(table, 2, missing="median")
    np.testing.assert_allclose(w.profile().body_mass_g, table.body_mass_g.groupby(w.labels_).mean())
    w.names = {0: "Broken \ud83d text"}
    w.save_figure(tmp_path / "plot.svg")
    assert "Broken" in (tmp_path / "plot.svg").read_text("utf-8")
