"""What each scene's caption and task say is true of that scene's data."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._lessons import LESSONS
from clusterlab._widgets.walkthrough import _stage_widget
from clusterlab.datasets._words import TOPIC_WORDS
from tests.widgets.requests import open_panels, send

SCENES = {scene.title: scene for lesson in LESSONS.values() for scene in lesson.scenes}
CLAIMS = {}


def claim(title):
    return lambda check: CLAIMS.setdefault(title, check)


@pytest.mark.parametrize("title", SCENES)
def test_the_scene_makes_its_point(title):
    scene = SCENES[title]
    assert scene.caption
    assert scene.task
    widget = _stage_widget(scene, background=False)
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
    assert w.silhouette_samples_.min() < 0.25 < 0.7 < w.silhouette_samples_.max()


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
