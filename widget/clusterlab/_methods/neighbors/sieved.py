"""The search that rules out most pairs in the trees' sieve. It needs dense rows, and ``follows_lengths``."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._kernels.neighbors.nearest import nearest_slots
from clusterlab._kernels.neighbors.walk import References
from clusterlab._kernels.trees.ordering import spatial_order
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors.result import Neighbors
from clusterlab._methods.trees.duplicates import first_occurrences

# Up to this many pairs, measuring them all takes milliseconds and spares the compiler.
_FEW_PAIRS = 600**2


def suits_sieve(rows: Matrix, n_queries: int, metric: Distance) -> bool:
    return metric.follows_lengths and not sparse.issparse(rows) and rows.shape[0] * n_queries > _FEW_PAIRS


@dataclass(frozen=True, eq=False)
class SievedRows:
    """Prepared rows, ready to be searched for up to ``k`` neighbours.

    A row with over ``k`` earlier copies is *surplus*: it is never a neighbour, and gets no slot. No
    sieve can tell copies apart, so they would make the search quadratic.
    """

    references: References
    k: int
    surplus: np.ndarray
    originals: np.ndarray
    """The first copy of each surplus row."""

    @classmethod
    def of_rows(cls, rows: np.ndarray, k: int) -> "SievedRows":
        firsts = first_occurrences(rows)
        crowded = np.flatnonzero((np.bincount(firsts) > k + 1)[firsts])
        crowded = crowded[firsts[crowded].argsort(kind="stable")]
        surplus = crowded[k + 1 :][firsts[crowded[k + 1 :]] == firsts[crowded[: -k - 1]]]
        kept = np.delete(np.arange(len(rows)), surplus)
        positions = kept[spatial_order(rows[kept] if len(surplus) else rows)]
        return cls(References.of_rows(rows.take(positions, axis=0), positions), k, surplus, firsts[surplus])

    def neighbors_by_slot(self) -> Neighbors:
        """Lengths, with slots in place of positions both for the lines and in the indices."""
        return Neighbors(*nearest_slots(self.references, self.references.rows, self.k, skip_own=True))

    def slots(self) -> np.ndarray:
        """Each row's slot, or for a surplus row its original's."""
        positions = self.references.positions
        slots = np.empty(len(positions) + len(self.surplus), np.intp)
        slots[positions] = np.arange(len(positions))
        slots[self.surplus] = slots[self.originals]
        return slots

    def neighbors(self, metric: Distance) -> Neighbors:
        found = self._rearranged(self.neighbors_by_slot(), self.slots(), metric)
        if self.k:  # A surplus row has its original's line, which lacks the original itself.
            found.indices[self.surplus] = np.column_stack([self.originals, found.indices[self.surplus, :-1]])
        return found

    def nearest_to(self, queries: np.ndarray, metric: Distance) -> Neighbors:
        order = spatial_order(queries)
        found = nearest_slots(self.references, queries.take(order, axis=0), self.k, skip_own=False)
        return self._rearranged(Neighbors(*found), order.argsort(), metric)

    def _rearranged(self, by_slot: Neighbors, lines: np.ndarray, metric: Distance) -> Neighbors:
        indices = self.references.positions.take(by_slot.indices).take(lines, axis=0)
        return Neighbors(indices, metric.from_lengths(by_slot.distances.take(lines, axis=0)))
