"""Lloyd's steps on a dense matrix: screen every row in float32, settle the few suspects in float64."""

import math

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._kernels import lloyd
from clusterlab._kernels.dense_distances import squared_distances
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.screen import screen, stage
from clusterlab._kernels.seeding import sum_of_squares
from clusterlab._kernels.tile import block_width, pack
from clusterlab._methods.inputs import SMALLEST_SPREAD, check_memory, check_values
from clusterlab._methods.kmeans.engine import Moves
from clusterlab._methods.kmeans.in_memory import RowPartition, Rows
from clusterlab._methods.kmeans.tallied import TalliedPartition

_FRAME_ROWS = 64
_WORTH_A_TILE = 2048  # With fewer values in the centres, sorting the distances costs what the tile saves.
_BYTES_PER_ROW = 48  # Labels, distances and the trace, at their peak.


class DenseRows(Rows):
    """A dense matrix, with a float32 copy that is centred and scaled to lose the fewest digits."""

    def __init__(self, matrix: np.ndarray, weights: np.ndarray | None) -> None:
        super().__init__(matrix, weights)
        needed = 4 * matrix.shape[1] * (len(matrix) + block_width(np.float32)) + _BYTES_PER_ROW * len(matrix)
        check_memory(matrix.nbytes + needed, "k-means on these rows", "Pass a sample, or a Dask array.")
        # Any frame gives the right labels. A median keeps most rows precise whatever the outliers.
        sample = np.sort(matrix[:: -(-len(matrix) // _FRAME_ROWS)], axis=0)
        if not np.abs(sample).max() < 1e100:
            check_values(matrix)
        spread = float((sample[-1] - sample[0]).max())
        if spread < SMALLEST_SPREAD:
            check_values(matrix)
        self.origin = sample[len(sample) // 2].copy()
        self.scale = 2.0 ** -math.frexp(max(spread, SMALLEST_SPREAD) if spread else 1)[1]
        self.blocks = pack(matrix, self.origin, self.scale, np.float32)
        span = max(1, 2**20 // self.blocks[0].size)
        self.packed_squares = sum(map_spans(sum_of_squares, len(self.blocks), self.blocks, span=span))
        if not math.isfinite(self.packed_squares):
            check_values(matrix)

    def partition(self, centers: np.ndarray) -> "DensePartition":
        return DensePartition(self, centers)

    def take(self, positions: np.ndarray) -> np.ndarray:
        return self.matrix[positions]

    def two_nearest(self, centers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        n_rows, n_columns = self.shape
        best, second = np.empty(n_rows), np.empty(n_rows)
        if centers.size >= _WORTH_A_TILE and len(centers) >= block_width(np.float64) // 2:
            for rows in row_spans(n_rows, len(centers)):
                distances = squared_distances(self.matrix[rows], centers)
                best[rows], second[rows] = np.partition(distances, 1, axis=1)[:, :2].T
            return best, second
        span = max(1, 2**21 // (len(centers) * (n_columns + 8)))
        map_spans(lloyd.measure, n_rows, self.matrix, centers, best, second, span=span)
        return best, second

    def to_own(self, centers: np.ndarray, labels: np.ndarray) -> np.ndarray:
        own, span = np.empty(len(labels)), max(1, 2**20 // (self.shape[1] + 4))
        map_spans(lloyd.measure_own, len(own), self.matrix, centers, labels, own, span=span)
        return own


class DensePartition(RowPartition, TalliedPartition):
    rows: DenseRows

    def __init__(self, rows: DenseRows, centers: np.ndarray) -> None:
        self.rows, self.centers = rows, np.require(centers, requirements=["C_CONTIGUOUS", "WRITEABLE"])
        n_blocks, n_columns, self._width = rows.blocks.shape
        self._padded_labels = np.full(n_blocks * self._width, lloyd.NO_CLUSTER, np.int32)
        self.labels = self._padded_labels[: rows.shape[0]]
        self._span = self._width * _blocks_per_span(n_blocks, self._width, len(centers), n_columns)
        self.tally = lloyd.empty_tally(centers)
        self._reassign(keep_moves=False)
        self._counted_cost = self.cost

    def assign(self) -> Moves | None:
        parts = self._reassign(keep_moves=True)
        if not parts:
            return None
        if self._is_stale or self.rows.has_uneven_weights:
            self.recount()
        return parts[0] if len(parts) == 1 else Moves(*map(np.concatenate, zip(*parts, strict=True)))

    def _reassign(self, *, keep_moves: bool) -> list[Moves]:
        staged = stage(self.centers, self.rows.origin, self.rows.scale)

        def reassign_span(start: int, stop: int) -> tuple[np.ndarray, Moves | None]:
            labels = self._padded_labels[start:stop]
            blocks = self.rows.blocks[start // self._width : stop // self._width]
            suspects, proposals = np.empty(len(labels), np.int32), np.empty(len(labels), np.float32)
            flags = np.zeros(len(labels) // 64 + 1, np.int64)
            count = screen(blocks, *staged, labels, proposals, flags, suspects)
            tally, moved = self._settle(start, stop, labels, suspects[:count], proposals)
            if not (keep_moves and moved):
                return tally, None
            return tally, Moves(suspects[:moved] + start, proposals[:moved].astype(np.int32))

        parts = []
        for tally, moves in map_spans(reassign_span, len(self._padded_labels), span=self._span):
            self.tally += tally
            if moves:
                parts.append(moves)
        return parts

    def _settle(
        self, start: int, stop: int, labels: np.ndarray, suspects: np.ndarray, proposals: np.ndarray
    ) -> tuple[np.ndarray, int]:
        matrix, weights = self.rows.matrix[start:stop], self.rows.kernel_weights[start:stop]
        tally = lloyd.empty_tally(self.centers)
        return tally, lloyd.settle(matrix, weights, self.centers, labels, suspects, proposals, tally)

    def recount(self) -> None:
        def count_span(start: int, stop: int) -> np.ndarray:
            nowhere = np.full(stop - start, lloyd.NO_CLUSTER, np.int32)
            everyone = np.arange(stop - start, dtype=np.int32)
            return self._settle(start, stop, nowhere, everyone, self.labels[start:stop].astype(np.float32))[0]

        self.tally = np.sum(map_spans(count_span, len(self.labels), span=self._span), axis=0)
        self._counted_cost = self.cost


def _blocks_per_span(n_blocks: int, width: int, n_centers: int, n_columns: int) -> int:
    """An even split into spans that are long enough to repay a thread and a tally each."""
    block_work = width * (n_centers + 4) * (n_columns + 4)
    shortest = max(2**22 // block_work, 8 * n_centers // width, 1)
    longest = max(min(2**28 // block_work, 2**18 // width), shortest)
    n_spans = max(min(n_blocks // shortest, 4), -(-n_blocks // longest))
    return -(-n_blocks // (n_spans + n_spans % 2 if n_spans > 1 else 1))
