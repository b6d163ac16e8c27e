"""Inputs on which clustering libraries have failed, through the widget."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import clusterlab as cl
from tests.widgets.requests import open_panels

SIX = np.array([0, 1, 2, 10, 11, 12.0])
COLUMN = SIX[:, None]
HALVES = [0, 0, 0, 1, 1, 1]

pytestmark = pytest.mark.usefixtures("shallow_searches")


def explore(*arguments, **settings):
    """A widget that has computed every plot, in a form that the browser can parse."""
    w = cl.ClusterExplorer(*arguments, **settings).wait()
    open_panels(w, "clusters", "heatmap", "rows", "compare", "components")
    w._saved_page()
    return w


def said(w):
    return " ".join(w.notices_)


def read_only(array):
    array.flags.writeable = False
    return array


def with_int64_indices(matrix):
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


@pytest.mark.parametrize(
    "data",
    [
        *(SIX + 1.7e9, sparse.csr_array(COLUMN + 1.7e9), (SIX + 1e5).astype(np.float32)),
        *(read_only(SIX.copy()), np.asfortranarray(COLUMN * [1, 0]), SIX.repeat(2)[::2], SIX.astype(">f8")),
        *(SIX.astype(np.uint8), SIX.tolist(), sparse.csc_array(COLUMN), sparse.coo_array(COLUMN)),
        with_int64_indices(sparse.csr_array(COLUMN)),
    ],
)
def test_offsets_and_layouts(data):
    w = explore(data, 2)
    assert (w.labels_.tolist(), w.inertia_) == (HALVES, pytest.approx(4))
    np.testing.assert_allclose(w.silhouette_samples_, [19 / 22, 0.9, 5 / 6, 5 / 6, 0.9, 19 / 22], atol=1e-5)


def test_booleans():
    assert explore(SIX > 5, 2).labels_.tolist() == HALVES


def test_an_offset_leaves_the_components_alone():
    rows = np.repeat([[3, 4], [-3, -4], [-0.8, 0.6], [0.8, -0.6]], 10, axis=0) + 1e9
    np.testing.assert_allclose(
        explore(rows, 2).to_frame()[["pc1", "pc2"]].var(), [500 / 39, 20 / 39], rtol=1e-6
    )


@pytest.mark.parametrize("factor", [1e200, 1e-200])
def test_extreme_scales_are_standardised_or_refused(factor):
    assert explore(SIX * factor, 2, scale="standard").labels_.tolist() == HALVES
    with pytest.raises(ValueError, match="scale"):
        explore(SIX * factor, 2)


def test_fewer_distinct_rows_than_clusters():
    w = explore([2, 2, 2, 5, 5, 9, 9], 5)
    assert (w.n_clusters_, w.inertia_) == (3, 0)
    assert "only 3 of the 5" in said(w)


def test_empty_clusters_and_half_steps():
    assert explore(sparse.csr_array([[5], [7], [12], [17]]), init=[10, 16, 1, 18]).inertia_ == 0
    trace = explore([0, 2, 3, 9, 11], init=[0, 3], refine=False).trace_
    assert [step.cost for step in trace[:3]] == [101, 58.75, 43.125]


def test_singletons_and_every_k():
    np.testing.assert_allclose(explore([0, 2, 10], 2).silhouette_samples_, [0.8, 0.75, 0], atol=1e-6)
    assert [explore([0, 1, 5, 12], k).inertia_ for k in range(1, 5)] == [89, 14, 0.5, 0]
    assert explore([0, 1, 5, 12], 1)._silhouettes["mean"] is None


@pytest.mark.parametrize(("scale", "mean"), [("none", -0.4611), ("standard", 0.1716)])
def test_every_panel_describes_one_space(scale, mean):
    w = explore([[0, 0], [0, 40], [3, 0], [3, 40]], labels=[0, 0, 1, 1], scale=scale)
    assert w._silhouettes["mean"] == pytest.approx(mean, abs=1e-4)
    assert w.linkage_matrix_[0, 2] == pytest.approx(3 if scale == "none" else 2)


@pytest.mark.parametrize("labels", [[2, 2, 2, 7, 7], list("aaabb")])
def test_gaps_in_labels(labels):
    X = [0, 2, 4, 20, 26]
    np.testing.assert_allclose(
        explore(X, labels=labels).silhouette_samples_, cl.silhouette_samples(X, [0, 0, 0, 1, 1])
    )


def test_a_misleading_elbow_shows_both_candidates():
    sweep = explore([0, 1, 20, 21, 200, 201, 220, 221])._sweep
    assert sweep["inertia"][:4] == pytest.approx([80802, 802, 402, 2])
    assert {2, 4} <= set(sweep["candidates"])


def test_ties_inversions_and_depth():
    for k in range(1, 6):
        w = explore([0, 3, 6, 9, 30], k, method="tree", linkage="single")
        assert w.n_clusters_ == k
        assert ("splits a tie" in said(w)) == (k in (3, 4))
    w = explore([[0, 0], [10, 0], [5, 9], [40, 0]], 3, method="tree", linkage="centroid")
    np.testing.assert_allclose(w.linkage_matrix_[:, 2], [10, 9, 35.128], atol=1e-3)
    assert w.labels_[0] == w.labels_[1] not in w.labels_[2:]
    assert explore(np.arange(3000).cumsum(), 2, method="tree", linkage="single").labels_.sum() == 1


def test_rank_1_is_drawn_flat():
    w = explore(np.outer(np.arange(40), [0.1, 0.2, 0.2]), 2)
    assert w._components["ratios"][:2] == pytest.approx([1, 0])
    assert not any(w._projection["y"]["data"])


def test_a_constant_column_beside_a_tiny_one():
    w = explore(pd.DataFrame({"constant": [0.3, 0.1 + 0.2] * 3, "tiny": SIX * 1e-15}), 2)
    assert (w.labels_.tolist(), w.inertia_) == (HALVES, pytest.approx(12 / 77))
    assert "constant" in said(w)


def test_gaps_and_odd_indexes():
    w = explore(pd.DataFrame({"x": pd.array([0, 2, None, 20, 22], "Int64")}), 2)
    assert w.labels_.tolist() == [0, 0, -1, 1, 1]
    assert "set aside" in said(w)
    frame = explore(pd.DataFrame({"x": [0, 50, np.nan, 1, 51]}, [4, 0, 2, 1, 1]), 2).to_frame()
    assert (frame.cluster.tolist(), frame.index.tolist()) == ([0, 1, -1, 0, 1], [4, 0, 2, 1, 1])
    assert explore([0, 1, np.inf, 10, -np.inf], 2).labels_.tolist() == [0, 0, -1, 1, -1]


def test_unused_categories_stay_out_of_the_legend():
    trees = pd.Categorical(["oak", None, "yew", "oak"], ["ash", "oak", "elm", "yew"])
    coloring = explore(pd.DataFrame({"x": SIX[:4], "tree": trees}), 2, color_by="tree")._coloring
    assert (coloring["levels"], list(coloring["codes"]["data"])) == (["oak", "yew"], [0, 255, 1, 0])


def test_zero_rows_and_distance_matrices_are_named():
    assert "(row 1)" in said(explore([[1, 2], [0, 0], [2, 1]], 2, scale="unit-rows"))
    assert "distances" in said(explore(abs(COLUMN - SIX), 2))


@pytest.mark.parametrize(
    ("data", "n_clusters"),
    [
        ([[1.5, 2.5, 3]], 1),
        (np.ones((9, 3)), 1),
        (pd.DataFrame({"a": [1.5] * 4, "b": [2] * 4}), 1),
        (np.eye(3, 40) + np.eye(3, 40, 9) * [[9], [0], [0]], 2),
        (pd.DataFrame(COLUMN * [1, 2, 3], columns=["a", "a", 7]), 2),
        (pd.DataFrame(COLUMN * [1, 2], columns=[("a", "b"), ("a", "c")]), 2),
    ],
)
@pytest.mark.parametrize("method", ["kmeans", "tree"])
def test_degenerate_shapes_give_a_picture(data, n_clusters, method, tmp_path):
    w = explore(data, method=method)
    assert len(w.profile()) == w.n_clusters_
    if "splits a tie" not in said(w):
        assert w.n_clusters_ == n_clusters
        np.testing.assert_array_equal(w.predict(data), w.labels_)
    for panel in ("scatter", "dendrogram", "sweep"):
        w.save_figure(tmp_path / "plot.svg", panel)


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        (np.empty((0, 2)), {}, "no rows"),
        (pd.DataFrame({"a": list("xyz")}), {}, "numbers"),
        (SIX, {"n_clusters": 7}, "only 6 rows. Ask for at most 6"),
        (np.arange(300.0), {"n_clusters": 251}, "at most 250"),
        (np.broadcast_to(0.0, (10**9, 2)), {}, "the limit is 20,000,000"),
        (sparse.coo_array((2, 10**7)), {}, "the limit is 1,000,000"),
        ("penguins.csv", {}, "Read the file first"),
        (SIX, {"k": 2}, "unexpected keyword"),
    ],
)
def test_refusals_name_the_cause(data, settings, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cl.ClusterExplorer(data, **settings)


def test_unique_rows_give_way_to_more_clusters_than_there_are():
    w = cl.ClusterExplorer(np.repeat([[0.0], [5.0]], 4, axis=0), 3, method="tree", unique_rows=True)
    assert not {*w.labels_[:4]} & {*w.labels_[4:]}
