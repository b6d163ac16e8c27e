import numpy as np
import pytest
from numba import njit
from scipy.spatial.distance import cdist

from clusterlab._kernels import simd
from clusterlab._kernels.tile import TILE_ROWS, block_width, distance_tile, dot_tile, pack


@njit
def both_tiles(rows, blocks, distances, products):
    width = simd.lanes(blocks)
    for block in range(len(blocks)):
        offset = 2 * width * block
        for (low, high), (dot_low, dot_high) in zip(  # noqa: B905 (Numba's zip has no strict)
            distance_tile(rows, 1, blocks, block), dot_tile(rows, 1, blocks, block)
        ):
            simd.store(distances, offset, low)
            simd.store(distances, offset + width, high)
            simd.store(products, offset, dot_low)
            simd.store(products, offset + width, dot_high)
            offset += distances.shape[1]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_tiles_match_scipy(dtype):
    rng = np.random.default_rng(0)
    points, rows = rng.normal(size=(70, 5)), rng.normal(size=(1 + TILE_ROWS, 5)).astype(dtype)
    blocks = pack(points, np.ones(5), 2.0, dtype)
    distances, products = np.empty((2, TILE_ROWS, len(blocks) * block_width(dtype)), dtype)
    both_tiles(rows, blocks, distances, products)
    packed = (points - 1) * 2
    np.testing.assert_allclose(distances[:, :70], cdist(rows[1:], packed, "sqeuclidean"), rtol=1e-5)
    np.testing.assert_allclose(products[:, :70], rows[1:] @ packed.T, atol=1e-5)
    assert not products[:, 70:].any()


@njit
def every_operation(values, integers, out):
    a, b = simd.load(values, 0), simd.load_like(values, integers, 0)
    two = simd.splat(a, 2)
    a += two
    simd.prefetch(values, 1000)
    simd.store(out, 0, simd.where((a < b) | (a == b), simd.sqrt(b) / two, simd.multiply_add(a, b, a - b)))
    simd.store(out, simd.lanes(out), simd.minimum(a, b) * simd.maximum(a, simd.broadcast(values, 3)))
    first = simd.lowest_bit(simd.bits((a <= b) & (a != b)))
    return first, simd.lane_sum(a), simd.lane_min(a)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_vector_operations_match_numpy(dtype):
    width = simd.lane_count(dtype)
    values, b = np.arange(width, dtype=dtype), np.arange(width, dtype=np.int16) ** 2
    out = np.empty((2, width), dtype)
    a = values + 2
    assert every_operation(values, b, out) == (3, a.sum(), 2)
    np.testing.assert_allclose(out[0], np.where(a <= b, np.sqrt(b) / 2, a * b + a - b))
    np.testing.assert_allclose(out[1], np.minimum(a, b) * np.maximum(a, 3))
