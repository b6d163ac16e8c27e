"""The distance tile that every dense method shares, and the blocked layout that it reads.

A *block* holds two vectors' worth of rows, column by column, so one load fetches a column of many
rows. A *tile* compares one block with ``TILE_ROWS`` ordinary rows. Its 8 running sums stay in
registers, and each load feeds four of them.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike

from clusterlab._kernels import simd
from clusterlab._kernels.jit import kernel, summing_helper
from clusterlab._kernels.pool import map_spans

TILE_ROWS = 4
RUN_COLUMNS = 64


def block_width(dtype: DTypeLike) -> int:
    """How many rows a block holds."""
    return 2 * simd.lane_count(dtype)


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """An uninitialised array in which no whole vector straddles two cache lines."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + simd.VECTOR_BYTES, np.uint8)
    start = -memory.ctypes.data % simd.VECTOR_BYTES
    return memory[start : start + size].view(dtype).reshape(shape)


def pack(rows: np.ndarray, origin: np.ndarray, scale: float, dtype: DTypeLike) -> np.ndarray:
    """``(rows - origin) * scale`` as blocks x columns x ``block_width``, padded with zeros."""
    width, n_columns = block_width(dtype), rows.shape[1]
    blocks = aligned_empty((-(-len(rows) // width), n_columns, width), dtype)
    blocks[-1:] = 0
    map_spans(_pack, len(blocks), rows, origin, scale, blocks, span=max(1, 2**18 // (width * n_columns)))
    return blocks


@kernel
def _pack(
    start: int, stop: int, rows: np.ndarray, origin: np.ndarray, scale: float, blocks: np.ndarray
) -> None:
    width = 2 * simd.lanes(blocks)
    for block in range(start, stop):
        first = block * width
        for lane in range(width if first + width <= len(rows) else len(rows) - first):
            row = rows[first + lane]
            for column in range(len(row)):
                blocks[block, column, lane] = (row[column] - origin[column]) * scale


@summing_helper
def squared_distance(left: np.ndarray, i: int | np.uintp, right: np.ndarray, j: int | np.uintp) -> float:
    """Between row ``i`` of one matrix and row ``j`` of another."""
    total = 0.0
    for column in range(left.shape[1]):
        difference = left[i, column] - right[j, column]
        total += difference * difference
    return total


def _define_tile(rows: Any, blocks: Any, *, subtract: bool, run: int | None = None) -> simd.Definition:
    vector = simd.VectorType(blocks.dtype)
    pair = types.UniTuple(vector, 2)
    tile = types.UniTuple(pair, TILE_ROWS)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        row_array = context.make_array(rows)(context, builder, arguments[0])
        block_array = context.make_array(blocks)(context, builder, arguments[2])
        first_row, block, integer = arguments[1], arguments[3], cgutils.intp_t
        row_length = builder.extract_value(row_array.shape, 1)
        n_columns = builder.extract_value(block_array.shape, 1)
        value_type = context.get_value_type(vector)

        def zero_sums() -> list[Any]:
            zeros = ir.Constant(value_type, None)
            return [cgutils.alloca_once_value(builder, zeros) for _ in range(2 * TILE_ROWS)]

        def sum_columns(start: Any, stop: Any) -> list[Any]:
            sums = zero_sums()
            with cgutils.for_range(builder, stop, start) as column:
                position = builder.add(builder.mul(block, n_columns), column.index)
                low = builder.gep(block_array.data, [builder.mul(position, integer(2 * vector.lanes))])
                high = builder.gep(low, [integer(vector.lanes)])
                halves = [simd.emit_load(builder, address, value_type) for address in (low, high)]
                for row in range(TILE_ROWS):
                    offset = builder.mul(builder.add(first_row, integer(row)), row_length)
                    value = builder.load(builder.gep(row_array.data, [builder.add(offset, column.index)]))
                    value = simd.emit_splat(builder, value, vector.lanes)
                    for half, total in zip(halves, sums[2 * row : 2 * row + 2], strict=True):
                        factors = [builder.fsub(half, value)] * 2 if subtract else [half, value]
                        terms = [*factors, builder.load(total)]
                        builder.store(simd.emit_call(builder, "fmuladd", value_type, terms), total)
            return sums

        def sum_runs() -> list[Any]:
            sums = zero_sums()
            with cgutils.for_range_slice(builder, integer(0), n_columns, integer(run)) as (start, _):
                stop = builder.add(start, integer(run))
                stop = builder.select(builder.icmp_signed("<", stop, n_columns), stop, n_columns)
                for total, part in zip(sums, sum_columns(start, stop), strict=True):
                    builder.store(builder.fadd(builder.load(total), builder.load(part)), total)
            return sums

        values = [
            builder.load(total) for total in (sum_runs() if run else sum_columns(integer(0), n_columns))
        ]
        pairs = [context.make_tuple(builder, pair, values[2 * row : 2 * row + 2]) for row in range(TILE_ROWS)]
        return context.make_tuple(builder, tile, pairs)

    return tile(rows, types.intp, blocks, types.intp), emit


@intrinsic
def distance_tile(_: Any, rows: Any, first_row: Any, blocks: Any, block: Any) -> simd.Definition:
    """Squared distances from ``TILE_ROWS`` consecutive rows to one block's rows.

    Gives a ``(low, high)`` pair of vectors per row, for the two halves of the block. The rows must
    all exist and have the blocks' dtype. Columns past the blocks' own are ignored.
    """
    return _define_tile(rows, blocks, subtract=True)


@intrinsic
def dot_tile(_: Any, rows: Any, first_row: Any, blocks: Any, block: Any) -> simd.Definition:
    """``distance_tile`` for dot products, which take half the arithmetic."""
    return _define_tile(rows, blocks, subtract=False)


@intrinsic
def precise_distance_tile(_: Any, rows: Any, first_row: Any, blocks: Any, block: Any) -> simd.Definition:
    """``distance_tile``, summed in runs of ``RUN_COLUMNS``, since a long sum of like terms drifts."""
    return _define_tile(rows, blocks, subtract=True, run=RUN_COLUMNS)
