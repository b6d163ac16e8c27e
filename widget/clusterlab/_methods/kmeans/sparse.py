"""Lloyd's steps on a sparse matrix. Only the centres are dense."""

from typing import NamedTuple

import numpy as np

from clusterlab._kernels import sparse_lloyd
from clusterlab._kernels.lloyd import COST, MASS, NO_CLUSTER
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.sparse_lloyd import OVERHANG, zeros_by_column
from clusterlab._methods.inputs import LARGEST_SPREAD, SMALLEST_SPREAD, Matrix, check_values
from clusterlab._methods.kmeans.engine import LARGEST_FALL, Moves
from clusterlab._methods.kmeans.in_memory import RowPartition, Rows


class Means(NamedTuple):
    """Centres as the sparse kernels read them, and how far each lies from its predecessor, squared."""

    by_column: np.ndarray
    norms: np.ndarray
    shifts: np.ndarray

    @classmethod
    def of_sums(cls, sums: np.ndarray, masses: np.ndarray, earlier: np.ndarray) -> "Means":
        work = np.zeros((4, len(masses) + OVERHANG))
        work[0, : len(masses)] = masses
        sparse_lloyd.finish_means(sums, work[0], earlier, work[1:3], work[3])
        return cls(sums, work[1:3], work[3, : len(masses)])

    @classmethod
    def of_centers(cls, centers: np.ndarray) -> "Means":
        by_column = zeros_by_column(*centers.shape)
        by_column[:] = centers.T
        return cls.of_sums(by_column, np.ones(len(centers)), by_column)


class Measured(NamedTuple):
    """Each row's nearest centre, and its squared distances to that, the next and its own."""

    nearest: np.ndarray
    best: np.ndarray
    second: np.ndarray
    own: np.ndarray


class SparseRows(Rows):
    def __init__(self, matrix: Matrix, weights: np.ndarray | None) -> None:
        super().__init__(matrix, weights)
        self.cells = (matrix.indptr, matrix.indices, matrix.data)
        self._norms = np.empty(self.shape[0])
        smallest_square = sparse_lloyd.square_rows(matrix.indptr, matrix.data, self._norms)
        if not (smallest_square > SMALLEST_SPREAD and self._norms.max() < LARGEST_SPREAD**2):
            check_values(matrix)

    def partition(self, centers: np.ndarray) -> "SparsePartition":
        return SparsePartition(self, centers)

    def take(self, positions: np.ndarray) -> np.ndarray:
        starts, columns, values = self.cells
        taken = np.zeros((len(positions), self.shape[1]))
        for dense, row in zip(taken, positions, strict=True):
            cells = slice(starts[row], starts[row + 1])
            dense[columns[cells]] = values[cells]
        return taken

    def two_nearest(self, centers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        measured = self.measure(Means.of_centers(centers), np.full(self.shape[0], NO_CLUSTER, np.int32))
        return measured.best, measured.second

    def to_own(self, centers: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return self.measure(Means.of_centers(centers), labels).own

    def measure(self, means: Means, labels: np.ndarray) -> Measured:
        n_rows, n_centers = self.shape[0], len(means.shifts)
        nearest, distances = np.empty(n_rows, np.int32), np.empty((3, n_rows))
        row_work = (self.matrix.nnz // n_rows + 16) * (n_centers + OVERHANG)
        arguments = (*self.cells, self._norms, means.by_column, means.norms, labels, nearest, distances)
        map_spans(sparse_lloyd.measure, n_rows, *arguments, span=max(1, 2**21 // row_work))
        return Measured(nearest, *distances)


class SparsePartition(RowPartition):
    rows: SparseRows

    def __init__(self, rows: SparseRows, centers: np.ndarray) -> None:
        self.rows, self.centers, self._means = rows, centers, Means.of_centers(centers)
        self.labels = np.full(rows.shape[0], NO_CLUSTER, np.int32)
        self._summed_labels: np.ndarray | None = None
        self.assign()

    def assign(self) -> Moves | None:
        measured = self.rows.measure(self._means, self.labels)
        moves, self.labels = Moves.between(self.labels, measured.nearest), measured.nearest
        self.tally_costs(measured.best)
        return moves if len(moves.rows) else None

    def update(self) -> float:
        sums, cost_before = zeros_by_column(*self.centers.shape), self.cost
        masses = self.tally[:, MASS] * (self.tally[:, COST] > 0)  # An exact centre stays exact.
        masses *= self._have_other_rows()
        sparse_lloyd.sum_rows(*self.rows.cells, self.rows.kernel_weights, self.labels, masses, sums)
        self._means = Means.of_sums(sums, masses, self._means.by_column)
        self.centers = self._means.by_column.T
        self.tally[:, COST] -= masses * self._means.shifts
        if self.cost * LARGEST_FALL < cost_before:
            self.recount()
        return float(self._means.shifts.sum())

    def _have_other_rows(self) -> np.ndarray | bool:
        """Which clusters have gained or lost a row since the last update. The others keep their means."""
        before, self._summed_labels = self._summed_labels, self.labels.copy()
        if before is None:
            return True
        moved = before != self.labels
        return np.bincount(np.append(before[moved], self.labels[moved]), minlength=len(self.centers)) > 0

    def recount(self) -> None:
        self.tally_costs(self.rows.measure(self._means, self.labels).own)
