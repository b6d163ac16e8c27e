"""Sums of Euclidean distances between a strip of rows and each cluster, for silhouettes.

Distances are taken in float32, each from coordinates about an origin inside one of its two clusters:
the member nearest that cluster's mean. No row is further from a cluster's origin than twice its mean
distance to the cluster. So rounding the coordinates changes a row's mean distances by a few parts in
1e7 of the larger of the two that its silhouette compares, whatever the offsets, outliers and gaps.
"""

import numpy as np
from numpy.typing import DTypeLike

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.tile import TILE_ROWS, aligned_empty, block_width, pack, precise_distance_tile

# No float32 sum has more than about 64 terms before it moves to float64.
_BAND_ROWS, _RUN_BLOCKS = 128, 32


class PackedClusters:
    """Reference rows in blocks, cluster by cluster, each about its own origin and padded to whole blocks.

    ``order[bounds[c]:bounds[c + 1]]`` are cluster ``c``'s positions in ``matrix``.
    """

    def __init__(
        self, matrix: np.ndarray, order: np.ndarray, bounds: np.ndarray, scale: float, dtype: DTypeLike
    ) -> None:
        width, sizes = block_width(dtype), np.diff(bounds)
        self.matrix, self.bounds, self.scale = matrix, bounds, scale
        self.block_bounds = np.concatenate([[0], np.cumsum(-(-sizes // width))])
        self.origins = np.empty((len(sizes), matrix.shape[1]))
        self.blocks = aligned_empty((self.block_bounds[-1], matrix.shape[1], width), dtype)

        def pack_clusters(start: int, stop: int) -> None:
            for cluster in range(start, stop):
                rows = matrix.take(order[bounds[cluster] : bounds[cluster + 1]], axis=0)
                offsets = rows - np.einsum("ij->j", rows) / len(rows)
                self.origins[cluster] = rows[np.einsum("ij,ij->i", offsets, offsets).argmin()]
                first, last = self.block_bounds[cluster : cluster + 2]
                self.blocks[first:last] = pack(rows, self.origins[cluster], scale, dtype)

        map_spans(pack_clusters, len(sizes), span=1 + 2**17 * len(sizes) // self.blocks.size)

    def sums(self, positions: np.ndarray, first: int) -> tuple[np.ndarray, np.ndarray]:
        """Distances from some rows to the references from ``first`` on, which must begin a block.

        Returns each row's sum for each cluster, and each of those references' sum over the rows.
        """
        _, n_columns, width = self.blocks.shape
        by_row, by_reference = np.zeros((len(positions), len(self.origins))), np.zeros(self.bounds[-1])
        band = aligned_empty((_BAND_ROWS, n_columns), self.blocks.dtype)
        running = aligned_empty(((_BAND_ROWS + 2) * width // 2,), self.blocks.dtype)
        references = self.blocks, self.origins, self.bounds, self.block_bounds
        rows = self.matrix.take(positions, axis=0)
        _add_sums(rows, references, self.scale, first, band, running, by_row, by_reference)
        return by_row, by_reference[first:]


@kernel
def _add_sums(
    rows: np.ndarray,
    references: tuple[np.ndarray, ...],
    scale: float,
    first: int,
    band: np.ndarray,
    running: np.ndarray,
    by_row: np.ndarray,
    by_reference: np.ndarray,
) -> None:
    """``running`` has a vector of partial sums for each row of the band, then two for a block."""
    blocks, origins, bounds, block_bounds = references
    lanes = simd.lanes(blocks)
    for top in range(0, len(rows), _BAND_ROWS):
        height = min(_BAND_ROWS, len(rows) - top)
        for cluster in range(len(origins)):
            start, stop = max(first, bounds[cluster]), bounds[cluster + 1]
            if start >= stop:
                continue
            for row in range(height + -height % TILE_ROWS):
                simd.store(running, row * lanes, simd.splat(running, 0))
                source = np.uint64(top + min(row, height - 1))
                for column in range(rows.shape[1]):
                    band[row, column] = (rows[source, column] - origins[cluster, column]) * scale

            for reference in range(start, stop, 2 * lanes):
                block = block_bounds[cluster] + (reference - bounds[cluster]) // (2 * lanes)
                count = min(2 * lanes, stop - reference)
                _add_block(band, height, blocks, block, count, running)
                for lane in range(count):
                    by_reference[np.uint64(reference + lane)] += running[_BAND_ROWS * lanes + lane] / scale
                if block % _RUN_BLOCKS == 0 or reference + count == stop:
                    for row in range(height):
                        by_row[top + row, cluster] += simd.lane_sum(simd.load(running, row * lanes)) / scale
                        simd.store(running, row * lanes, simd.splat(running, 0))


@helper
def _add_block(
    band: np.ndarray, height: int, blocks: np.ndarray, block: int, count: int, running: np.ndarray
) -> None:
    """Take the root of each distance once, and add it to both its row's sum and its reference's."""
    lanes = simd.lanes(blocks)
    for lane in range(2 * lanes):
        running[_BAND_ROWS * lanes + lane] = lane < count
    low_weights, high_weights = (
        simd.load(running, _BAND_ROWS * lanes),
        simd.load(running, (_BAND_ROWS + 1) * lanes),
    )
    low_sums = high_sums = simd.splat(blocks, 0)
    for top in range(0, height, TILE_ROWS):
        row = top
        for low_squares, high_squares in precise_distance_tile(band, top, blocks, block):
            low, high = simd.sqrt(low_squares), simd.sqrt(high_squares)
            total = simd.multiply_add(low, low_weights, simd.load(running, row * lanes))
            simd.store(running, row * lanes, simd.multiply_add(high, high_weights, total))
            if row < height:
                low_sums += low
                high_sums += high
            row += 1
    simd.store(running, _BAND_ROWS * lanes, low_sums)
    simd.store(running, (_BAND_ROWS + 1) * lanes, high_sums)
