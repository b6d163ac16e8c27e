"""What dense and sparse data share: every row and label is at hand."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from clusterlab._kernels.lloyd import SIZE, UNWEIGHTED
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans.engine import Moves, Partition, spare_rows

LARGEST_FALL = 1e5
"""How many times smaller than its past value a running sum may get, and still have ten good digits."""


class Rows(ABC):
    """A checked matrix and its weights, ready for any number of fits from any number of threads."""

    def __init__(self, matrix: Matrix, weights: np.ndarray | None) -> None:
        self.matrix = matrix
        self.shape: tuple[int, int] = matrix.shape
        self.weights = weights
        self.kernel_weights = UNWEIGHTED if weights is None else weights
        self.has_uneven_weights = weights is not None and (
            weights.max() > LARGEST_FALL * weights.min(where=weights > 0, initial=np.inf)
        )

    @abstractmethod
    def partition(self, centers: np.ndarray) -> "RowPartition":
        """Give each row to its nearest centre."""

    @abstractmethod
    def take(self, positions: np.ndarray) -> np.ndarray:
        """Some rows, as a dense array."""

    @abstractmethod
    def two_nearest(self, centers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's squared distances to its nearest centre and to the next, in float64."""

    def weigh(self, values: np.ndarray) -> np.ndarray:
        return values if self.weights is None else values * self.weights

    def sample(self, size: int, rng: np.random.Generator) -> Self:
        """A uniform sample of the rows that have weight."""
        population = self.shape[0] if self.weights is None else np.flatnonzero(self.weights)
        available = self.shape[0] if self.weights is None else np.count_nonzero(self.weights)
        chosen = np.sort(rng.choice(population, min(size, available), replace=False))
        return type(self)(self.matrix[chosen], None if self.weights is None else self.weights[chosen])


class RowPartition(Partition):
    """A partition of ``Rows``."""

    rows: Rows
    labels: np.ndarray

    @abstractmethod
    def recount(self) -> None:
        """Make the tally afresh from the labels."""

    def refill(self) -> Moves:
        distances, _ = self.rows.two_nearest(self.centers)
        distances[self.rows.weigh(distances) == 0] = 0
        moves = spare_rows(distances, self.labels, self.tally[:, SIZE])
        self.labels[moves.rows] = moves.labels
        self.recount()
        return moves

    def moves_since(self, earlier: Self | None) -> Moves:
        if earlier is None:
            return Moves(np.arange(len(self.labels), dtype=np.int32), self.labels)
        rows = np.flatnonzero(self.labels != earlier.labels).astype(np.int32)
        return Moves(rows, self.labels[rows])
