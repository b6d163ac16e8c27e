import numpy as np
import pytest
from scipy.cluster import hierarchy

from clusterlab._methods.trees import cut_by_count, cut_tree, linkage, splits_tie

INVERTED = [(0, 0), (10, 0), (5, 9), (40, 0)]


def by_first_appearance(labels):
    seen = {}
    return [seen.setdefault(label, len(seen)) for label in labels]


@pytest.mark.parametrize("method", ["single", "average", "ward"])
def test_counts_match_scipy_on_untied_trees(method):
    tree = hierarchy.linkage(np.random.default_rng(0).normal(size=(60, 3)), method)
    for count in range(1, 61):
        expected = hierarchy.cut_tree(tree, count).ravel()
        assert cut_tree(tree, count).tolist() == by_first_appearance(expected)


@pytest.mark.parametrize("method", ["single", "centroid", "median"])
def test_heights_match_scipy_through_inversions(method):
    tree = hierarchy.linkage(np.random.default_rng(1).normal(size=(80, 6)), method)
    for height in [0, *tree[:, 2], np.inf]:
        expected = hierarchy.fcluster(tree, height, "distance")
        assert cut_tree(tree, height=height).tolist() == by_first_appearance(expected)


def test_tied_heights_give_every_count_and_say_so():
    tree = linkage([0, 3, 6, 9, 30], "single")
    assert [splits_tie(tree, count) for count in range(1, 6)] == [False, False, True, True, False]
    for count in (1, 2, 5):
        assert len(set(cut_tree(tree, count))) == count
    for count in (3, 4):
        with pytest.warns(UserWarning, match="splits a tie between merges at height 3,"):
            assert len(set(cut_tree(tree, count))) == count


def test_heights_that_differ_by_rounding_are_tied():
    tree = linkage([0.1, 0.2, 0.3, 5], "single")
    assert tree[0, 2] != tree[1, 2]
    assert splits_tie(tree, 3)


def test_an_inversion_is_cut_in_merge_order():
    tree = linkage(INVERTED, "centroid")
    assert tree[:, 2] == pytest.approx([10, 9, 35.128], abs=1e-3)
    assert cut_tree(tree, 3).tolist() == [0, 0, 1, 2]
    assert cut_tree(tree, height=9.5).tolist() == [0, 1, 2, 3]
    assert cut_tree(tree, height=10).tolist() == [0, 0, 0, 1]


def test_a_cut_on_a_merge_includes_it():
    tree = linkage([0, 1, 4, 20], "single")
    assert cut_tree(tree, height=3).tolist() == [0, 0, 0, 1]
    assert cut_tree(tree, height=np.nextafter(3, 0)).tolist() == [0, 0, 1, 2]


def test_a_deep_tree_needs_no_recursion():
    tree = linkage(np.arange(3000).cumsum(), "single")
    assert tree[:, 3].tolist() == list(range(2, 3001))
    assert cut_by_count(tree, 3).tolist() == [0] * 2998 + [1, 2]
    assert cut_tree(tree, height=2997).tolist() == [0] * 2998 + [1, 2]


def test_one_row_is_one_cluster():
    tree = linkage([[1.0, 2.0]])
    assert tree.shape == (0, 4)
    assert cut_tree(tree, 1).tolist() == cut_tree(tree, height=0).tolist() == [0]


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ([0, 1, 1, 2], "4 columns"),
        ([[0, 1, 1]], "4 columns"),
        ([[0, 1, np.nan, 2]], "missing"),
        ([[0, 1, -1, 2]], "negative"),
        ([[0, 0, 1, 2]], "each of the clusters 0 to 1 once"),
        ([[0, 0.5, 1, 2]], "each of the clusters"),
        ([[0, 3, 1, 2], [1, 2, 2, 3]], "row 0 merges a cluster before it is formed"),
    ],
)
def test_a_broken_matrix_is_refused(tree, message):
    with pytest.raises(ValueError, match=message):
        cut_tree(tree, 1)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, TypeError, "exactly one"),
        ({"n_clusters": 2, "height": 1}, TypeError, "exactly one"),
        ({"n_clusters": 0}, ValueError, "at least 1"),
        ({"n_clusters": 5}, ValueError, "only 4 rows"),
        ({"n_clusters": 2.5}, TypeError, "whole number"),
        ({"height": np.nan}, ValueError, "at least 0"),
        ({"height": -1}, ValueError, "at least 0"),
        ({"height": "3"}, TypeError, "must be a number"),
    ],
)
def test_a_bad_cut_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        cut_tree(hierarchy.linkage(INVERTED), **arguments)
