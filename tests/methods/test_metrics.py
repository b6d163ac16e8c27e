import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist

from clusterlab._methods.distances import DISTANCES, find_distance
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.trees.stored import distance_blocks

LAYOUTS = [np.asarray, sparse.csr_array]


def scattered(n_rows, n_columns, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_columns)) * (random.random((n_rows, n_columns)) < 0.2)
    X[np.arange(n_rows), random.integers(n_columns, size=n_rows)] = 1
    return X


def all_distances(X, metric):
    rows = DISTANCES[metric].prepare(as_matrix(X))
    return DISTANCES[metric].between(rows, rows)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("shape", [(1, 1), (17, 3), (300, 40)])
def test_blocks_cover_the_upper_triangle_of_scipys_distances(layout, metric, shape):
    X, distance = scattered(*shape), DISTANCES[metric]
    found = np.full((len(X), len(X)), np.nan)
    for start, block in distance_blocks(distance.prepare(as_matrix(layout(X))), distance):
        found[start : start + len(block), start:] = block
    expected = cdist(X, X, metric.replace("manhattan", "cityblock"))
    assert_allclose(np.triu(found), np.triu(expected), atol=1e-12)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("shifted_rows", [slice(None), slice(10)])
def test_sparse_distances_survive_large_offsets(metric, shifted_rows):
    X = scattered(50, 12)
    X[shifted_rows, 3] += 1.7e9
    X[-1] = 0
    assert_allclose(all_distances(sparse.csr_array(X), metric), all_distances(X, metric), rtol=1e-10)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_cosine_names_a_zero_row(layout):
    with pytest.raises(ValueError, match="row 1 is all zeros"):
        all_distances(layout([[1.0, 2], [0, 0], [3, 1]]), "cosine")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_cosine_ignores_the_length_of_a_tiny_row(layout):
    found = all_distances(layout([[1e-200, 0], [0, 5], [-3, 0]]), "cosine")
    assert_allclose(found[0], [0, 1, 2])


def test_metric_names():
    assert find_distance("cityblock") is DISTANCES["manhattan"]
    with pytest.raises(ValueError, match="metric must be one of 'euclidean'"):
        find_distance("hamming")
