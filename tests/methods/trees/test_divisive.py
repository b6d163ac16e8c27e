import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy

from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.trees import build_tree, cut_tree, linkage
from tests.methods.trees.oracles import assert_same_tree


def splits(tree):
    """Each node's height, and the rows on its two sides."""
    members = [[leaf] for leaf in range(len(tree) + 1)]
    for a, b, height, _ in tree:
        members.append(members[int(a)] + members[int(b)])
        yield height, members[int(a)], members[int(b)]


def squares(rows, center):
    return ((rows - center) ** 2).sum(axis=1)


def inputs():
    random = np.random.default_rng(0)
    yield "normal", random.normal(size=(400, 3))
    yield "heavy tails", random.standard_cauchy((200, 2))
    yield "lattice with copies", random.integers(4, size=(150, 3)) * 1.0
    yield "mostly zeros", random.normal(size=(120, 60)) * (random.random((120, 60)) < 0.05)
    yield "equidistant", np.eye(40)
    yield "doubling gaps", 2.0 ** np.arange(60)[:, None]


INPUTS = dict(inputs())


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("heaviest", [1, 50])
def test_each_split_is_a_fixed_point_of_two_means_at_the_height_of_its_cost(name, heaviest):
    rows = INPUTS[name]
    weights = np.random.default_rng(1).integers(heaviest, size=len(rows)) + 1
    tree = build_tree(as_matrix(rows), "divisive", weights=weights)
    assert hierarchy.is_valid_linkage(tree)
    assert hierarchy.is_monotonic(tree)

    def mean(members):
        return np.average(rows[members], axis=0, weights=weights[members])

    for height, left, right in splits(tree):
        both = left + right
        assert height**2 == pytest.approx(
            2 * weights[both] @ squares(rows[both], mean(both)), abs=1e-20, rel=1e-9
        )
        for own, other in [(left, right), (right, left)]:
            assert (squares(rows[own], mean(own)) <= squares(rows[own], mean(other)) + 1e-12).all()


def test_a_worked_example():
    tree = linkage([0, 1, 20, 22, 200, 203], "divisive")
    assert tree[:, [0, 1, 3]].tolist() == [[0, 1, 2], [2, 3, 2], [4, 5, 2], [6, 7, 4], [8, 9, 6]]
    assert tree[:, 2] ** 2 == pytest.approx([1, 4, 9, 845.5, 2 * (82094 - 446**2 / 6)])


def test_the_first_split_crosses_the_long_axis():
    # Splitting top from bottom is a fixed point of 2-means too, and a far worse one.
    corners = np.array([(0, 0), (0, 4), (10, 0), (10, 4)]).repeat(25, axis=0)
    for seed in range(10):
        rows = corners + np.random.default_rng(seed).normal(scale=0.1, size=corners.shape)
        assert cut_tree(linkage(rows, "divisive"), 2).tolist() == [0] * 50 + [1] * 50


def test_separate_groups_are_recovered():
    random = np.random.default_rng(2)
    rows = 100 * random.normal(size=(8, 5)).repeat(60, axis=0) + random.normal(size=(480, 5))
    assert cut_tree(linkage(rows, "divisive"), 8).tolist() == np.arange(8).repeat(60).tolist()


def test_the_order_of_rows_changes_nothing():
    rows = INPUTS["normal"]
    np.testing.assert_allclose(linkage(rows[::-1], "divisive")[:, 2:], linkage(rows, "divisive")[:, 2:])


def test_weights_act_as_repeated_rows():
    rows, weights = INPUTS["normal"], np.random.default_rng(3).integers(1, 5, size=400)
    repeated = linkage(rows.repeat(weights, axis=0), "divisive")
    np.testing.assert_allclose(build_tree(rows, "divisive", weights=weights)[:, 2], repeated[-399:, 2])


@pytest.mark.parametrize("name", INPUTS)
def test_sparse_rows_give_the_same_tree(name):
    assert_same_tree(linkage(sparse.csr_array(INPUTS[name]), "divisive"), linkage(INPUTS[name], "divisive"))


@pytest.mark.parametrize("scale", [1e-130, 1e130])
def test_scale_changes_only_the_heights(scale):
    rows = INPUTS["normal"]
    assert_same_tree(linkage(rows * scale, "divisive"), linkage(rows, "divisive") * [1, 1, scale, 1])
