"""Leiden in the explorer, where it is a tree."""

import re

import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._analysis.clusterers import leiden
from clusterlab._methods.neighbors import inverted
from tests.widgets.requests import click

MOONS = cl.datasets.moons()

pytestmark = pytest.mark.panels(but=["sweep"])


def test_every_count_is_a_cut_of_one_tree():
    w = cl.ClusterExplorer(MOONS.data, 2, method="leiden").wait()
    assert adjusted_rand_score(MOONS.labels, w.labels_) == 1
    assert (w._settings["cutter"], w._trace["isCut"]) == ("leiden", True)
    for count in 3, 17, 250:
        coarser = w.labels_
        assert click(w, n_clusters=count) is None
        assert len({*zip(w.labels_, coarser, strict=True)}) == w.n_clusters_ == count


def test_the_leaves_of_a_small_table_are_its_rows():
    w = cl.ClusterExplorer(cl.datasets.blobs(60).data, 5, method="leiden")
    assert adjusted_rand_score(hierarchy.fcluster(w.linkage_matrix_, 5, "maxclust"), w.labels_) == 1


def test_past_what_it_affords_it_labels_every_row_and_says_so(monkeypatch):
    monkeypatch.setattr(leiden, "map_sample_size", lambda *_, **__: 300)
    blobs = cl.datasets.blobs(900, spread=0.3)
    w = cl.ClusterExplorer(blobs.data, 3, method="leiden")
    assert adjusted_rand_score(blobs.labels, w.labels_) == 1
    assert "links a sample of 300 rows" in " ".join(w.notices_)
    w.exact = True
    assert "links a sample" not in " ".join(w.notices_)


def test_past_an_exact_search_it_links_every_row_and_gives_its_recall(monkeypatch):
    monkeypatch.setattr(inverted, "EXACT_WORK", 0)
    groups = np.arange(1500) % 3
    rows = np.random.default_rng(0).normal(size=(1500, 9)) + 4 * groups[:, None]
    w = cl.ClusterExplorer(rows, 3, method="leiden")
    assert adjusted_rand_score(groups, w.labels_) == 1
    assert re.search(r"search found about [89]\d%", " ".join(w.notices_))
    assert "links a sample" not in " ".join(w.notices_)
    w.exact = True
    assert "search found" not in " ".join(w.notices_)


@pytest.mark.parametrize(
    ("data", "count", "labels"),
    [
        ([5.0], 1, [0]),
        ([2, 2, 2, 5, 5, 9, 9], 5, [0, 0, 0, 1, 1, 2, 2]),
        (np.array([0, 1, 2, 10, 11, 12]) + 1.7e9, 2, [0, 0, 0, 1, 1, 1]),
    ],
)
def test_hard_inputs(data, count, labels):
    w = cl.ClusterExplorer(data, count, method="leiden")
    assert w.labels_.tolist() == labels
    assert ("The distinct rows allow only" in " ".join(w.notices_)) == (count > max(labels) + 1)
