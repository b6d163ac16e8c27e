"""Leiden, beside igraph on the same graph."""

import random
from concurrent.futures import ThreadPoolExecutor

import igraph
import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._kernels import pool
from clusterlab._methods.leiden import link_neighbors, merge_communities
from clusterlab._methods.leiden.communities import find_communities
from clusterlab._methods.neighbors import find_neighbors

SIX = np.array([0.0, 1, 2, 10, 11, 12])[:, None]
RNG = np.random.default_rng(0)
TABLES = {
    "digits": np.ascontiguousarray(load_digits().data),
    "plane": RNG.random((3000, 2)),
    "noise": RNG.normal(size=(1500, 12)),
    "blobs": cl.datasets.blobs(2000, n_clusters=9, n_columns=5, spread=2).data,
}


def links_of(network):
    return sparse.csr_array((network.weights, network.others, network.starts))


@pytest.mark.parametrize("resolution", [0.2, 1, 4])
@pytest.mark.parametrize("name", TABLES)
def test_modularity_is_igraphs_and_communities_are_connected(name, resolution):
    network = link_neighbors(find_neighbors(TABLES[name], 15))
    upper = sparse.triu(links_of(network)).tocoo()
    graph = igraph.Graph(len(network.volumes), np.column_stack(upper.coords))
    random.seed(0)
    theirs = graph.community_leiden("modularity", upper.data, resolution=resolution).membership
    ours = find_communities(network, resolution, np.random.default_rng(0))
    found, wanted = (graph.modularity(labels, upper.data, resolution) for labels in (ours.tolist(), theirs))
    assert found >= wanted - 0.005
    assert network.modularity(ours, resolution) == pytest.approx(found)
    inner = network.within(ours)
    square = sparse.csr_array((inner.weights, inner.others, inner.starts), shape=upper.shape)
    assert connected_components(square)[0] == ours.max() + 1


def test_resolution_0_gives_the_connected_parts():
    X = np.vstack([RNG.random((90, 2)) + 5 * at for at in range(4)])
    result = cl.leiden(X, resolution=0)
    assert (adjusted_rand_score(np.arange(360) // 90, result.labels), result.modularity) == (
        1,
        pytest.approx(1),
    )


@pytest.mark.parametrize("n_rows", [2, 40, 900])
def test_the_tree_is_valid_and_ends_on_the_groups(n_rows):
    truth = np.arange(n_rows) % 2
    X = RNG.normal(size=(n_rows, 3)) + 12 * truth[:, None]
    network = link_neighbors(find_neighbors(X, min(10, n_rows - 1)))
    tree, leaves = merge_communities(network, 250, lambda at: cdist(X[at], X[at]), np.random.default_rng(0))
    assert hierarchy.is_valid_linkage(tree)
    assert (np.diff(tree[:, 2]) >= 0).all()
    assert len(tree) + 1 == len(np.unique(leaves)) >= min(250, n_rows)
    assert adjusted_rand_score(truth, hierarchy.fcluster(tree, 2, "maxclust")[leaves]) == 1


@pytest.mark.parametrize(
    "X",
    [
        SIX + 1.7e9,
        sparse.csr_array(SIX + 1.7e9),
        np.float32(SIX + 1e5),
        SIX.astype(">f8"),
        SIX.astype(np.uint8),
        sparse.coo_array(SIX),
        np.asfortranarray(np.hstack([SIX, SIX])),
        SIX.ravel().tolist(),
    ],
)
def test_offsets_and_layouts(X):
    assert adjusted_rand_score(cl.leiden(X, n_neighbors=2).labels, [0, 0, 0, 1, 1, 1]) == 1


@pytest.mark.parametrize("rows", [[3.0], [2.0] * 9, np.ones((40, 3))])
def test_one_distinct_row_is_one_community(rows):
    result = cl.leiden(rows)
    assert (result.labels.tolist(), result.modularity) == ([0] * len(rows), 0)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "cityblock"])
def test_given_distances_find_what_the_rows_do(metric):
    X = RNG.normal(size=(120, 4)) + 9 * np.eye(4)[np.arange(120) % 4]
    for labels in (
        cl.leiden(X, metric=metric).labels,
        cl.leiden(pdist(X, metric), metric="precomputed").labels,
    ):
        assert adjusted_rand_score(np.arange(120) % 4, labels) == 1


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        (SIX * 1e200, {}, "scale"),
        (SIX * 1e-200, {}, "scale"),
        ([1, np.nan], {}, "NaN"),
        (SIX[::-1], {"metric": "cosine"}, "row 5 is all zeros"),
        (SIX, {"resolution": -1}, "resolution"),
        (SIX, {"resolution": np.inf}, "resolution"),
        (SIX, {"n_neighbors": 0}, "n_neighbors"),
        (SIX, {"random_state": "a"}, "random_state"),
    ],
)
def test_refusals(X, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cl.leiden(X, **options)


def test_any_number_of_threads_gives_the_same_bits(monkeypatch):
    outcomes = set()
    for threads in (1, 2, 8):
        with ThreadPoolExecutor(threads) as helpers:
            monkeypatch.setattr(pool, "THREADS", threads)
            monkeypatch.setattr(pool, "_helpers", helpers)
            result = cl.leiden(TABLES["noise"])
            outcomes.add((result.labels.tobytes(), result.modularity))
    assert len(outcomes) == 1
