"""Verdicts on clusters whose truth is known, for every kind of method."""

from itertools import cycle, product

import numpy as np
import pytest
from sklearn.cluster import KMeans

import clusterlab as cl
from clusterlab._analysis.advice.trust import trust_of
from clusterlab._analysis.core import limits
from clusterlab._methods.trust import Trust, measure_stability
from tests.analysis.corpus import GROUPS, NOISE, around
from tests.analysis.runs import run_of

TRIANGLE = 5 * np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])


def verdicts(rows, **settings):
    w = cl.ClusterExplorer(rows, **settings)
    found = w.trust()["verdict"].tolist()
    w.close()
    return found


def test_at_most_one_in_twenty_tables_of_noise_has_a_distinct_cluster():
    tables = [*product(NOISE, [*[1, 2, 3, 5, 8] * 4, 12, 24, 60, 100, 384])]
    methods, fooled = cycle(["kmeans", "tree", "mixture", "leiden", "hdbscan", "auto", "tree"]), []
    for seed, ((kind, n_columns), method) in enumerate(zip(tables, methods, strict=False)):
        rng = np.random.default_rng(seed)
        rows = NOISE[kind](rng, (int(rng.integers(60, 200)), n_columns))
        asked = {"auto": {}, "hdbscan": {"min_cluster_size": 8}}.get(method, {"n_clusters": 2 + seed % 4})
        if "distinct" in trust_of(run_of(rows, method=method, covariance="diag", **asked)).verdicts:
            fooled.append((kind, n_columns, method))
    assert len(tables) == 200
    assert len(fooled) <= 10, fooled


@pytest.mark.parametrize("n_columns", [2, 10, 100])
@pytest.mark.parametrize("method", ["kmeans", "tree", "mixture", "leiden"])
def test_groups_five_deviations_apart_are_distinct(method, n_columns):
    rows, _ = around(np.random.default_rng(0), np.pad(TRIANGLE, [(0, 0), (0, n_columns - 2)]), 200)
    assert trust_of(run_of(rows, method=method, n_clusters=3, covariance="diag")).verdicts == ["distinct"] * 3


@pytest.mark.parametrize("name", ["rings", "moons", "core in a shell", "elongated", "counts", "small group"])
def test_groups_of_any_shape_are_distinct_whoever_finds_them(name):
    rows, truth = GROUPS[name](np.random.default_rng(0))
    assert verdicts(rows) == verdicts(rows, labels=truth) == ["distinct"] * (truth.max() + 1)


def test_cuts_through_rings_are_not():
    assert "distinct" not in verdicts(cl.datasets.rings().data, n_clusters=2)


@pytest.mark.parametrize("settings", [{}, {"method": "tree"}, {"method": KMeans(4)}], ids=str)
def test_the_halves_of_a_group_are_not_distinct_until_they_are_merged(settings):
    rows, truth = around(np.random.default_rng(0), 2 * TRIANGLE, 200)
    w = cl.ClusterExplorer(rows, 4, **settings).wait()
    groups = [np.bincount(truth[w.labels_ == cluster]).argmax() for cluster in range(4)]
    halves = [cluster for cluster in range(4) if groups.count(groups[cluster]) == 2]
    assert np.flatnonzero(w.trust()["verdict"] != "distinct").tolist() == halves == w._trust["parts"]
    markers = w.markers()
    assert sorted({*markers["cluster"][markers["verdict"] != "distinct"]}) == halves
    w.merge(*halves)
    assert w.wait()._trust["summary"] == "3 clusters: all are distinct."
    w.split(0, 2)
    assert (w.trust()["verdict"] == "distinct").tolist() == [False, True, True, False]
    w.close()


def test_given_labels_are_slices_if_they_follow_the_rows_and_unstable_if_not():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(400, 2))
    assert verdicts(rows, labels=(rows[:, 0] > 0).astype(int)) == ["slice"] * 2
    assert verdicts(rows, labels=rng.integers(3, size=400)) == ["unstable"] * 3


def test_noise_between_clusters_is_no_gap():
    rows = np.random.default_rng(0).random((600, 2))
    assert "distinct" not in verdicts(
        rows, labels=np.select([rows[:, 0] < 0.4, rows[:, 0] > 0.6], [0, 1], -1)
    )


def test_a_small_cluster_of_large_data_gets_a_larger_sample(monkeypatch):
    monkeypatch.setattr(limits, "JUDGED_ROWS", (200, 200))
    rows, truth = around(np.random.default_rng(0), [[0, 0], [9, 0]], [1960, 40])
    assert verdicts(rows, labels=truth) == ["distinct"] * 2


def test_stability_is_the_jaccard_index_with_the_parts_that_a_cluster_holds():
    labels = np.repeat([0, 1, 2, -1], [40, 20, 20, 8])
    # The first is split in two, and the second swallows the third and the noise.
    found = measure_stability(labels, 3, lambda rows: np.where(labels[rows] == 0, rows % 2, 2))
    assert found == pytest.approx([1, 20 / 48, 0])


@pytest.mark.parametrize(
    ("found", "summary"),
    [
        ([], ""),
        (["slice"], "One cluster has no other to be distinct from."),
        (["slice"] * 2, "2 clusters, none of them distinct: both are slices of a continuum."),
        (
            ["slice", "unstable", "distinct", "distinct"],
            "4 clusters: 2 are distinct, 1 is a slice, and 1 is unstable.",
        ),
    ],
)
def test_the_summary(found, summary):
    assert Trust(np.empty(0), np.empty(0), found, []).summary == summary


@pytest.mark.parametrize("rows", [[5.0], [1.0, 2.0], np.ones((30, 2)), [0, 1, 2, 10, 11, 12]])
@pytest.mark.parametrize("method", ["auto", "tree", "mixture", "hdbscan", "leiden"])
def test_tiny_tables_get_a_finite_row_for_each_cluster(rows, method):
    run = run_of(rows, method=method, covariance="diag")
    trust = trust_of(run)
    assert len(trust.verdicts) == run.clustering.count
    assert np.isfinite([trust.stability, trust.separation]).all()
