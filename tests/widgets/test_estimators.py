"""Other libraries' methods in the explorer, against the same objects used directly."""

import pickle
import threading

import numpy as np
import pytest
from scipy import sparse
from sklearn import cluster
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score, pairwise_distances, silhouette_samples
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from traitlets import TraitError

import clusterlab as cl
from clusterlab._widgets.explorer.widget import OPEN_AT_FIRST
from tests.widgets.gates import PATIENCE
from tests.widgets.requests import click, findings, open_panels, post, send

X = cl.datasets.outliers(200).data
TABS = "clusters", "rows", "compare", "components"

pytestmark = pytest.mark.panels("toolbar", "silhouette")


class Threshold:
    """No scikit-learn object, and careless with its input."""

    def __init__(self, cut=0.0, answer=None):
        self.cut, self._answer = cut, answer

    def fit_predict(self, rows):
        labels = 7 * (rows[:, 0] > self.cut)
        rows[:] = 0
        return labels if self._answer is None else self._answer(rows)


def controls(w):
    return {each.label: each.value for each in w._settings["controls"] if each.name.startswith("estimator.")}


def export_everything(w, folder):
    open_panels(w, *OPEN_AT_FIRST, *TABS)
    for panel in ("scatter", "dendrogram", "sweep"):
        w.save_figure(folder / f"{panel}.svg", panel)
    w.save_html(folder / "page.html")
    rebuilt = {"X": X}
    exec(w.to_code(), rebuilt)
    assert rebuilt["w"].to_frame().equals(w.to_frame())
    assert len(w.profile()) == len(w.cluster_centers_) == len(w._profiles["clusters"]) == w.n_clusters_


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize(
    "estimator",
    [
        cluster.DBSCAN(0.8),
        cluster.OPTICS(min_samples=20),
        cluster.SpectralClustering(3, affinity="nearest_neighbors", random_state=1),
        cluster.MeanShift(bandwidth=2, bin_seeding=True),
        cluster.AgglomerativeClustering(None, distance_threshold=20),
        GaussianMixture(4, random_state=0),
        make_pipeline(MinMaxScaler(), cluster.KMeans(5, random_state=0)),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_an_estimator_gives_its_own_labels_everywhere_and_is_never_changed(estimator, tmp_path):
    before, expected = pickle.dumps(estimator), clone(estimator).fit_predict(X)
    w = cl.ClusterExplorer(X, method=estimator)
    labels, is_clustered = w.labels_, expected >= 0
    assert adjusted_rand_score(labels, expected) == 1
    np.testing.assert_array_equal(labels >= 0, is_clustered)
    np.testing.assert_array_equal(w.predict(X), labels)
    np.testing.assert_array_equal(np.isnan(w.silhouette_samples_), ~is_clustered)
    silhouettes = silhouette_samples(X[is_clustered], expected[is_clustered])
    np.testing.assert_allclose(w.silhouette_samples_[is_clustered], silhouettes, atol=1e-5)
    w.names = {0: "First"}
    export_everything(w, tmp_path)
    assert pickle.dumps(estimator) == before


def test_noise_is_grey_counted_and_comparable(tmp_path):
    w = cl.ClusterExplorer(X, method=cluster.DBSCAN(0.8))
    w.names = {0: "First"}
    is_noise = w.labels_ < 0
    assert w.to_frame().cluster_name.isna().tolist() == is_noise.tolist()
    assert f"Noise: {is_noise.sum()} rows" in " ".join(w.notices_)
    w.save_figure(tmp_path / "plot.svg")
    assert f"Noise ({is_noise.sum()})" in (tmp_path / "plot.svg").read_text("utf-8")

    open_panels(w, "compare")
    send(w, "pin_run", run=w._trace["run"])
    table = w._comparison["table"]
    assert (table.n_disputed, table.adjusted_rand_index, table.counts[-1][-1]) == (0, 1, is_noise.sum())
    send(w, "select_compared", run=w._trace["run"], against="pinned", cell=[w.n_clusters_] * 2)
    assert w.selection.tolist() == np.flatnonzero(is_noise).tolist()


def test_simple_parameters_are_controls():
    mine = cluster.DBSCAN(1.0)
    w = cl.ClusterExplorer(X, method=mine)
    mine.eps = 99
    assert list(controls(w).items())[:3] == [("eps", 1.0), ("min_samples", 5), ("metric", "euclidean")]
    assert "n_jobs" not in controls(w)
    assert click(w, **{"estimator.eps": 2, "estimator.metric": "manhattan"}) is None
    assert repr(w.method) == "DBSCAN(eps=2.0, metric='manhattan')"
    assert adjusted_rand_score(w.labels_, clone(w.method).fit_predict(X)) == 1
    click(w, method="tree", n_clusters=3)
    click(w, method="estimator")
    assert controls(w)["eps"] == 2


def test_n_clusters_follows_the_slider_and_the_seed_is_the_explorers():
    w = cl.ClusterExplorer(X, method=cluster.KMeans(4, n_init=1, init="random"))
    assert (w.n_clusters, w.n_clusters_) == (4, 4)
    w.method = cluster.KMeans(6, n_init=1, init="random")
    assert w.n_clusters_ == 6
    click(w, n_clusters=9, random_state=3)
    assert (
        adjusted_rand_score(
            w.labels_, cluster.KMeans(9, n_init=1, init="random", random_state=3).fit_predict(X)
        )
        == 1
    )
    assert w.method.n_clusters == 9
    w.n_clusters = "auto"
    assert w.n_clusters_ == cl.ClusterExplorer(X, method="kmeans").n_clusters_
    assert cl.ClusterExplorer(X, 2, method=cluster.KMeans(4)).n_clusters_ == 2


def test_any_object_with_fit_predict_works_and_cannot_harm_the_data():
    w = cl.ClusterExplorer(X, method=Threshold())
    assert controls(w) == {"cut": 0}
    click(w, **{"estimator.cut": 2.5})
    assert adjusted_rand_score(w.labels_, X[:, 0] > 2.5) == 1
    rebuilt = {"X": X, "estimator": Threshold()}
    exec(w.to_code(), rebuilt)
    np.testing.assert_array_equal(rebuilt["w"].labels_, w.labels_)


def test_sparse_rows_stay_sparse():
    rows = sparse.csr_array(X)
    w = cl.ClusterExplorer(rows, method=cluster.DBSCAN(0.8))
    np.testing.assert_array_equal(w.labels_, cl.ClusterExplorer(X, method=w.method).labels_)
    np.testing.assert_array_equal(w.predict(rows), w.labels_)


def test_no_clusters_is_an_ordinary_result(tmp_path):
    w = cl.ClusterExplorer(X, 3)
    w.names = {0: "First"}
    w.method = cluster.DBSCAN(1e-9)
    assert (w.n_clusters_, w.names, set(w.labels_), set(w.predict(X))) == (0, {}, {-1}, {-1})
    assert w.wait()._findings[0]["kind"] == "no clusters"
    export_everything(w, tmp_path)
    w.selection = [1, 2]
    assert w.wait()._selection_profile.size == 2
    with pytest.raises(ValueError, match="fewer than two clusters"):
        w.save_figure(tmp_path / "plot.svg", "silhouette")
    w.method = "kmeans"
    assert w.names == {0: "First"}


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (cluster.DBSCAN(-1), "DBSCAN failed: The 'eps' parameter"),
        (
            cluster.DBSCAN(1e-9, min_samples=1),
            "DBSCAN found 300 clusters, and the explorer shows at most 250",
        ),
        (Threshold(answer=lambda rows: None), "must give a whole number for each of the 300 rows"),
        (Threshold(answer=lambda rows: rows[:, 0] + 0.5), "must give a whole number"),
        (Threshold(answer=lambda rows: rows[:, 0] + np.nan), "must give a whole number"),
        (Threshold(answer=lambda rows: [0, 1]), r"in the shape \(2,\)"),
    ],
)
def test_a_failure_shows_no_older_clusters_and_can_be_undone(estimator, cause):
    w = cl.ClusterExplorer(cl.datasets.blobs(300).data, 3)
    w.names = {0: "First"}
    w.method = estimator
    for read in (lambda: w.labels_, w.to_frame, w.wait):
        with pytest.raises(ValueError, match=cause) as raised:
            read()
    w.selection = [1]
    assert (w._status.error, w._trace["colors"], w._silhouettes["mean"]) == (str(raised.value), [], None)
    assert str(raised.value) in repr(w)
    w.undo()
    w.undo()
    assert (w.wait().names, w._status.error) == ({0: "First"}, None)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (cluster.DBSCAN, r"Call it: DBSCAN\(\)"),
        (object(), "unless it has fit_predict"),
        ("estimator", "one of"),
    ],
)
def test_what_is_no_estimator_is_refused(method, cause):
    with pytest.raises(TraitError, match=cause):
        cl.ClusterExplorer(X, 2).method = method


def test_a_slow_estimator_can_be_stopped_and_left_behind():
    began, may_end = threading.Event(), threading.Event()
    w = cl.ClusterExplorer(X, method=Threshold(answer=lambda rows: (began.set(), may_end.wait())))
    assert began.wait(PATIENCE)
    post(w, "stop")
    assert w._status.stopped
    assert (click(w, method="tree", n_clusters=4), w.n_clusters_) == (None, 4)
    may_end.set()


@pytest.mark.parametrize("metric", ["cosine", "correlation", "manhattan", "precomputed"])
def test_an_estimator_with_another_metric_is_offered_the_explorers(metric):
    rows = np.random.default_rng(0).normal(size=(90, 5)) + np.repeat(4 * np.eye(5)[:3], 30, axis=0)
    data = pairwise_distances(rows, metric="cosine") if metric == "precomputed" else rows
    eps = 3 if metric == "manhattan" else 0.05
    w = cl.ClusterExplorer(data, method=cluster.DBSCAN(eps), metric=metric).wait()
    (text,) = [each["text"] for each in findings(w, "other distance")]
    assert send(w, "remedy", text=text) is None
    expected = cluster.DBSCAN(eps, metric=metric).fit_predict(data)
    assert expected.max() > 0
    assert adjusted_rand_score(w.labels_, expected) == 1
    assert text not in w.notices_


def test_much_noise_is_said_and_earns_no_low_cost():
    w = cl.ClusterExplorer(X, method=cluster.DBSCAN(0.2)).wait()
    n_noise = (w.labels_ == -1).sum()
    assert any(f"leaves {n_noise / len(X):.0%} of the rows as noise" in text for text in w.notices_)
    assert w._trace["caption"].endswith(f"and {n_noise} rows of noise")
    assert w._trace["steps"][0]["cost"] is None
    assert findings(w, "mostly noise")
    w.method = cluster.DBSCAN(0.8)
    assert 0 < (w.labels_ == -1).mean() < 0.5
    assert not findings(w, "mostly noise")


def test_a_failed_job_that_ends_during_an_undo_leaves_no_error(monkeypatch):
    w = cl.ClusterExplorer(X, 3).wait()
    w.method = Threshold(answer=lambda rows: None)
    with pytest.raises(ValueError, match="whole number"):
        w.wait()
    failing, ending = threading.Event(), threading.Event()
    job, begin = w._worker._job, w._status_line.begin

    def job_that_ends_late():
        try:
            job()
        finally:
            failing.set()
            ending.wait(PATIENCE)

    def begin_slowly(stage):
        if stage == "Clustering" and not ending.is_set():
            ending.set()
            w._worker.join(0.2)
        begin(stage)

    monkeypatch.setattr(w._worker, "_job", job_that_ends_late)
    monkeypatch.setattr(w._status_line, "begin", begin_slowly)
    post(w, "open", origin="test", panels=[])
    assert failing.wait(PATIENCE)
    w.undo()
    assert w.wait()._status.error is None


@pytest.mark.parametrize(
    "make",
    [
        lambda **given: cluster.SpectralClustering(3, gamma=0.3, random_state=0, **given),
        lambda **given: cluster.AffinityPropagation(random_state=0, **given),
    ],
)
@pytest.mark.parametrize("metric", ["precomputed", "euclidean"])
def test_a_precomputed_affinity_is_made_from_the_explorers_distances(make, metric):
    rows = cl.datasets.blobs(60).data
    data = pairwise_distances(rows) if metric == "precomputed" else rows
    w = cl.ClusterExplorer(data, metric=metric, method=make(affinity="precomputed"))
    assert adjusted_rand_score(w.labels_, make().fit_predict(rows)) == 1
    assert w.n_clusters_ > 1
    assert not findings(w, "other distance")


@pytest.mark.parametrize(("metric", "eps"), [("manhattan", 3), ("cosine", 0.05)])
def test_an_estimator_that_asks_for_distances_gets_those_between_the_points(metric, eps):
    rows = np.random.default_rng(0).normal(size=(90, 5)) + np.repeat(4 * np.eye(5)[:3], 30, axis=0)
    w = cl.ClusterExplorer(rows, method=cluster.DBSCAN(eps, metric="precomputed"), metric=metric)
    assert adjusted_rand_score(w.labels_, cluster.DBSCAN(eps, metric=metric).fit_predict(rows)) == 1
    assert w.n_clusters_ > 1
    assert not findings(w, "other distance")
    np.testing.assert_array_equal(w.predict(rows), w.labels_)


@pytest.mark.parametrize(
    ("own", "oracle"),
    [
        ({"gamma": 0.3}, lambda rows: rbf_kernel(rows, gamma=0.3)),
        ({"damping": 0.5}, lambda rows: -pairwise_distances(rows, metric="sqeuclidean")),
        ({}, pairwise_distances),
    ],
    ids=["spectral", "affinity propagation", "any other"],
)
def test_the_affinities_are_those_that_scikit_learn_makes_from_points(own, oracle):
    received = []

    class Spy:
        def fit_predict(self, matrix):
            received.append(matrix)
            return np.arange(len(matrix)) % 2

    vars(spy := Spy()).update(own, affinity="precomputed")
    assert cl.ClusterExplorer(X, method=spy).n_clusters_ == 2
    np.testing.assert_allclose(received[0], oracle(X), atol=1e-6)


def test_a_matrix_that_the_user_makes_reaches_the_estimator_as_it_is():
    rows, method = cl.datasets.blobs(60).data, cluster.DBSCAN(1.5, metric="precomputed")
    expected = cluster.DBSCAN(1.5).fit_predict(rows)
    assert expected.max() > 0
    in_pipeline = make_pipeline(FunctionTransformer(pairwise_distances), method)
    for w in (
        cl.ClusterExplorer(pairwise_distances(rows), method=method),
        cl.ClusterExplorer(rows, method=in_pipeline),
    ):
        assert adjusted_rand_score(w.labels_, expected) == 1


def test_distances_between_too_many_points_are_refused():
    w = cl.ClusterExplorer(np.arange(10_001.0), method=cluster.DBSCAN(metric="precomputed"))
    with pytest.raises(ValueError, match="at most 10,000 rows, not 10,001"):
        w.to_frame()
