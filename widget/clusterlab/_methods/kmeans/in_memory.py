"""What dense and sparse data share: every row and label is at hand."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Self

import numpy as np

from clusterlab._kernels.lloyd import SIZE, UNWEIGHTED
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans.engine import LARGEST_FALL, Data, Found, Moves, Partition, Search, spare_rows


class Rows(Data):
    """A matrix in memory."""

    def __init__(self, matrix: Matrix, weights: np.ndarray | None) -> None:
        self.matrix = matrix
        self.shape = matrix.shape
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

    @abstractmethod
    def to_own(self, centers: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Each row's squared distance to the centre that its label names."""

    def like(self, matrix: Matrix, weights: np.ndarray | None) -> "Rows":
        """Other rows of the same kind."""
        return type(self)(matrix, weights)

    def weigh(self, values: np.ndarray) -> np.ndarray:
        return values if self.weights is None else values * self.weights

    def gaps(self, centers: np.ndarray) -> np.ndarray:
        """Each row's squared distance to its nearest centre, or 0 if the row has no weight."""
        nearest = self.two_nearest(centers)[0]
        return nearest if self.weights is None else np.where(self.weights > 0, nearest, 0)

    def search(
        self, job: Search[Found], rng: np.random.Generator, size: int | None = None
    ) -> Iterable[Found]:
        if size is None or size >= self.shape[0]:
            return job(self, rng)
        if self.weights is None:
            return job(self.like(self.matrix[np.sort(rng.choice(self.shape[0], size, False))], None), rng)
        weighty = np.flatnonzero(self.weights)
        chosen = np.sort(rng.choice(weighty, min(size, len(weighty)), replace=False))
        return job(self.like(self.matrix[chosen], self.weights[chosen]), rng)


class RowPartition(Partition):
    """A partition of ``Rows``."""

    rows: Rows
    labels: np.ndarray

    def tally_costs(self, costs: np.ndarray) -> None:
        """Make the tally from each row's cost."""
        weights = self.rows.weights
        terms = (weights, None if weights is None else weights > 0, self.rows.weigh(costs))
        self.tally = np.column_stack([np.bincount(self.labels, term, len(self.centers)) for term in terms])

    def refill(self) -> Moves:
        moves = spare_rows(self.rows.gaps(self.centers), self.labels, self.tally[:, SIZE])
        self.labels[moves.rows] = moves.labels
        self.recount()
        return moves

    def moves_since(self, earlier: Self | None) -> Moves:
        if earlier is None:
            return Moves(np.arange(len(self.labels), dtype=np.int32), self.labels)
        return Moves.between(earlier.labels, self.labels)

    def final_labels(self) -> np.ndarray:
        return self.labels.astype(np.intp)
