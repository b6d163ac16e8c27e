"""One round of Borůvka's minimum spanning tree, whose edges are the merges of single linkage.

Each row's neighbour is its nearest row in another component. Components only grow, so once that
neighbour has joined the row's own, its cost is still a lower bound.
"""

import math

import numpy as np

from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.trees.numbering import find_root
from clusterlab._kernels.trees.search import Neighbours


@kernel
def join_components(
    components: np.ndarray, neighbours: Neighbours, exits: np.ndarray, cheapest: np.ndarray, log: np.ndarray
) -> int:
    """Join each component along its cheapest edge, and return the number of merges."""
    _find_exits(components, neighbours, exits, cheapest)
    n_merges = 0
    for component in range(len(components)):
        if cheapest[component] < np.inf:
            row = exits[component]
            other = neighbours.nearest[row]
            a, b = find_root(components, row), find_root(components, other)
            # The edges of a cycle are equally long, so it does not matter which one is left out.
            if a != b:
                components[max(a, b)] = min(a, b)
                log[n_merges, 0], log[n_merges, 1] = row, other
                log[n_merges, 2] = math.sqrt(cheapest[component])
                n_merges += 1
    for row in range(len(components)):  # A parent comes before its children.
        components[row] = components[components[row]]
    return n_merges


@kernel
def list_doubtful(
    components: np.ndarray, neighbours: Neighbours, exits: np.ndarray, cheapest: np.ndarray, rows: np.ndarray
) -> int:
    """List the rows that might have a cheaper edge out of their component than any known, and count them."""
    _find_exits(components, neighbours, exits, cheapest)
    count = 0
    for row in range(len(components)):
        rows[count] = row
        count += neighbours.costs[row] < cheapest[components[row]]
    return count


@helper
def _find_exits(
    components: np.ndarray, neighbours: Neighbours, exits: np.ndarray, cheapest: np.ndarray
) -> None:
    """The row and the cost of each component's cheapest known edge."""
    for component in range(len(components)):
        cheapest[component] = np.inf
    for row in range(len(components)):
        ends, cost = (components[row], components[neighbours.nearest[row]]), neighbours.costs[row]
        if ends[0] != ends[1]:
            for component in ends:
                if cost < cheapest[component]:
                    exits[component], cheapest[component] = row, cost
