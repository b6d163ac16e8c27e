"""What a descent needs from data, however that is stored."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from clusterlab._kernels.lloyd import COST, MASS, SIZE

LARGEST_FALL = 1e5
"""How many times smaller than its past value a running sum may get, and still have ten good digits."""

Found = TypeVar("Found")
Search: TypeAlias = Callable[[Any, np.random.Generator], Iterable[Found]]
"""Work that needs in-memory ``Rows``, and yields what it finds."""


class Moves(NamedTuple):
    """The rows that a step gave to another cluster, and those clusters."""

    rows: np.ndarray
    labels: np.ndarray

    @classmethod
    def between(cls, before: np.ndarray, after: np.ndarray) -> "Moves":
        rows = np.flatnonzero(before != after).astype(np.int32)
        return cls(rows, after[rows])


NO_MOVES = Moves(np.empty(0, np.int32), np.empty(0, np.int32))


class Data(ABC):
    """Checked rows and their weights, ready for any number of fits from any number of threads."""

    shape: tuple[int, int]

    @abstractmethod
    def partition(self, centers: np.ndarray) -> "Partition":
        """Give each row to its nearest centre."""

    @abstractmethod
    def search(
        self, job: Search[Found], rng: np.random.Generator, size: int | None = None
    ) -> Iterable[Found]:
        """Run a job on all rows, or on a uniform sample if they exceed ``size`` or are not in memory."""


class Partition(ABC):
    """Centres and the rows that belong to them, improved in turns. Another loss is another subclass.

    A new partition has already given each row to its nearest centre. ``centers`` is replaced and never
    written to, because the trace holds on to it.
    """

    centers: np.ndarray
    tally: np.ndarray
    """A row per cluster, which ends in the columns ``MASS``, ``SIZE`` and ``COST``."""

    @abstractmethod
    def assign(self) -> Moves | None:
        """Give each row to its nearest centre, the first of equals. None if no row moved."""

    @abstractmethod
    def update(self) -> float:
        """Move each centre to the best place for its rows. Returns the summed squared shift."""

    @abstractmethod
    def recount(self) -> None:
        """Make the tally afresh from the rows."""

    @abstractmethod
    def refill(self) -> Moves:
        """Give each empty cluster one of the costliest rows, as far as there are rows to spare."""

    @abstractmethod
    def moves_since(self, earlier: Any) -> Moves:
        """How the labels differ from an earlier partition's, or from none at all."""

    @abstractmethod
    def final_labels(self) -> Any:
        """The labels as a result holds them."""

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


def farthest_rows(distances: np.ndarray, count: int) -> np.ndarray:
    """Positions of the largest distances, from the largest down, and the first of equals."""
    count = min(count, len(distances))
    candidates = np.flatnonzero(distances >= np.partition(distances, -count)[-count])
    return candidates[np.argsort(-distances[candidates], kind="stable")[:count]]


def spare_rows(distances: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> Moves:
    """The farthest rows that can go to the empty clusters without emptying their own."""
    empty = np.flatnonzero(sizes == 0)
    remaining = sizes.copy()
    rows: list[int] = []
    for row in farthest_rows(distances, len(sizes)):  # Enough, as a cluster withholds at most one row.
        if len(rows) < len(empty) and distances[row] > 0 and remaining[labels[row]] > 1:
            remaining[labels[row]] -= 1
            rows.append(row)
    return Moves(np.array(rows, np.int32), empty[: len(rows)].astype(np.int32))
