"""Every route gives the tree that the definitions do."""

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.trees import build_tree, linkage
from tests.methods.trees.oracles import AGGLOMERATIVE, assert_each_merge_is_cheapest, assert_same_tree

each_method = pytest.mark.parametrize("method", AGGLOMERATIVE)


def untied_inputs():
    random = np.random.default_rng(0)

    def normal(*shape):
        return random.normal(size=shape)

    yield "one column", normal(700, 1)
    yield "blobs", normal(1300, 2) + 6 * normal(10, 2)[random.integers(10, size=1300)]
    yield "odd width", normal(600, 7)
    yield "wide", normal(150, 130)
    yield "chain", np.column_stack([np.arange(700.0).cumsum(), normal(700) / 100])
    yield "doubling gaps", 2.01 ** np.arange(-150.0, 150)[:, None]
    yield "huge outlier", np.vstack([normal(300, 3), [[1e60, 0, 0]]])
    yield "heavy tails", random.standard_cauchy((600, 3)) ** 3
    yield "tiny", normal(200, 2) * 1e-130
    yield "vast", normal(200, 2) * 1e130
    yield "groups that float32 nearly blurs", normal(600, 2) + 2e4 * normal(3, 2).repeat(200, axis=0)
    yield "a few rows that float32 blurs", np.vstack([normal(700, 2), 3 + 1e-7 * normal(50, 2)])
    yield "groups that float32 blurs", normal(600, 2) + 1e7 * normal(3, 2).repeat(200, axis=0)
    yield "gaps that float32 ties", np.indices((25, 25)).reshape(2, -1).T + 1e-8 * normal(625, 2)


UNTIED = dict(untied_inputs())


@each_method
@pytest.mark.parametrize("name", UNTIED)
def test_untied_data_gives_scipys_tree(route, method, name):
    rows = UNTIED[name]
    assert_same_tree(linkage(rows, method), hierarchy.linkage(rows, method))


@each_method
def test_counts_around_the_block_widths(route, method):
    rows = np.random.default_rng(1).normal(size=(513, 3))
    for count in [*range(2, 20), 31, 32, 33, 63, 64, 65, 127, 128, 129, 511, 512, 513]:
        assert_same_tree(linkage(rows[:count], method), hierarchy.linkage(rows[:count], method))


@each_method
def test_the_default_route_for_many_rows(method):
    rows = np.random.default_rng(2).normal(size=(3000, 4))
    assert_same_tree(linkage(rows, method), hierarchy.linkage(rows, method))


@each_method
def test_tied_data_merges_a_cheapest_pair_each_time(route, method):
    random = np.random.default_rng(3)
    lattices = [random.integers(4, size=(random.integers(2, 30), 1 + seed % 4)) for seed in range(8)]
    grid = np.indices((7, 7)).reshape(2, -1).T / 10
    for rows in [*lattices, grid, np.eye(12), np.zeros((5, 2)), [[0.0], [-0.0], [1.0]]]:
        assert_each_merge_is_cheapest(linkage(rows, method), rows, method)


@each_method
def test_tied_and_weighted_data_merges_a_cheapest_pair_each_time(route, method):
    random = np.random.default_rng(4)
    for _ in range(5):
        rows, weights = random.integers(3, size=(24, 3)), random.integers(1, 5, size=24)
        tree = build_tree(as_matrix(rows), method, weights=weights)
        assert_each_merge_is_cheapest(tree, rows, method, weights)


@each_method
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_weights_act_as_repeated_rows(route, method, layout):
    random = np.random.default_rng(5)
    rows, weights = random.normal(size=(200, 3)), random.geometric(0.25, size=200)
    tree = build_tree(as_matrix(layout(rows)), method, weights=weights)
    repeated = hierarchy.linkage(rows.repeat(weights, axis=0), method)
    np.testing.assert_allclose(tree[:, 2], repeated[-199:, 2], rtol=1e-9)
    assert tree[-1, 3] == 200
    assert hierarchy.is_valid_linkage(tree)


@each_method
def test_sparse_rows_give_scipys_tree(method):
    matrix = sparse.random_array((300, 40), density=0.4, random_state=6)
    assert_same_tree(linkage(matrix, method), hierarchy.linkage(matrix.toarray(), method))


@each_method
def test_tied_sparse_rows_merge_a_cheapest_pair_each_time(method):
    rows = np.random.default_rng(7).random((40, 5)) < 0.3
    assert_each_merge_is_cheapest(linkage(sparse.csr_array(rows), method), rows, method)


@pytest.mark.parametrize("method", ["single", "complete", "average"])
@pytest.mark.parametrize("metric", ["manhattan", "cityblock", "chebyshev", "cosine", "correlation"])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_other_metrics_give_scipys_tree(method, metric, layout):
    rows = np.random.default_rng(8).normal(size=(300, 5))
    rows[::3, 0] = 0
    distances = pdist(rows, metric.replace("manhattan", "cityblock"))
    tree, expected = linkage(layout(rows), method, metric=metric), hierarchy.linkage(distances, method)
    np.testing.assert_allclose(tree[:, 2], expected[:, 2], rtol=1e-9)
    # Chebyshev distances tie often, but the height at which two rows meet does not depend on the order.
    np.testing.assert_allclose(hierarchy.cophenet(tree), hierarchy.cophenet(expected), rtol=1e-9)
