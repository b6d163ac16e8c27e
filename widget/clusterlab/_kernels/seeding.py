"""k-means++ over float32 blocks: one pass a pick, which also prepares the next draw.

``gaps`` holds each row's squared distance to the nearest pick, and may lag one pick behind. Padding
has a gap of 0. Costs are kept by *chunk*, so that a draw reads a single chunk's rows.
"""

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import kernel
from clusterlab._kernels.tile import TILE_ROWS, distance_tile

CHUNK_BLOCKS = 8


@kernel
def score(
    start: int,
    stop: int,
    blocks: np.ndarray,
    weights: np.ndarray,
    points: np.ndarray,
    gaps: np.ndarray,
    costs: np.ndarray,
) -> None:
    """Bring ``gaps`` up to date with point 0, and write each chunk's cost were each point picked."""
    lanes = simd.lanes(blocks)
    zero = simd.splat(blocks, 0)
    for chunk in range(start, stop):
        end = (chunk + 1) * CHUNK_BLOCKS
        for first in range(0, len(points), TILE_ROWS):
            a = b = c = d = zero
            for block in range(chunk * CHUNK_BLOCKS, end if end < len(blocks) else len(blocks)):
                tile = distance_tile(points, first, blocks, block)
                for half in range(2):
                    row = (2 * block + half) * lanes
                    gap = simd.load(gaps, row)
                    if first == 0:
                        gap = simd.minimum(gap, tile[0][half])
                        simd.store(gaps, row, gap)
                    weight = simd.load(weights, row) if len(weights) else simd.splat(blocks, 1)
                    a = simd.multiply_add(weight, simd.minimum(tile[0][half], gap), a)
                    b = simd.multiply_add(weight, simd.minimum(tile[1][half], gap), b)
                    c = simd.multiply_add(weight, simd.minimum(tile[2][half], gap), c)
                    d = simd.multiply_add(weight, simd.minimum(tile[3][half], gap), d)
            point = first
            for total in (a, b, c, d):
                costs[point, chunk] = simd.lane_sum(total)
                point += 1


@kernel
def draw(
    blocks: np.ndarray,
    weights: np.ndarray,
    points: np.ndarray,
    gaps: np.ndarray,
    running_costs: np.ndarray,
    uniforms: np.ndarray,
    drawn: np.ndarray,
) -> None:
    """Draw rows in proportion to their cost given point 0, and make them points 1 onwards."""
    width = 2 * simd.lanes(blocks)
    for trial in range(len(uniforms)):
        rest = uniforms[trial] * running_costs[-1]
        chunk = 0
        while running_costs[chunk + 1] <= rest:
            chunk += 1
        rest -= running_costs[chunk]

        # Rounding may leave a little over at the chunk's end. The last row with a cost then stands.
        block = chunk * CHUNK_BLOCKS
        while rest >= 0 and block < len(blocks) and block < (chunk + 1) * CHUNK_BLOCKS:
            row = block * width
            for distances in distance_tile(points, 0, blocks, block)[0]:
                cost = simd.minimum(distances, simd.load(gaps, row))
                if len(weights):
                    cost *= simd.load(weights, row)
                costly = simd.bits(simd.splat(blocks, 0) < cost)
                while costly and rest >= 0:
                    lane = simd.lowest_bit(costly)
                    costly &= costly - 1
                    drawn[trial] = row + lane
                    rest -= simd.lane(cost, lane)
                row += width // 2
            block += 1
        for column in range(blocks.shape[1]):
            points[trial + 1, column] = blocks[drawn[trial] // width, column, drawn[trial] % width]


@kernel
def sum_of_squares(start: int, stop: int, blocks: np.ndarray) -> float:
    size = blocks.shape[1] * blocks.shape[2]
    total = simd.splat(blocks, 0)
    for offset in range(start * size, stop * size, simd.lanes(blocks)):
        values = simd.load(blocks, offset)
        total = simd.multiply_add(values, values, total)
    return simd.lane_sum(total)
