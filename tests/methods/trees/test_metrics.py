"""Trees under cosine, correlation and precomputed distances."""

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.trees import LINKAGES, build_tree, linkage, linkage_obstacle
from tests.methods.trees.oracles import AGGLOMERATIVE, assert_each_merge_is_cheapest, assert_same_tree

OF_ANY_WIDTH = [name for name, each in DISTANCES.items() if each.width is None]
each_metric = pytest.mark.parametrize("metric", ["cosine", "correlation"])
each_free_method = pytest.mark.parametrize("method", ["single", "complete", "average"])
each_method = pytest.mark.parametrize("method", AGGLOMERATIVE)
each_form = pytest.mark.parametrize("form", [np.asarray, squareform], ids=["condensed", "square"])


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


INPUTS = {
    "narrow": normal(700, 4),
    "blobs": normal(900, 9) + 4 * normal(9, 9, seed=1).repeat(100, axis=0),
    "wide": normal(150, 130) + 1,
    "a tight group among others": np.vstack(
        [normal(300, 6), normal(1, 6, seed=1) + normal(300, 6, seed=2) / 300]
    ),
}


@each_metric
@each_free_method
@pytest.mark.parametrize("name", INPUTS)
def test_angles_give_scipys_tree_on_every_route(route, metric, method, name):
    rows = INPUTS[name]
    assert_same_tree(linkage(rows, method, metric=metric), hierarchy.linkage(rows, method, metric), rtol=1e-7)


@each_metric
@each_free_method
def test_sparse_angles_give_scipys_tree(metric, method):
    matrix = sparse.random_array((200, 60), density=0.45, random_state=0)
    expected = hierarchy.linkage(matrix.toarray(), method, metric)
    assert_same_tree(linkage(matrix, method, metric=metric), expected)


@each_metric
@each_free_method
def test_weights_and_copies_act_as_repeated_rows(route, metric, method):
    rows, weights = normal(200, 5), np.random.default_rng(0).geometric(0.25, size=200)
    repeated = rows.repeat(weights, axis=0)
    expected = hierarchy.linkage(repeated, method, metric)[:, 2]
    np.testing.assert_allclose(
        build_tree(rows, method, metric=DISTANCES[metric], weights=weights)[:, 2], expected[-199:]
    )
    np.testing.assert_allclose(linkage(repeated, method, metric=metric)[:, 2], expected, atol=1e-14)


def test_tied_angles_merge_a_cheapest_pair_each_time(route):
    rows = np.random.default_rng(0).integers(1, 4, size=(60, 4))
    square, members = squareform(pdist(rows, "cosine")), dict(enumerate(np.eye(60)))
    for node, (a, b, height, _) in enumerate(linkage(rows, "average", metric="cosine"), start=60):
        shares = np.array([member / member.sum() for member in members.values()])
        means, names = shares @ square @ shares.T + 9 * np.eye(len(shares)), list(members)
        np.testing.assert_allclose([means.min(), means[names.index(a), names.index(b)]], height, atol=1e-12)
        members[node] = members.pop(a) + members.pop(b)


@each_method
@each_form
@pytest.mark.parametrize("kind", ["euclidean", "cityblock", "correlation"])
@pytest.mark.parametrize("n_rows", [2, 3, 17, 300])
def test_precomputed_distances_give_scipys_tree(method, form, kind, n_rows):
    condensed = pdist(normal(n_rows, 6), kind)
    given = form(condensed.copy())
    assert_same_tree(linkage(given, method, metric="precomputed"), hierarchy.linkage(condensed, method))
    np.testing.assert_array_equal(given, form(condensed))


@each_method
def test_tied_and_weighted_distances_merge_a_cheapest_pair_each_time(method):
    random = np.random.default_rng(0)
    rows, weights = random.integers(3, size=(24, 3)), random.integers(1, 5, size=24)
    tree = build_tree(squareform(pdist(rows)), method, metric=DISTANCES["precomputed"], weights=weights)
    assert_each_merge_is_cheapest(tree, rows, method, weights)


def test_rows_at_distance_zero_may_differ_elsewhere():
    assert linkage([0, 1, 5], "average", metric="precomputed")[:, 2].tolist() == [0, 3]


def test_one_precomputed_row_has_no_merges():
    assert linkage([[0]], metric="precomputed").shape == (0, 4)


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("metric", OF_ANY_WIDTH)
def test_each_pair_works_or_is_refused_with_its_obstacle(method, metric):
    data = pdist(normal(9, 4)) if metric == "precomputed" else normal(9, 4)
    honoured = {"euclidean": LINKAGES, "precomputed": AGGLOMERATIVE}.get(
        metric, ("single", "complete", "average")
    )
    if method in honoured:
        assert linkage_obstacle(method, DISTANCES[metric]) is None
        assert hierarchy.is_valid_linkage(linkage(data, method, metric=metric))
    else:
        with pytest.raises(ValueError, match="Euclidean metric") as caught:
            linkage(data, method, metric=metric)
        assert str(caught.value) == linkage_obstacle(method, DISTANCES[metric])
