"""What each scene's caption and task say is true of that scene's data."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist, pdist
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import clusterlab as cl
from clusterlab._lessons import LESSONS
from clusterlab._widgets.walkthrough import _stage_widget
from clusterlab.datasets._words import TOPIC_WORDS
from tests.widgets.requests import click, open_panels, send

SCENES = {scene.title: scene for lesson in LESSONS.values() for scene in lesson.scenes}
CLAIMS = {}


def claim(title):
    return lambda check: CLAIMS.setdefault(title, check)


@pytest.mark.parametrize("title", SCENES)
def test_the_scene_makes_its_point(title):
    scene = SCENES[title]
    assert scene.caption
    assert scene.task
    widget = _stage_widget(scene, pytest.fail, background=False)
    try:
        CLAIMS[title](widget, scene.load())
    finally:
        widget.close()


def agreement(w, data):
    inliers = data.labels >= 0
    return adjusted_rand_score(data.labels[inliers], w.labels_[inliers])


def clusters_in(w, data, group):
    """The clusters that hold at least a tenth of a true group."""
    labels = w.labels_[data.labels == group]
    return set(np.flatnonzero(np.bincount(labels) >= len(labels) / 10))


def true_cost(data):
    return sum(
        data.data[data.labels == g].var(axis=0).sum() * size
        for g, size in enumerate(np.bincount(data.labels))
    )


def restarts(w):
    """By power: the share of restarts within 1% of the best of any, and the mean cost."""
    costs = {power: np.frombuffer(costs["data"]) for power, costs in w._restarts["rows"]}
    best = min(each.min() for each in costs.values())
    return {power: ((each <= 1.01 * best).mean(), each.mean()) for power, each in costs.items()}


def next_to_last_merge(w, data):
    """Its height, and the distances between the rows of its two sides."""
    three, two = cl.cut_tree(w.linkage_matrix_, 3), cl.cut_tree(w.linkage_matrix_, 2)
    left, right = np.unique(three[two == np.bincount(two).argmax()])
    return w.linkage_matrix_[-2, 2], cdist(data.data[three == left], data.data[three == right])


@claim("Two steps, repeated")
def _(w, data):
    costs = [step.cost for step in w.trace_[3:]]
    assert all(after <= before for before, after in pairwise(costs))
    assert len(costs) >= 7
    assert agreement(w, data) > 0.9


@claim("Stuck in a local optimum")
def _(w, data):
    shares = [clusters_in(w, data, group) for group in range(5)]
    assert sorted(map(len, shares)) == [1, 1, 1, 1, 2]
    assert w.inertia_ > 2 * true_cost(data)


@claim("A jump gets out")
def _(w, data):
    assert "relocate" in [step.kind for step in w.trace_]
    assert agreement(w, data) == 1


@claim("Your own points")
def _(w, data):
    assert send(w, "paint", mode="add", path=[[30, 0]] * 40, radii=[1, 1]) is None
    np.testing.assert_allclose(w.cluster_centers_, w.to_frame().groupby("cluster")[["x", "y"]].mean())
    assert [30, 0] in w.cluster_centers_.round(6).tolist()


@claim("The elbow")
def _(w, data):
    gains = -np.diff(w._sweep["inertia"])
    assert (gains > 0).all()
    assert gains[2] > 10 * gains[3]
    assert np.argmax(w._sweep["silhouette"][1:]) + 2 == 4


@claim("More than one answer")
def _(w, data):
    assert {2, 4} <= set(w._sweep["candidates"])
    assert np.argmin(w._sweep["stability"][1:4]) + 2 == 3


@claim("No clusters at all")
def _(w, data):
    assert w._sweep["suggested"] == 1
    assert np.abs(w._sweep["gap"]).max() < 0.15


@claim("One row's silhouette")
def _(w, data):
    own, nearest = (np.frombuffer(w._silhouette_parts[name]["data"]) for name in ("within", "nearest"))
    means = [cdist(data.data[:1], data.data[1:][w.labels_[1:] == cluster]).mean() for cluster in range(3)]
    assert (own[0], nearest[0]) == pytest.approx((means.pop(w.labels_[0]), min(means)), rel=1e-5)
    assert w.silhouette_samples_.min() < -0.05 < 0.8 < w.silhouette_samples_.max()
    assert (w.silhouette_samples_ < 0).sum() == 1


@claim("A good clustering")
def _(w, data):
    assert (w.to_frame().groupby("cluster").silhouette.max() > w.silhouette_samples_.mean()).all()


@claim("Too many clusters")
def _(w, data):
    assert (w.to_frame().groupby("cluster").silhouette.max() < w.silhouette_samples_.mean()).sum() >= 3


@claim("Unequal sizes")
def _(w, data):
    assert len(clusters_in(w, data, 0)) > 1
    assert w.inertia_ < true_cost(data)
    w.method, w.linkage = "tree", "single"
    assert agreement(w, data) == 1


@claim("Unequal densities")
def _(w, data):
    assert len(clusters_in(w, data, 0)) == 2
    assert clusters_in(w, data, 1) == clusters_in(w, data, 2)


@claim("Shapes that are not round")
def _(w, data):
    assert agreement(w, data) < 0.4
    w.method, w.linkage = "tree", "single"
    assert agreement(w, data) == 1


@claim("Outliers")
def _(w, data):
    assert set(w.labels_[data.labels < 0]).isdisjoint(w.labels_[data.labels >= 0])
    w.loss = cl.Loss("absolute", cap=3)
    assert agreement(w, data) > 0.97


@claim("Random starts")
def _(w, data):
    assert len({data.labels[step.picked] for step in w.trace_[:5]}) < 5
    assert restarts(w)[0][0] < 0.7


@claim("Farthest first")
def _(w, data):
    assert len({data.labels[step.picked] for step in w.trace_[:5]}) == 5
    assert restarts(w)["inf"][0] == 1


@claim("k-means++")
def _(w, data):
    assert restarts(w)[2][0] > restarts(w)[0][0] + 0.2


@claim("Farthest first meets outliers")
def _(w, data):
    assert [data.labels[step.picked] for step in w.trace_[1:4]] == [-1] * 3
    assert restarts(w)["inf"][0] == 0
    assert restarts(w)[2][1] < 0.95 * min(restarts(w)[0][1], restarts(w)["inf"][1])


@claim("No method wins everywhere")
def _(w, _):
    rows, methods = w._grid["rows"], w._grid["methods"]
    scores = {
        row["name"]: {name: cell["score"] for name, cell in zip(methods, row["cells"], strict=True)}
        for row in rows
    }
    assert len(methods) == 9
    assert scores["Nested"]["Mixture"] > 0.9 > scores["Nested"]["HDBSCAN"]
    assert scores["Sizes"]["Mixture"] < 0.5  # As "Each cluster has its own size" warns.
    no_groups = scores.pop("No groups")
    assert all(max(row.values()) >= 0.9 for row in scores.values())
    assert all(min(row[method] for row in scores.values()) < 0.9 for method in methods)
    assert no_groups["Spectral"] == no_groups["k-means"] == 0
    assert scores["Touching"]["k-means"] > 0.9 > scores["Touching"]["Single"]
    assert scores["Rings"]["Single"] > 0.9 > scores["Rings"]["k-means"]


@claim("Merging by the closest rows")
def _(w, data):
    height, between = next_to_last_merge(w, data)
    assert height == pytest.approx(between.min())
    pairs = np.frombuffer(w._merge_pairs["pairs"]["data"], np.uint32).reshape(-1, 2)
    np.testing.assert_allclose([pdist(data.data[pair])[0] for pair in pairs], w.linkage_matrix_[:, 2])


@claim("Merging by the farthest rows")
def _(w, data):
    height, between = next_to_last_merge(w, data)
    assert height == pytest.approx(between.max())
    assert w.linkage_matrix_[-1, 2] == pytest.approx(pdist(data.data).max())


@claim("Merging by all pairs")
def _(w, data):
    height, between = next_to_last_merge(w, data)
    assert height == pytest.approx(between.mean())


@claim("Cutting the tree")
def _(w, data):
    ranges_of_cuts = np.diff(w.linkage_matrix_[:, 2])[::-1]
    assert (np.argsort(-ranges_of_cuts)[:2] + 2).tolist() == [2, 4]


@claim("Single linkage ignores size")
def _(w, data):
    assert agreement(w, data) == 1
    w.method = "kmeans"
    assert agreement(w, data) < 0.3


@claim("Complete linkage evens out widths")
def _(w, data):
    assert len(clusters_in(w, data, 0)) == 2


@claim("Single linkage chains")
def _(w, data):
    assert np.bincount(w.labels_).min() == 1
    send(w, "paint", mode="erase", path=[[0, 0]], radii=[1.2, 1.2])
    assert np.bincount(w.labels_).min() > 100


@claim("Splitting from the top")
def _(w, data):
    assert agreement(w, data) == 1
    assert w.linkage_matrix_[-1, 2] == pytest.approx(
        np.sqrt(2 * len(data.data) * data.data.var(axis=0).sum())
    )


@claim("The line that keeps the most")
def _(w, data):
    open_panels(w, "components")
    assert w._components["ratios"][0] > 0.9
    assert np.linalg.norm(data.data.mean(axis=0)) > 3


@claim("Ten columns in one picture")
def _(w, data):
    assert sum(w._components["ratios"][:2]) > 0.6
    scores = cl.pca(data.data, 4).scores
    assert adjusted_rand_score(cl.kmeans(scores[:, :2], 3).labels, data.labels) > 0.99
    assert adjusted_rand_score(cl.kmeans(scores[:, 2:], 3).labels, data.labels) < 0.05


@claim("Thousands of dimensions")
def _(w, data):
    assert len(w.columns) > 2000
    open_panels(w, "components")
    assert sum(w._components["ratios"][:2]) < 0.05
    assert w.silhouette_samples_.mean() < 0.05
    assert w._comparison["table"].adjusted_rand_index > 0.9


@claim("Reading the centres")
def _(w, data):
    terms = [{each.column for each in profile.distinctions[:3]} for profile in w._profiles["clusters"]]
    assert all(any(own <= set(words) for own in terms) for words in TOPIC_WORDS[:3])


def falls(values):
    medians = np.median(values, axis=0)
    return medians[0] / medians[-1]


@claim("More data, the same centres")
def _(lab, _):
    assert falls(lab.result_.hausdorff) > 10 < falls(lab.result_.uniform_gap)


@claim("Without a finite cost")
def _(lab, _):
    assert falls(abs(lab.result_.centers).max(axis=(2, 3))) < 1 / 50


@claim("A loss that forgives")
def _(lab, _):
    assert falls(lab.result_.hausdorff) > 5
    assert abs(lab.result_.centers[:, -1]).max() < 2


@claim("Without a unique optimum")
def _(lab, _):
    np.testing.assert_allclose(lab.result_.cost[:, -1], 2 - 2 / np.pi, atol=0.06)
    assert np.median(lab._paths["distance"], axis=0)[-1] > 0.3


def take_remedy(w, remedy):
    """Press the button of the finding that is in view."""
    in_view = next(finding for finding in w._findings if finding["isWarning"])
    assert in_view["remedy"] == remedy
    assert send(w, "remedy", text=in_view["text"]) is None


def crosses_groups(w, data):
    """For each cluster, whether it holds rows of more than one true group."""
    return [len(set(data.labels[w.labels_ == cluster])) > 1 for cluster in range(w.n_clusters_)]


@claim("The largest numbers decide")
def _(w, data):
    variances = data.data.var(axis=0)
    assert variances[0] > 0.95 * variances.sum()
    assert adjusted_rand_score(w.labels_, data.data[:, 0] > w.cluster_centers_[:, 0].mean()) > 0.9
    assert all(crosses_groups(w, data))
    w.n_clusters = 4
    assert all(crosses_groups(w, data))


@claim("One scale for all columns")
def _(w, data):
    gaps = np.diff(np.sort(data.data / data.data.std(axis=0), axis=0), axis=0)
    assert gaps[119, 1] == gaps[5:-5].max()
    assert agreement(w, data) == 1
    w.n_clusters = 4
    assert not any(crosses_groups(w, data))


@claim("A long tail")
def _(w, data):
    spends = [np.median(data.data[data.labels == group, 0]) for group in range(3)]
    assert np.divide(spends[1:], spends[:-1]) == pytest.approx([7, 7], abs=1)
    assert len(clusters_in(w, data, 2)) == 2
    assert clusters_in(w, data, 0) == clusters_in(w, data, 1)
    take_remedy(w, "Take logs")
    assert agreement(w, data) > 0.97


@claim("A code is not a quantity")
def _(w, data):
    assert adjusted_rand_score(w.labels_, data.data[:, 2] > 500) == 1
    assert agreement(w, data) < 0.02
    take_remedy(w, "Leave it out")
    assert agreement(w, data) > 0.9


@claim("Membership by degrees")
def _(w, data):
    fit = cl.mixture(data.data, 2)
    parts = zip(fit.weights, fit.centers, fit.covariances, strict=True)
    odds = np.array([share * multivariate_normal(*shape).pdf(data.data) for share, *shape in parts])
    certainty, from_border = odds.max(axis=0) / odds.sum(axis=0), abs(data.data[:, 0])
    assert adjusted_rand_score(w.labels_, odds.argmax(axis=0)) > 0.97
    assert certainty[from_border > 2].min() > 0.99
    assert certainty[from_border < 0.2].min() < 0.55


@claim("EM, step by step")
def _(w, data):
    costs = [step.cost for step in w.trace_]  # The likelihood's negative logarithm.
    assert all(after <= before + 1e-9 for before, after in pairwise(costs))
    assert len(costs) >= 10
    assert agreement(w, data) > 0.97
    w.method = "kmeans"
    assert agreement(w, data) < 0.7


@claim("Each cluster has its own size")
def _(w, data):
    def strays():
        wide = w.labels_[data.labels == 0]
        return len(wide) - np.bincount(wide).max()

    assert strays() < 6
    assert click(w, method="kmeans") is None
    assert strays() > 40


@claim("Unequal densities, again")
def _(w, data):
    np.testing.assert_array_equal(data.data, SCENES["Unequal densities"].load().data)
    assert agreement(w, data) > 0.99
    assert click(w, n_init=1) is None
    assert len(clusters_in(w, data, 0)) == 2
    assert clusters_in(w, data, 1) == clusters_in(w, data, 2)


@claim("Still only ellipses")
def _(w, data):
    assert all(crosses_groups(w, data))
    w.n_clusters = 8
    assert not any(crosses_groups(w, data))


@claim("Some rows are noise")
def _(w, data):
    assert (w.n_clusters_, agreement(w, data)) == (3, 1)
    assert (w.labels_[data.labels < 0] < 0).mean() > 0.6
    assert click(w, method="kmeans") is None
    assert w.labels_.min() == 0


@claim("Any shape")
def _(w, data):
    assert w.n_clusters_ == 2
    assert agreement(w, data) > 0.97
    w.method, w.linkage = "tree", "single"
    assert agreement(w, data) < 0.1
    assert (data.labels[w.labels_ == np.bincount(w.labels_).argmin()] < 0).all()


@claim("How small is a cluster?")
def _(w, data):
    assert sorted(np.bincount(w.labels_)) == [15, 15, 120, 120]
    for size in (16, 60):
        assert click(w, min_cluster_size=size) is None
        assert w.n_clusters_ == 2
        np.testing.assert_array_equal(w.labels_ < 0, data.labels >= 2)


@claim("No valley, no border")
def _(w, data):
    assert w.n_clusters_ == 2
    assert clusters_in(w, data, 0) == clusters_in(w, data, 1)
    assert click(w, method="mixture") is None
    assert agreement(w, data) > 0.8


def drawn(w):
    """The points of the scatter, on the map that is chosen."""
    projection = w._slow_map["projection"] if w.map == "neighbors" else w._projection
    return np.column_stack([np.frombuffer(projection[axis]["data"], np.float32) for axis in "xy"])


def nearest_others(points):
    return (cdist(points, points) + np.diag(np.full(len(points), np.inf))).argsort(axis=1)


def widths_and_gaps(points, labels):
    groups = [points[labels == group] for group in range(labels.max() + 1)]
    widths = np.sqrt([group.var(axis=0).sum() for group in groups])
    return widths, pdist([group.mean(axis=0) for group in groups])


@claim("What PCA hides")
def _(w, data):
    def share_beside_a_stranger():
        return (data.labels[nearest_others(drawn(w))[:, 0]] != data.labels).mean()

    gaps = widths_and_gaps(data.data, data.labels)[1]
    assert (data.data.shape[1], len(gaps), agreement(w, data)) == (8, 28, 1)
    assert gaps.max() < 1.1 * gaps.min()
    assert PCA(2).fit(data.data).explained_variance_ratio_.sum() < 1 / 3
    assert silhouette_samples(data.data, w.labels_).min() > 0.4
    assert share_beside_a_stranger() > 0.2
    assert click(w, map="neighbors") is None
    assert share_beside_a_stranger() == 0


@claim("Sizes and gaps mean little")
def _(w, data):
    widths, gaps = widths_and_gaps(drawn(w), data.labels)
    assert widths.max() < 1.3 * widths.min()
    assert min(gaps[1:]) < 1.5 * gaps[0]
    assert PCA(2).fit(data.data).explained_variance_ratio_.sum() > 0.98
    widths, gaps = widths_and_gaps(data.data, data.labels)
    assert round(widths[2] / widths[:2].mean()) == 5
    assert round(min(gaps[1:]) / gaps[0]) == 8
    assert click(w, map="pca") is None
    widths, gaps = widths_and_gaps(drawn(w), data.labels)
    assert widths[2] > 4 * widths[:2].max()
    assert min(gaps[1:]) > 7 * gaps[0]


@claim("Clumps that are not there")
def _(w, data):
    def clumping(points):
        """Clark and Evans's ratio, turned over: 1 for points at random, and more when they huddle."""
        nearest = np.linalg.norm(points - points[nearest_others(points)[:, 0]], axis=1)
        return np.sqrt(ConvexHull(points).volume / len(points)) / 2 / nearest.mean()

    assert clumping(drawn(w)) > 1.4
    assert click(w, map="pca") is None
    assert clumping(drawn(w)) == pytest.approx(1, abs=0.07)


def modularity(w):
    return w.wait()._modularity["inside"] - w._modularity["byChance"]


def n_cut_links(w):
    ends = w.labels_[np.frombuffer(w.wait()._links["pairs"]["data"], np.uint16).reshape(-1, 2)]
    return np.count_nonzero(ends[:, 0] != ends[:, 1])


@claim("Rows as a graph")
def _(w, data):
    scores = []
    for w.n_clusters in range(1, 7):
        scores.append(modularity(w))
    assert np.diff(scores)[:2].min() > 4 * np.diff(scores)[2:].max()
    assert scores[0] == pytest.approx(0, abs=1e-6)
    found = cl.leiden(data.data, n_neighbors=w._links["nNeighbors"])
    w.labels = found.labels
    assert modularity(w) == pytest.approx(found.modularity, abs=1e-5)
    assert max(scores) < 0.76


@claim("Links follow any shape")
def _(w, data):
    assert agreement(w, data) == 1
    assert 0 < n_cut_links(w) < 10
    w.method = "kmeans"
    assert n_cut_links(w) > 30


@claim("Communities within communities")
def _(w, data):
    heights = w.linkage_matrix_[:, 2]
    assert agreement(w, data) == 1
    assert heights[-3] > 2 * heights[-4]
    before, w.n_clusters = n_cut_links(w), 5
    assert n_cut_links(w) > before + 20


@claim("Communities in noise")
def _(w, _):
    assert modularity(w) > 0.78
    assert w._modularity["inside"] > 0.8


def verdicts(w):
    return list(w.trust()["verdict"])


@claim("Slices of noise")
def _(w, _):
    assert verdicts(w) == ["slice"] * 3
    for w.n_clusters in range(2, 9):
        assert "distinct" not in verdicts(w)


@claim("A valley all around")
def _(w, data):
    whole = [found for group in range(5) if len(found := clusters_in(w, data, group)) == 1]
    assert {at for at, verdict in enumerate(verdicts(w)) if verdict == "distinct"} == set.union(*whole)
    assert len(whole) == 3
    for w.n_clusters, are_all in [(6, False), (5, True)]:
        assert (set(verdicts(w)) == {"distinct"}) == are_all


@claim("Would other rows agree?")
def _(w, _):
    assert verdicts(w) == ["slice"] * 2
    assert min(w.trust()["stability"]) > 0.95
    w.n_clusters = 6
    assert verdicts(w).count("unstable") > 3


@claim("How far do the centres move?")
def _(lab, _):
    assert lab.verdict_.startswith("Enough data")
    lab.n_clusters = 5
    assert lab.verdict_.startswith("Not enough")


@claim("Even slices settle")
def _(lab, _):
    np.testing.assert_allclose(lab.result_.population_centers.ravel(), [1 / 6, 1 / 2, 5 / 6], atol=1e-5)
    for lab.distribution in ("uniform", "mixture-of-3"):
        assert lab.verdict_.startswith("The centres converge")
