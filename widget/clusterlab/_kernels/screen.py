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


@kernel
def screen(
    blocks: np.ndarray,
    staged: np.ndarray,
    distance_share: float,
    norm_share: float,
    labels: np.ndarray,
    suspects: np.ndarray,
    proposals: np.ndarray,
) -> int:
    """List the rows that may not keep their label, each with its nearest centre or ``UNDECIDED``.

    ``labels`` and the two lists have a place for every row of the blocks, padding included.
    """
    lanes, n_columns = simd.lanes(blocks), blocks.shape[1]
    zero, one, far = simd.splat(blocks, 0), simd.splat(blocks, 1), simd.splat(blocks, np.inf)
    count = 0
    for block in range(len(blocks)):
        start = block * n_columns * 2 * lanes
        low_norm = high_norm = center = zero
        for offset in range(start, start + n_columns * 2 * lanes, 2 * lanes):
            values = simd.load(blocks, offset)
            low_norm = simd.multiply_add(values, values, low_norm)
            values = simd.load(blocks, offset + lanes)
            high_norm = simd.multiply_add(values, values, high_norm)

        low = high = (zero, far, far)
        if n_columns <= _DIRECT_COLUMNS:
            for first in range(0, len(staged), TILE_ROWS):
                for low_score, high_score in distance_tile(staged, first, blocks, block):
                    low, high = _admit(low, low_score, center), _admit(high, high_score, center)
                    center += one
        else:
            for first in range(0, len(staged), TILE_ROWS):
                norm_at = first * (n_columns + 1) + n_columns
                for low_score, high_score in dot_tile(staged, first, blocks, block):
                    norm = simd.broadcast(staged, norm_at)
                    low, high = _admit(low, low_score + norm, center), _admit(high, high_score + norm, center)
                    center += one
                    norm_at += n_columns + 1
            low = (low[0], low[1] + low_norm, low[2] + low_norm)
            high = (high[0], high[1] + high_norm, high[2] + high_norm)

        row = block * 2 * lanes
        for (nearest, best, second), norm in ((low, low_norm), (high, high_norm)):
            floor = simd.multiply_add(norm, simd.splat(blocks, norm_share), simd.splat(blocks, _UNDERFLOW))
            reach = simd.multiply_add(best, simd.splat(blocks, 1 + distance_share), floor)
            # Overflow gives NaN or infinity here, and the comparison then leaves the row undecided.
            sure = reach < second * simd.splat(blocks, 1 - distance_share)
            proposed = simd.where(sure, nearest, simd.splat(blocks, UNDECIDED))
            stays = sure & (nearest == simd.load_like(blocks, labels, row))
            leaving = simd.bits(stays) ^ ((1 << lanes) - 1)
            while leaving:
                lane = simd.lowest_bit(leaving)
                leaving &= leaving - 1
                suspects[count], proposals[count] = row + lane, simd.lane(proposed, lane)
                count += 1
            row += lanes
    return count
