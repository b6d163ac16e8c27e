"""Leiden"""

import random
from functools import partial

import igraph
import numpy as np
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

import clusterlab as cl
from benchmarks import harness
from clusterlab._methods.leiden import link_neighbors
from clusterlab._methods.leiden.communities import find_communities
from clusterlab._methods.neighbors import find_neighbors


def as_igraph(links):
    upper = sparse.triu(links).tocoo()
    return igraph.Graph(links.shape[0], np.column_stack([upper.row, upper.col]), edge_attrs={"w": upper.data})


def communities_of(graph):
    random.seed(0)
    return graph.community_leiden("modularity", "w").membership


def from_rows():
    X, truth = harness.blobs(30_000, 16, 16)

    def theirs():
        links = kneighbors_graph(X, 15)
        return communities_of(as_igraph(links + links.T))

    def check(ours, labels):
        assert adjusted_rand_score(truth, ours.labels) >= adjusted_rand_score(truth, labels) - 0.02

    return harness.Race(partial(cl.leiden, X), theirs, check)


def from_a_graph():
    network = link_neighbors(find_neighbors(np.random.default_rng(0).normal(size=(100_000, 4)), 15))
    graph = as_igraph(sparse.csr_array((network.weights, network.others, network.starts)))

    def check(ours, theirs):
        assert graph.modularity(ours.tolist(), "w") >= graph.modularity(theirs, "w")

    def ours():
        return find_communities(network, 1.0, np.random.default_rng(0))

    return harness.Race(ours, partial(communities_of, graph), check)


def cases(data):
    yield harness.Case("Leiden, 30,000 x 16", "scikit-learn's neighbours, then igraph", from_rows, 3, 10)
    yield harness.Case("Leiden's communities, 100,000 nodes", "igraph", from_a_graph, 1.5, 4)
