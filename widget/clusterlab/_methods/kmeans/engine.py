"""What the run loop needs from data, however that is stored."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from clusterlab._kernels.lloyd import COST, MASS, SIZE


class Moves(NamedTuple):
    """The rows that a step gave to another cluster, and those clusters."""

    rows: np.ndarray
    labels: np.ndarray


NO_MOVES = Moves(np.empty(0, np.int32), np.empty(0, np.int32))


class Partition(ABC):
    """Centres and the rows that belong to them, improved in turns. Another loss is another subclass.

    A new partition has already given each row to its nearest centre. ``centers`` is replaced and never
    written to, because the trace holds on to it.
    """

    centers: np.ndarray
    labels: Any
    tally: np.ndarray
    """A row per cluster, which ends in the columns ``MASS``, ``SIZE`` and ``COST``."""

    @abstractmethod
    def assign(self) -> Moves | None:
        """Give each row to its nearest centre, the first of equals. None if no row moved."""

    @abstractmethod
    def update(self) -> float:
        """Move each centre to the best place for its rows. Returns the summed squared shift."""

    @abstractmethod
    def refill(self) -> Moves:
        """Give each empty cluster one of the costliest rows, as far as there are rows to spare."""

    @abstractmethod
    def moves_since(self, earlier: Any) -> Moves:
        """How the labels differ from an earlier partition's, or from none at all."""

    @property
    def cost(self) -> float:
        return float(self.tally[:, COST].sum())

    @property
    def has_empty_cluster(self) -> bool:
        return int(np.count_nonzero(self.tally[:, SIZE])) < len(self.tally)

    def column_variance(self) -> float:
        """The data's mean variance by column. It follows from centres that are their clusters' means."""
        masses = self.tally[:, MASS]
        shares = masses / masses.sum()
        offsets = self.centers - self.centers[masses.argmax()]
        offsets -= np.einsum("i,ij", shares, offsets)
        between = np.einsum("i,ij,ij", shares, offsets, offsets)
        return float(self.cost / masses.sum() + between) / self.centers.shape[1]


def spare_rows(distances: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> Moves:
    """The farthest rows that can go to the empty clusters without emptying their own."""
    empty = np.flatnonzero(sizes == 0)
    enough = min(len(sizes), len(distances))  # Each cluster withholds at most one row.
    farthest = np.argpartition(distances, -enough)[-enough:]
    remaining = sizes.copy()
    rows: list[int] = []
    for row in farthest[np.lexsort((farthest, -distances[farthest]))]:
        if len(rows) < len(empty) and distances[row] > 0 and remaining[labels[row]] > 1:
            remaining[labels[row]] -= 1
            rows.append(row)
    return Moves(np.array(rows, np.int32), empty[: len(rows)].astype(np.int32))
