"""Hard and bad inputs, for every method."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.trees import LINKAGES, build_tree, cut_tree, linkage
from tests.methods.trees.oracles import assert_same_tree

SIX = np.array([0.0, 1, 2, 10, 11, 12])[:, None]
TOP_OF_SIX = dict(zip(LINKAGES, [8, 12, 10, 10, np.sqrt(300), np.sqrt(308)], strict=True))
ROWS = np.random.default_rng(0).integers(0, 250, size=(40, 3))

each_method = pytest.mark.parametrize("method", LINKAGES)


def read_only(rows):
    rows = rows.astype(float)
    rows.flags.writeable = False
    return rows


def wide_indices(rows):
    matrix = sparse.csr_array(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


LAYOUTS = {
    "read-only": read_only,
    "Fortran": lambda rows: np.asfortranarray(rows, float),
    "strided": lambda rows: rows.astype(float).repeat(2, axis=1)[:, ::2],
    "big-endian": lambda rows: rows.astype(">f8"),
    "uint8": lambda rows: rows.astype(np.uint8),
    "lists": np.ndarray.tolist,
    "CSC": sparse.csc_array,
    "COO": sparse.coo_matrix,
    "int64 indices": wide_indices,
}


@each_method
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_tree(method, layout):
    data = LAYOUTS[layout](ROWS)
    assert_same_tree(linkage(data, method), linkage(ROWS.astype(float), method))
    np.testing.assert_array_equal(data.toarray() if sparse.issparse(data) else data, ROWS)


@each_method
def test_rows_and_weights_are_left_unchanged(route, method):
    rows, weights = ROWS.astype(float), np.arange(1.0, 41)
    build_tree(rows, method, weights=weights)
    np.testing.assert_array_equal(rows, ROWS)
    np.testing.assert_array_equal(weights, np.arange(1, 41))


@each_method
@pytest.mark.parametrize("data", [SIX + 1.7e9, sparse.csr_array(SIX + 1.7e9), np.float32(SIX + 1e5)])
def test_a_large_offset_costs_no_precision(route, method, data):
    tree = linkage(data, method)
    assert cut_tree(tree, 2).tolist() == [0, 0, 0, 1, 1, 1]
    assert tree[-1, 2] == pytest.approx(TOP_OF_SIX[method], rel=1e-14)


@each_method
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_an_offset_in_some_rows_costs_no_precision(route, method, layout):
    both = linkage(layout(np.vstack([ROWS, ROWS + 1.7e12])), method)
    expected = linkage(ROWS, method)[:, 2].repeat(2)
    np.testing.assert_allclose(np.sort(both[:-1, 2]), np.sort(expected), rtol=1e-12)


@each_method
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_an_extreme_scale_is_named(method, scale):
    with pytest.raises(ValueError, match="scale of X"):
        linkage(SIX * scale, method)


@each_method
def test_differences_whose_squares_vanish_still_give_a_tree(route, method):
    tree = linkage([0, 1e-200, 3e-200, 4e-200, 1], method)
    assert cut_tree(tree, 2).tolist() == [0, 0, 0, 0, 1]


@each_method
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_copies_merge_first(method, layout):
    tree = linkage(layout(np.array([[2], [5], [0], [2], [0], [5], [2]])), method)
    assert cut_tree(tree, height=0).tolist() == [0, 1, 2, 0, 2, 1, 0]
    assert linkage(layout(np.ones((3, 2), bool)), method).tolist() == [[0, 1, 0, 2], [2, 3, 0, 3]]


@each_method
def test_very_wide_sparse_rows_stay_sparse(method):
    narrow = sparse.random_array((200, 50), density=0.3, format="csr", random_state=1)
    wide = sparse.csr_array((narrow.data, narrow.indices, narrow.indptr), shape=(200, 100_000))
    expected = linkage(narrow, method)
    tracemalloc.start()
    tree = linkage(wide, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_same_tree(tree, expected)
    assert peak < 200 * 100_000 * 8 / 10


def test_distances_given_as_data_draw_a_warning():
    distances = squareform(pdist(ROWS))
    with pytest.warns(UserWarning, match="looks like a matrix of distances") as caught:
        tree = linkage(distances)
    assert caught[0].filename == __file__
    assert_same_tree(tree, build_tree(as_matrix(distances), "ward"))


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_a_zero_row_is_named_under_cosine(layout):
    with pytest.raises(ValueError, match="row 2 is all zeros"):
        linkage(layout(np.array([[1, 2], [1, 2], [0, 0]])), "average", metric="cosine")


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (SIX, {"method": "median"}, "method must be one of"),
        (SIX, {"metric": "hamming"}, "metric must be one of"),
        (SIX, {"method": "ward", "metric": "manhattan"}, "needs the Euclidean metric"),
        (SIX, {"method": "centroid", "metric": "cosine"}, "needs the Euclidean metric"),
        (SIX, {"method": "divisive", "metric": "chebyshev"}, "needs the Euclidean metric"),
        ([[0, 1], [np.nan, 2]], {}, "missing value .* row 1, column 0"),
        ([[0, np.inf], [np.inf, 0]], {}, "infinite value in row 0, column 1"),
        (np.empty((0, 2)), {}, "no rows"),
    ],
)
def test_bad_arguments_are_refused(data, arguments, message):
    with pytest.raises(ValueError, match=message):
        linkage(data, **arguments)


@pytest.mark.parametrize("weights", [[1] * 5, [0, 1, 1, 1, 1, 1], [np.nan] * 6])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="at least 1 for each of the 6 rows"):
        build_tree(SIX, "ward", weights=np.array(weights))


def test_distances_that_cannot_fit_are_refused():
    with pytest.raises(MemoryError, match=r"among 2,000,000 clusters needs 16,000\.0 GB.*divisive"):
        linkage(np.arange(2e6), "average", metric="manhattan")
