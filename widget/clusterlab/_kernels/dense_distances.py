"""Squared distances between dense rows, in float64 on the tile."""

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import kernel
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.tile import TILE_ROWS, aligned_empty, distance_tile, pack


def squared_distances(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """From each row of one C-ordered matrix to each row of another."""
    blocks = pack(right, np.zeros(right.shape[1]), 1.0, np.float64)
    spare = -len(left) % TILE_ROWS
    rows = np.vstack([left, np.zeros((spare, left.shape[1]))]) if spare else left
    out = aligned_empty((len(rows), len(blocks) * blocks.shape[2]), np.float64)
    map_spans(_measure, len(rows), rows, blocks, out, span=TILE_ROWS * max(8, 2**20 // blocks.size))
    return out[: len(left), : len(right)]


@kernel
def _measure(start: int, stop: int, rows: np.ndarray, blocks: np.ndarray, out: np.ndarray) -> None:
    lanes = simd.lanes(blocks)
    for block in range(len(blocks)):
        for first in range(start, stop, TILE_ROWS):
            at = first * out.shape[1] + 2 * lanes * block
            for low, high in distance_tile(rows, first, blocks, block):
                simd.store(out, at, low)
                simd.store(out, at + lanes, high)
                at += out.shape[1]
