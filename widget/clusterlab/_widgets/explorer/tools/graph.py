"""The graph of the rows' neighbours, and how many of its links the clusters keep."""

from typing import TypedDict

import numpy as np
from scipy import sparse

from clusterlab._analysis.clusterers.leiden import neighbor_count
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._methods.leiden import weigh_links
from clusterlab._methods.neighbors import find_neighbors
from clusterlab._widgets.explorer.tools.base import Tool
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import Indices, encode


class Links(TypedDict):
    """``pairs`` has the two rows of each link."""

    space: str
    pairs: Indices
    nNeighbors: int


class Modularity(TypedDict):
    """The share of the links' weight that lies inside clusters, and the share that would by chance."""

    run: str
    inside: float
    byChance: float


@stage("Linking the neighbours")
def _graph(space: FittedSpace) -> sparse.coo_array:
    neighbors = find_neighbors(space.pairwise, neighbor_count(space.n_rows), metric=space.distance)
    return weigh_links(neighbors).tocoo()


def links(space: FittedSpace) -> Links:
    graph = _graph(space)
    pairs = np.column_stack([graph.row, graph.col])[graph.row < graph.col]
    return Links(space=space.id, pairs=encode(pairs, "uint16"), nNeighbors=neighbor_count(space.n_rows))


def modularity(outcome: Outcome) -> Modularity:
    graph, clustering = _graph(outcome.space), outcome.clustering
    # Each row of noise stands alone.
    labels = np.where(
        clustering.labels < 0, clustering.count + np.arange(outcome.space.n_rows), clustering.labels
    )
    shares = graph.data / graph.data.sum()
    inside, volumes = shares[labels[graph.row] == labels[graph.col]], np.bincount(labels[graph.row], shares)
    return Modularity(run=outcome.id, inside=float(inside.sum()), byChance=float(volumes @ volumes))


def obstacle(run: Run) -> str | None:
    return "One row has no neighbour." if run.space.n_rows < 2 else None


VIEWS = [
    View("_links", lambda run: (run.space,), links, "graph tool"),
    View("_modularity", lambda run: (run.outcome,), modularity, "graph tool"),
]
TOOL = Tool("Neighbour graph", obstacle, panels=["graph tool"], views=VIEWS, most_rows=2_000)
