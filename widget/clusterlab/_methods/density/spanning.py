"""The minimum spanning tree under mutual reachability, by Borůvka's rounds.

The lists of neighbours that give the cores also settle most exits. A row is *doubtful*, and searches
further, only if its floor is below its component's cheapest known exit.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from clusterlab._kernels.density.exits import price_components, renew_exits, search_exits, tag_components
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._kernels.trees.numbering import number_merges
from clusterlab._kernels.trees.search import Neighbours
from clusterlab._kernels.trees.spanning import join_components
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import Neighbors
from clusterlab._methods.neighbors.api import check_room, searchable_rows
from clusterlab._methods.neighbors.scanned import distance_strips, scan_neighbors
from clusterlab._methods.neighbors.sieved import SievedRows, suits_sieve

ExitSearch = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From rows and a ceiling for each, to what ``search_exits`` gives."""

_LISTING_SHARE = 0.6
_FEWEST_LISTED = 4
# One doubtful row in this many searches first. What it finds spares the others or lowers their ceilings.
_SCOUT_STRIDE = 32
# A search looks twice as far as it must, so that the floor it leaves lasts for some rounds.
_CEILING_FACTOR = 2.0**2


def listed_count(n_rows: int, min_samples: int) -> int:
    """How many neighbours of each row the tree is built from."""
    return min(max(min_samples - 1, _FEWEST_LISTED), n_rows - 1)


def reachability_tree(
    matrix: Matrix, min_samples: int, metric: Distance, neighbors: Neighbors | None = None
) -> np.ndarray:
    """SciPy's linkage matrix for single linkage under mutual reachability."""
    return number_merges(reachability_edges(matrix, min_samples, metric, neighbors))


def reachability_edges(
    matrix: Matrix, min_samples: int, metric: Distance, neighbors: Neighbors | None = None
) -> np.ndarray:
    """The spanning tree, as two rows and a height for each edge, lowest first.

    ``neighbors`` saves the search if it is this matrix's and wide enough. It never changes the result.
    """
    rows, n_rows = searchable_rows(matrix, metric), matrix.shape[0]
    if n_rows == 1:
        return np.empty((0, 3))
    k = listed_count(n_rows, min_samples)
    check_room(n_rows, k)
    if neighbors is not None and len(neighbors.indices) != n_rows:
        raise ValueError(f"The neighbours are those of {len(neighbors.indices):,} rows, not {n_rows:,}.")
    given = neighbors.first(k) if neighbors is not None and neighbors.indices.shape[1] >= k else None
    span = _span_sieved if suits_sieve(rows, n_rows, metric) else _span_scanned
    return span(rows, min_samples, metric, k, given)


def _span_sieved(
    rows: np.ndarray, min_samples: int, metric: Distance, k: int, given: Neighbors | None
) -> np.ndarray:
    with portion(0, _LISTING_SHARE):
        sieved = SievedRows.of_rows(rows, k)
        references, positions = sieved.references, sieved.references.positions
        if given is None:
            listed = sieved.neighbors_by_slot()
        else:
            lengths = metric.to_lengths(given.distances.take(positions, axis=0))
            listed = Neighbors(sieved.slots().take(given.indices.take(positions, axis=0)), lengths)
    cores = _cores(listed, min_samples)

    def search_among(components: np.ndarray) -> ExitSearch:
        tag_components(references.sieve, components)
        return partial(search_exits, references, cores)

    edges = _span(listed, cores, search_among)
    edges[:, :2], edges[:, 2] = positions[edges[:, :2].astype(np.intp)], metric.from_lengths(edges[:, 2])
    if not len(sieved.surplus):
        return edges
    return np.vstack(
        [np.column_stack([sieved.originals, sieved.surplus, np.zeros(len(sieved.surplus))]), edges]
    )


def _span_scanned(
    rows: Matrix, min_samples: int, metric: Distance, k: int, given: Neighbors | None
) -> np.ndarray:
    with portion(0, _LISTING_SHARE):
        listed = given or scan_neighbors(rows, rows, k, metric, skip_own=True)
    cores = _cores(listed, min_samples)

    def scan(components: np.ndarray, chosen: np.ndarray, _: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        nearest, costs = np.empty_like(chosen), np.empty(len(chosen))
        for span, strip in distance_strips(rows, rows[chosen], metric):
            np.maximum(np.square(strip, out=strip), cores, out=strip)
            np.putmask(strip, components[chosen[span], None] == components, np.inf)
            nearest[span] = strip.argmin(axis=1)
            costs[span] = strip[np.arange(len(strip)), nearest[span]]
        return nearest, np.maximum(costs, cores[chosen])

    return _span(listed, cores, lambda components: partial(scan, components))


def _cores(listed: Neighbors, min_samples: int) -> np.ndarray:
    """``min_samples`` counts the row itself."""
    return listed.distances[:, min_samples - 2] ** 2 if min_samples > 1 else np.zeros(len(listed.distances))


def _span(
    listed: Neighbors, cores: np.ndarray, search_among: Callable[[np.ndarray], ExitSearch]
) -> np.ndarray:
    n_rows = len(cores)
    components, exits, floors = np.arange(n_rows), Neighbours.unknown(n_rows), listed.distances[:, -1] ** 2
    cheapest, leaving = np.empty(n_rows), np.empty(n_rows, np.intp)
    log, done = np.empty((n_rows - 1, 3)), 0
    while done < len(log):
        checkpoint(1 - (1 - _LISTING_SHARE) * np.log(n_rows - done) / np.log(n_rows))
        map_spans(renew_exits, n_rows, components, cores, listed.indices, listed.distances, exits, span=2**14)
        search = search_among(components)
        for stride in _SCOUT_STRIDE, 1:
            price_components(components, exits, cheapest)
            rows = np.flatnonzero(floors < cheapest.take(components))[::stride].copy()
            ceilings = np.minimum(_CEILING_FACTOR * cheapest[components[rows]], exits.costs[rows])
            nearest, costs = search(rows, ceilings)
            floors[rows] = costs
            is_better = (nearest != rows) & (costs < exits.costs[rows])
            rows = rows[is_better]
            exits.nearest[rows], exits.costs[rows] = nearest[is_better], costs[is_better]
        done += join_components(components, exits, leaving, cheapest, log[done:])
    return _sort_stably(log)


def _sort_stably(log: np.ndarray) -> np.ndarray:
    """By height, and then as found, so that a row joins its own neighbours before it serves as a bridge.

    Cores make ties the rule, and two of NumPy's unstable sorts take a fraction of one stable sort.
    """
    order = log[:, 2].argsort()
    ranks = np.cumsum(np.diff(log[:, 2].take(order), prepend=0) > 0)
    return log.take(np.sort(ranks * len(log) + order) % len(log), axis=0)
