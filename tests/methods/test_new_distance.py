"""A distance that is one class and one entry in the registry works everywhere."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.metrics.pairwise import haversine_distances

import clusterlab as cl
from clusterlab._methods.distances import DISTANCES, Distance
from clusterlab._methods.neighbor_map import fit_neighbor_map, kept_neighbors
from clusterlab._methods.neighbors import find_neighbors, nearest_rows
from tests.widgets.requests import click

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.panels()


def manuals_distance():
    manual, defined = (ROOT / "docs/architecture.md").read_text(), {}
    exec(re.search(r"# \S+/distances/canberra.py\n(.*?)```", manual, re.S)[1], defined)
    return defined["Canberra"]()


class GreatCircle(Distance):
    """It uses all that the manual's does not: a fixed width, raw values, another form, the fast kernels."""

    name, label, width = "great circle", "Great circle", 2
    follows_lengths = takes_raw_values = True

    def reshape(self, matrix):
        north, east = np.radians(super().reshape(matrix)).T
        return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])

    def between(self, left, right):
        return self.from_lengths(cdist(left, right))

    def from_lengths(self, lengths):
        return 2 * np.arcsin(np.minimum(lengths / 2, 1))

    def to_lengths(self, distances):
        return 2 * np.sin(distances / 2)


ORACLES = {
    "canberra": lambda left, right: cdist(left, right, "canberra"),
    "great circle": lambda left, right: haversine_distances(np.radians(left), np.radians(right)),
}


@pytest.fixture(params=[manuals_distance(), GreatCircle()], ids=lambda each: each.name)
def distance(request, monkeypatch):
    monkeypatch.setitem(DISTANCES, request.param.name, request.param)
    return request.param


def places(n_rows, seed=0):
    """Three groups, of which one lies across the date line."""
    rows = np.array([[60, 180], [5, 20], [-40, -70]])[np.arange(n_rows) % 3]
    rows = rows + np.random.default_rng(seed).normal(0, 4, rows.shape)
    rows[:, 1] = (rows[:, 1] + 180) % 360 - 180
    return rows


@pytest.mark.parametrize(("n_rows", "layout"), [(90, np.asarray), (90, sparse.csr_array), (700, np.asarray)])
def test_the_functions_follow_it(distance, n_rows, layout):
    X, new, labels, name = places(n_rows), places(600, 1), np.arange(n_rows) % 3, distance.name
    square, data = ORACLES[name](X, X), layout(X)
    expected = silhouette_samples(square, labels, metric="precomputed")
    assert_allclose(cl.silhouette_samples(data, labels, metric=name), expected, atol=1e-9)
    for method in "single", "complete", "average":
        expected = hierarchy.linkage(squareform(square, checks=False), method)
        assert_allclose(np.sort(cl.linkage(data, method, metric=name)[:, 2]), expected[:, 2], rtol=1e-7)
    with pytest.raises(ValueError, match="needs the Euclidean metric"):
        cl.linkage(data, "ward", metric=name)

    assert_array_equal(find_neighbors(data, 5, metric=distance).indices, square.argsort()[:, 1:6])
    to_rows = ORACLES[name](new, X)
    assert_allclose(nearest_rows(data, new, 3, metric=distance).distances, np.sort(to_rows)[:, :3], rtol=1e-7)
    assert cl.cost(new, data, loss="absolute", metric=name) == pytest.approx(to_rows.min(axis=1).mean())

    cores = np.sort(square)[:, 4]
    reach = squareform(np.maximum(square, np.maximum.outer(cores, cores)), checks=False)
    heights = cl.hdbscan(data, 5, metric=name).linkage_matrix[:, 2]
    assert_allclose(heights, hierarchy.linkage(reach, "single")[:, 2], rtol=1e-7)


def test_the_neighbour_map_follows_it(distance):
    X = places(150)
    true = ORACLES[distance.name](X, X).argsort()[:, 1:11]
    sampled = fit_neighbor_map(X, metric=distance, sample_size=100).points
    for points in cl.neighbor_map(X, metric=distance.name), sampled:
        shown = cdist(points, points).argsort()[:, 1:11]
        share = (true[:, :, None] == shown[:, None]).any(axis=2).mean()
        assert share > 0.65
        assert kept_neighbors(X, points, metric=distance) == pytest.approx(share, abs=0.01)


def test_the_explorer_and_its_saved_model_follow_it(distance, tmp_path):
    X, new, name = places(90), places(60, 1), distance.name
    square = ORACLES[name](X, X)
    w = cl.ClusterExplorer(X, 3, method="tree", linkage="average", background=False)
    assert click(w, metric=name) is None
    tree = hierarchy.linkage(squareform(square, checks=False), "average")
    assert_allclose(w.linkage_matrix_[:, 2], tree[:, 2], rtol=1e-7)
    assert adjusted_rand_score(w.labels_, hierarchy.fcluster(tree, 3, "maxclust")) == 1
    assert_allclose(w.to_frame().silhouette, silhouette_samples(square, w.labels_, metric="precomputed"))

    expected = w.labels_[ORACLES[name](new, X).argmin(axis=1)]
    w.to_model().save(tmp_path / "model.json")
    assert_array_equal(w.predict(new), expected)
    assert_array_equal(cl.Model.load(tmp_path / "model.json").predict(new), expected)

    w.method, w.map = "hdbscan", "neighbors"
    given = cl.ClusterExplorer(square, method="hdbscan", metric="precomputed", background=False)
    assert w.n_clusters_ > 1
    assert adjusted_rand_score(w.labels_, given.labels_) == 1


def test_a_distance_refuses_what_it_cannot_measure(monkeypatch):
    monkeypatch.setitem(DISTANCES, GreatCircle.name, GreatCircle())
    for function in cl.hdbscan, cl.neighbor_map, cl.ClusterExplorer:
        with pytest.raises(ValueError, match="needs 2 columns, not 4"):
            function(np.tile(places(30), 2), metric=GreatCircle.name)
    with pytest.raises(ValueError, match="take no scale"):
        cl.ClusterExplorer(places(30), metric=GreatCircle.name, scale="standard")


def test_nothing_else_compares_a_distances_name():
    name = "[\"'](?:" + "|".join(DISTANCES) + ")[\"']"
    comparison = re.compile(rf"[=!]= {name}|{name} (?:[=!]=|(?:not )?in) | in [(\[{{][^)]*{name}")
    assert comparison.search('if metric in ("a", "cosine"):')
    sources = list((ROOT / "widget/clusterlab").rglob("*.py"))
    assert sources
    assert [
        line for path in sources for line in path.read_text().splitlines() if comparison.search(line)
    ] == []
