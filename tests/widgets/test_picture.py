"""Colours and axes that a reader can rely on."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

import clusterlab as cl
from tests.widgets.requests import array_of, click

ROWS = cl.datasets.blobs(240, n_clusters=5, spread=0.5).data

pytestmark = pytest.mark.panels(but=["sweep"])


def colors_of_rows(w):
    return np.append(w.wait()._trace["colors"], -1)[w.labels_]


def with_mixed_colors(method):
    """Colours that came from other clusters, and so are not those that a fresh start gives."""
    w = cl.ClusterExplorer(ROWS[::-1], 9, method="kmeans", scale="none").wait()
    w.method = method
    assert w.wait()._trace["colors"] != list(range(w.n_clusters_))
    return w


def test_clusters_get_their_colours_back_after_all_was_noise():
    w = with_mixed_colors("hdbscan")
    before = colors_of_rows(w)
    for size in (60, 120, 240, 120, "auto"):
        click(w, min_cluster_size=size)
    np.testing.assert_array_equal(colors_of_rows(w), before)


@pytest.mark.parametrize("eps", [1e-9, 0.12, 100])
def test_and_after_a_mistyped_option(eps):
    w = with_mixed_colors(DBSCAN(eps=1))
    before = colors_of_rows(w)
    w.method = DBSCAN(eps=eps)
    w.wait().method = DBSCAN(eps=1)
    np.testing.assert_array_equal(colors_of_rows(w), before)


def test_a_given_map_names_its_columns_and_gives_unlike_ones_a_scale_each(penguins):
    given = penguins[["bill_depth_mm", "body_mass_g"]]
    drawn = cl.ClusterExplorer(penguins, 3, map=given).wait()._projection
    for axis, name, column in zip(drawn["axes"], "xy", given, strict=True):
        places = array_of(drawn[name])
        assert (axis.label, np.ptp(places)) == (column, pytest.approx(2))
        np.testing.assert_allclose(axis.offset + axis.factor * places, given[column].dropna(), rtol=1e-5)


def test_an_embedding_keeps_one_scale():
    across, up = cl.ClusterExplorer(ROWS, 5, map=ROWS * [2, 1]).wait()._projection["axes"]
    assert (across.label, across.factor) == ("x", up.factor)
