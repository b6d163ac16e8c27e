"""Linkage of dense Euclidean rows by nearest-neighbour searches, in linear memory."""

import numpy as np

from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._kernels.trees.clusters import AVERAGE, CENTROID, COMPLETE, SINGLE, Clusters
from clusterlab._kernels.trees.merging import merge_cheapest, merge_mutual
from clusterlab._kernels.trees.numbering import sort_by_height, sort_merges
from clusterlab._kernels.trees.ordering import spatial_order
from clusterlab._kernels.trees.search import Neighbours, Probes, find_neighbours
from clusterlab._kernels.trees.sieve import Frame, Sieve, build_sieve, tag_slots
from clusterlab._kernels.trees.spanning import join_components, list_doubtful
from clusterlab._kernels.trees.tournament import start_tournament
from clusterlab._methods.trees.stored import merge_remaining

_OVER_MEMBERS = (AVERAGE, COMPLETE)

# Up to this many rows, storing the distances takes milliseconds and has a third as much to compile.
_FEW_ROWS = 2500
# From this many columns, searches repeat more arithmetic than storing the distances costs.
_MANY_COLUMNS = 48
_ROWS_WORTH_STORING = 8192

# A round that merges under this share of the clusters, or this number, does not pay for its sieve.
_POOR_ROUND = 1 / 100
_FEW_MERGES = 48
# What one stored distance costs from first to last, in the searches' units of work.
_WORK_PER_STORED_DISTANCE = 24


def suits_search(method: int, n_rows: int, n_columns: int) -> bool:
    if n_columns < _MANY_COLUMNS:
        return n_rows > _FEW_ROWS
    return n_rows > _ROWS_WORTH_STORING and method not in _OVER_MEMBERS


def merge_by_search(method: int, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The log of merges in their final order."""
    order = spatial_order(rows)
    clusters = Clusters.of_rows(method, rows.take(order, axis=0), weights[order])
    log = _span(clusters) if method == SINGLE else _Agglomeration(clusters).run()
    log[:, :2] = order[log[:, :2].astype(np.intp)]
    return log


def _span(clusters: Clusters) -> np.ndarray:
    """Borůvka's rounds, each of which at least halves the number of components."""
    n_rows, n_columns = clusters.rows.shape
    # Where searches are dear, the most promising rows go first: what they find settles many others.
    shares = (1 / 3, 1) if n_columns > 4 else (1,)
    sieve = build_sieve(clusters, np.arange(n_rows), Frame.of_rows(clusters.rows))
    components, neighbours = np.arange(n_rows), Neighbours.unknown(n_rows)
    scratch, doubtful = (np.empty(n_rows, np.intp), np.empty(n_rows)), np.empty(n_rows, np.intp)
    log, done = np.empty((n_rows - 1, 3)), 0
    while done < len(log):
        checkpoint(1 - np.log(n_rows - done) / np.log(n_rows))
        tag_slots(sieve, components)
        for share in shares:
            rows = doubtful[: list_doubtful(components, neighbours, *scratch, doubtful)]
            find_neighbours(rows[_among_lowest(neighbours.costs[rows], share)], sieve, clusters, neighbours)
        done += join_components(components, neighbours, *scratch, log[done:])
    return sort_by_height(log)


def _among_lowest(costs: np.ndarray, share: float) -> np.ndarray:
    rank = int(share * len(costs))
    return costs <= (np.partition(costs, rank)[rank] if rank < len(costs) else np.inf)


class _Agglomeration:
    """Merges in rounds while they pay, then a pair at a time, or on stored distances if that is cheaper."""

    def __init__(self, clusters: Clusters) -> None:
        self.clusters, self.n_rows = clusters, len(clusters.rows)
        self.frame = Frame.of_rows(clusters.rows)
        self.neighbours = Neighbours.unknown(self.n_rows)
        self.live = np.arange(self.n_rows)
        self.log = np.empty((self.n_rows - 1, 3))

    def run(self) -> np.ndarray:
        method = self.clusters.method
        searching_share = 0.5 if method in _OVER_MEMBERS else 1
        with portion(0, searching_share):
            self._merge_while_searching_pays()
        if len(self.live) > 1:
            with portion(searching_share, 1):
                self._unwritten()[:] = merge_remaining(self.clusters, self.live)
        return self.log if method == CENTROID else sort_merges(self.log)

    def _merge_while_searching_pays(self) -> None:
        in_rounds = self.clusters.method != CENTROID
        while (count := len(self.live)) > 1:
            checkpoint(1 - (count / self.n_rows) ** 2)
            sieve = build_sieve(self.clusters, self.live, self.frame)
            work = self._merge_round(sieve) if in_rounds else self._merge_in_turn(sieve)
            self.live = self.live[self.clusters.sizes[self.live] > 0]
            n_merges = count - len(self.live)
            if in_rounds and n_merges < max(_POOR_ROUND * count, _FEW_MERGES):
                in_rounds = False
            elif self._storing_pays(work / max(1, n_merges)):
                return

    def _merge_round(self, sieve: Sieve) -> int:
        work = self._search_stale(sieve)
        merge_mutual(self.live, self.clusters, self.neighbours, self._unwritten())
        return work

    def _merge_in_turn(self, sieve: Sieve) -> int:
        """Merge up to a quarter of the clusters, after which the sieve has too many empty slots."""
        if len(self.live) == self.n_rows:
            self._search_stale(sieve)
        absorbed = self.clusters.sizes == 0
        self.neighbours.costs[absorbed] = np.inf
        slots, winners = np.cumsum(~absorbed) - 1, start_tournament(self.neighbours.costs)
        log = self._unwritten()[: max(len(self.live) // 4, 128)]
        return merge_cheapest(
            slots, winners, Probes.for_sieve(sieve), sieve, self.clusters, self.neighbours, log
        )

    def _search_stale(self, sieve: Sieve) -> int:
        """Remote clusters wait, since their neighbours would change again before their turn."""
        nearest, costs, seen_sizes = (field[self.live] for field in self.neighbours)
        due = (self.clusters.sizes[nearest] != seen_sizes) & _among_lowest(costs, 1 / 2)
        return find_neighbours(np.flatnonzero(due), sieve, self.clusters, self.neighbours)

    def _storing_pays(self, work_per_merge: float) -> bool:
        """Prices over members grow with the clusters, while each merge saves a row of stored distances."""
        count = len(self.live)
        patience = 1 if count <= self.n_rows / 4 else 16  # Time is given up to save memory.
        saving = _WORK_PER_STORED_DISTANCE * count
        return self.clusters.method in _OVER_MEMBERS and work_per_merge > patience * saving

    def _unwritten(self) -> np.ndarray:
        return self.log[self.n_rows - len(self.live) :]
