"""The float32 half of an assignment: find the few rows that may have to change cluster.

A row passes only if its own centre is the nearest by more than float32's rounding could explain, so
labels come out as float64 would give them. docs/methods/kmeans.md derives the margin.
"""

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.simd import Vector
from clusterlab._kernels.tile import TILE_ROWS, distance_tile, dot_tile

UNDECIDED = -1
"""Proposed for a row whose nearest centre float32 cannot tell."""

_DIRECT_COLUMNS = 8  # Above this, dot products win: half the arithmetic, for a wider margin.
_CACHE_LINE = 16
_ROUNDING = 2.0**-24
_UNDERFLOW = 2.0**-100
_FARTHEST = 2.0**112  # Past this squared norm, a centre's products might overflow.


def stage(centers: np.ndarray, origin: np.ndarray, scale: float) -> tuple[np.ndarray, float, float]:
    """Centres as ``screen`` reads them, and its margin's shares of a distance and of a row's norm."""
    n_centers, n_columns = centers.shape
    staged = np.zeros((n_centers + -n_centers % TILE_ROWS, n_columns + 1), np.float32)
    if _stage(centers, origin, scale, staged) > _FARTHEST:
        return staged, 1.0, np.inf
    if n_columns > _DIRECT_COLUMNS:
        return staged, 4 * (n_columns + 8) * _ROUNDING, 14 * (n_columns + 8) * _ROUNDING
    return staged, 2.0**-14, 2.0**-30


@kernel
def _stage(centers: np.ndarray, origin: np.ndarray, scale: float, staged: np.ndarray) -> float:
    # The last column is added to each score. Rows that only fill up a tile are infinitely far.
    n_centers, n_columns = centers.shape
    direct = n_columns <= _DIRECT_COLUMNS
    farthest = 0.0
    for center in range(n_centers):
        norm = 0.0
        for column in range(n_columns):
            value = (centers[center, column] - origin[column]) * scale
            staged[center, column] = value if direct else -2 * value
            norm += value * value
        staged[center, n_columns] = norm
        farthest = norm if norm > farthest else farthest
    for filler in range(n_centers, len(staged)):
        staged[filler, 0 if direct else n_columns] = np.inf
    return farthest


@helper
def _admit(ranking: Vector, score: Vector, center: Vector) -> Vector:
    """Add a centre to each lane's (nearest centre, its score, the next best score)."""
    nearest, best, second = ranking
    return (
        simd.where(score < best, center, nearest),
        simd.minimum(score, best),
        simd.minimum(second, simd.maximum(score, best)),
    )


@helper
def _squared_norms(blocks: np.ndarray, block: int) -> tuple[Vector, Vector]:
    lanes, size = simd.lanes(blocks), blocks.shape[1] * blocks.shape[2]
    low = high = simd.splat(blocks, 0)
    for offset in range(block * size, (block + 1) * size, 2 * lanes):
        low = simd.multiply_add(simd.load(blocks, offset), simd.load(blocks, offset), low)
        high = simd.multiply_add(simd.load(blocks, offset + lanes), simd.load(blocks, offset + lanes), high)
    return low, high


@helper
def _rank_by_differences(blocks: np.ndarray, block: int, staged: np.ndarray) -> Vector:
    center, far = simd.splat(blocks, 0), simd.splat(blocks, np.inf)
    low = high = (center, far, far)
    for first in range(0, len(staged), TILE_ROWS):
        for low_score, high_score in distance_tile(staged, first, blocks, block):
            low, high = _admit(low, low_score, center), _admit(high, high_score, center)
            center += simd.splat(blocks, 1)
    return low, high


@helper
def _rank_by_products(blocks: np.ndarray, block: int, staged: np.ndarray, norms: Vector) -> Vector:
    center, far = simd.splat(blocks, 0), simd.splat(blocks, np.inf)
    low = high = (center, far, far)
    size = blocks.shape[1] * blocks.shape[2]
    # The next block is fetched a little with each centre, so that the wait hides behind arithmetic.
    ahead, per_center = (block + 1) * size, size // len(staged) + 1
    for first in range(0, len(staged), TILE_ROWS):
        for offset in range(first * per_center, (first + TILE_ROWS) * per_center, _CACHE_LINE):
            simd.prefetch(blocks, ahead + offset)
        norm_at = (first + 1) * staged.shape[1] - 1
        for low_score, high_score in dot_tile(staged, first, blocks, block):
            norm = simd.broadcast(staged, norm_at)
            low, high = _admit(low, low_score + norm, center), _admit(high, high_score + norm, center)
            center += simd.splat(blocks, 1)
            norm_at += staged.shape[1]
    return (low[0], low[1] + norms[0], low[2] + norms[0]), (high[0], high[1] + norms[1], high[2] + norms[1])


@kernel
def screen(
    blocks: np.ndarray,
    staged: np.ndarray,
    distance_share: float,
    norm_share: float,
    labels: np.ndarray,
    proposals: np.ndarray,
    flags: np.ndarray,
    suspects: np.ndarray,
) -> int:
    """Propose each row's nearest centre or ``UNDECIDED``, and list the rows whose label may not be it.

    Every array has a place for each row of the blocks, padding included. ``flags`` is scratch of one
    bit a row, in zeroed int64s. Returns how many rows are listed.
    """
    lanes = simd.lanes(blocks)
    for block in range(len(blocks)):
        norms = _squared_norms(blocks, block)
        if blocks.shape[1] <= _DIRECT_COLUMNS:
            low, high = _rank_by_differences(blocks, block, staged)
        else:
            low, high = _rank_by_products(blocks, block, staged, norms)
        row = block * 2 * lanes
        for (nearest, best, second), norm in ((low, norms[0]), (high, norms[1])):
            floor = simd.multiply_add(norm, simd.splat(blocks, norm_share), simd.splat(blocks, _UNDERFLOW))
            reach = simd.multiply_add(best, simd.splat(blocks, 1 + distance_share), floor)
            # Overflow gives NaN or infinity here, and the comparison then leaves the row undecided.
            sure = reach < second * simd.splat(blocks, 1 - distance_share)
            simd.store(proposals, row, simd.where(sure, nearest, simd.splat(blocks, UNDECIDED)))
            stays = sure & (nearest == simd.load_like(blocks, labels, row))
            flags[row >> 6] |= (simd.bits(stays) ^ ((1 << lanes) - 1)) << (row & 63)
            row += lanes

    # Listing branches unpredictably, which in the loop above would stall the arithmetic.
    count = 0
    for word in range(len(flags)):
        flagged = flags[word]
        while flagged:
            suspects[count] = 64 * word + simd.lowest_bit(flagged)
            flagged &= flagged - 1
            count += 1
    return count
