"""How a block of queries walks the sieve's boxes, nearest first, to the references within its limits."""

from typing import NamedTuple, Self

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper
from clusterlab._kernels.simd import Vector
from clusterlab._kernels.tile import TILE_ROWS, aligned_empty, distance_tile
from clusterlab._kernels.trees.clusters import SINGLE, Clusters
from clusterlab._kernels.trees.sieve import (
    ROOT,
    Frame,
    Sieve,
    build_sieve,
    rounding_error,
)

FINISHED = -1
# Under 16 siblings wait at each level of boxes, and no sieve that fits in memory has 16 levels.
_MOST_PENDING = 256
_UNTAGGED = -1


class References(NamedTuple):
    """Rows by slot."""

    rows: np.ndarray
    positions: np.ndarray
    """Where each row is in the user's matrix, which settles ties."""
    sieve: Sieve
    rounded: np.ndarray
    """The sieve's coordinates row by row, as the tile reads them."""

    @classmethod
    def of_rows(cls, rows: np.ndarray, positions: np.ndarray) -> Self:
        """From rows that are in spatial order."""
        clusters = Clusters.of_rows(SINGLE, rows, np.ones(len(rows)))
        sieve = build_sieve(clusters, np.arange(len(rows)), Frame.of_rows(rows))
        rounded = np.ascontiguousarray(sieve.blocks.transpose(0, 2, 1)).reshape(-1, rows.shape[1])
        return cls(rows, positions, sieve, rounded)

    def span(self, n_queries: int) -> int:
        """Whole blocks of queries that balance the threads, or fewer if checkpoints could lag."""
        width = self.sieve.blocks.shape[2]
        balanced = max(n_queries // 16, 512)
        return width * (1 + min(balanced, max(2**32 // self.rounded.size, 64)) // width)


class Walk(NamedTuple):
    """Scratch space. The last axis of all but ``nodes`` and ``keys`` has a lane for each query."""

    block: np.ndarray
    lengths: np.ndarray
    errors: np.ndarray
    limits: np.ndarray
    tags: np.ndarray
    distances: np.ndarray
    """The rough distances to one tile's references."""
    nodes: np.ndarray
    """The stack of boxes that are yet to be opened."""
    gaps: np.ndarray
    """The rough distances to those boxes."""
    keys: np.ndarray
    """The sums of the gaps, by which siblings are sorted."""

    @classmethod
    def through(cls, sieve: Sieve) -> Self:
        (_, n_columns, width), dtype = sieve.blocks.shape, sieve.blocks.dtype
        lengths, errors, limits, tags = aligned_empty((4, width), dtype)
        tags.fill(_UNTAGGED)
        return cls(
            aligned_empty((1, n_columns, width), dtype),
            lengths,
            errors,
            limits,
            tags,
            distances=aligned_empty((TILE_ROWS, width), dtype),
            nodes=np.empty(_MOST_PENDING, np.intp),
            gaps=aligned_empty((_MOST_PENDING, width), dtype),
            keys=np.empty(_MOST_PENDING, dtype),
        )


@helper
def load_query(walk: Walk, sieve: Sieve, lane: int, queries: np.ndarray, query: int) -> None:
    """Round a query as the sieve rounds a reference, and give it no limit."""
    origin, scale, _, largest = sieve.frame
    squared_length = 0.0
    for column in range(len(origin)):
        exact = (queries[query, column] - origin[column]) * scale
        value = walk.block[0, column, lane] = min(max(exact, -largest), largest)
        squared_length += value * value
    walk.lengths[lane], walk.errors[lane] = np.sqrt(squared_length), rounding_error(sieve, squared_length)
    walk.limits[lane] = np.inf


@helper
def arithmetic_margin(sieve: Sieve) -> float:
    """The factor by which the tile's arithmetic can be out, in the root of a rough distance."""
    return 1 + (len(sieve.frame.origin) + 16.0) * sieve.frame.epsilon


@helper
def limit_by_rough(walk: Walk, sieve: Sieve, half: int, rough: Vector) -> None:
    """Let through whatever may truly be as near as a reference at that rough distance.

    Rounding counts twice, as that reference may be further than it seems and another one nearer.
    """
    at = half * simd.lanes(walk.limits)
    errors, margin = simd.load(walk.errors, at), simd.splat(rough, arithmetic_margin(sieve))
    reach = ((simd.sqrt(rough) + errors) * margin + errors) * margin
    # A clipped coordinate can make a reference seem nearer by any amount.
    is_unclipped = reach + simd.load(walk.lengths, at) < simd.splat(rough, sieve.frame.largest / 2)
    simd.store(walk.limits, at, simd.where(is_unclipped, reach * reach, simd.splat(rough, np.inf)))


@helper
def start_walk(walk: Walk) -> int:
    """Put the root on the stack, and return the stack's height."""
    walk.nodes[0] = ROOT
    for lane in range(walk.gaps.shape[1]):
        walk.gaps[0, lane] = 0
    return 1


@helper
def next_leaf(walk: Walk, sieve: Sieve, n_pending: int) -> tuple[int, int]:
    """The first slot of the next block that is within a limit, or ``FINISHED``, and the stack's height."""
    lanes = simd.lanes(walk.gaps)
    while n_pending:
        n_pending -= 1
        low, high = _load_pair(walk.gaps, n_pending)
        if not within_limits(walk, low, high):  # They may have shrunk while the box waited.
            continue
        node = walk.nodes[n_pending]
        if node >= sieve.first_leaf:
            return (node - sieve.first_leaf) * 2 * lanes, n_pending
        n_pending = _open_box(walk, sieve, node, n_pending)
    return FINISHED, 0


@helper
def _open_box(walk: Walk, sieve: Sieve, node: int, n_pending: int) -> int:
    """Stack the children that some query needs, with the nearest on top."""
    lanes, bottom = simd.lanes(walk.gaps), n_pending
    for child in range(lanes):
        wanting = foreign_to(walk, sieve.box_tags, node * lanes + child)
        if not wanting:
            continue
        low, high = _gaps_to_child(walk, sieve, node, child)
        if not within_limits(walk, low, high) & wanting:
            continue
        key, place = simd.lane_sum(low + high), n_pending
        while place > bottom and walk.keys[place - 1] < key:
            walk.nodes[place], walk.keys[place] = walk.nodes[place - 1], walk.keys[place - 1]
            _store_pair(walk.gaps, place, _load_pair(walk.gaps, place - 1))
            place -= 1
        walk.nodes[place], walk.keys[place] = node * lanes + 1 + child, key
        _store_pair(walk.gaps, place, (low, high))
        n_pending += 1
    return n_pending


@helper
def _gaps_to_child(walk: Walk, sieve: Sieve, node: int, child: int) -> tuple[Vector, Vector]:
    lanes, n_columns = simd.lanes(walk.gaps), sieve.lows.shape[1]
    low_sum = high_sum = simd.splat(walk.gaps, 0)
    for column in range(n_columns):
        at = (node * n_columns + column) * lanes + child
        floor, ceiling = simd.broadcast(sieve.lows, at), simd.broadcast(sieve.highs, at)
        low, high = _load_pair(walk.block, column)
        low -= simd.minimum(simd.maximum(low, floor), ceiling)
        high -= simd.minimum(simd.maximum(high, floor), ceiling)
        low_sum, high_sum = simd.multiply_add(low, low, low_sum), simd.multiply_add(high, high, high_sum)
    return low_sum, high_sum


@helper
def measure_tile(walk: Walk, references: References, slot: int) -> bool:
    """Whether any of a tile's references, from a slot on, is within a limit. If so, keep the distances."""
    a, b, c, d = distance_tile(references.rounded, slot, walk.block, 0)
    low = simd.minimum(simd.minimum(a[0], b[0]), simd.minimum(c[0], d[0]))
    high = simd.minimum(simd.minimum(a[1], b[1]), simd.minimum(c[1], d[1]))
    if not within_limits(walk, low, high):
        return False
    _store_pair(walk.distances, 0, a)
    _store_pair(walk.distances, 1, b)
    _store_pair(walk.distances, 2, c)
    _store_pair(walk.distances, 3, d)
    return True


@helper
def reaching(walk: Walk, row: int) -> int:
    """A bit for each query that has one of the measured tile's references within its limit."""
    low, high = _load_pair(walk.distances, row)
    return within_limits(walk, low, high)


@helper
def within_limits(walk: Walk, low: Vector, high: Vector) -> int:
    low_limits, high_limits = _load_pair(walk.limits, 0)
    return simd.bits(low < low_limits) | simd.bits(high < high_limits) << simd.lanes(walk.limits)


@helper
def foreign_to(walk: Walk, tags: np.ndarray, at: int) -> int:
    """A bit for each query whose tag is not the one at an offset."""
    (low, high), tag = _load_pair(walk.tags, 0), simd.broadcast(tags, at)
    return simd.bits(low != tag) | simd.bits(high != tag) << simd.lanes(tags)


@helper
def _load_pair(array: np.ndarray, line: int) -> tuple[Vector, Vector]:
    lanes = simd.lanes(array)
    return simd.load(array, 2 * line * lanes), simd.load(array, (2 * line + 1) * lanes)


@helper
def _store_pair(array: np.ndarray, line: int, pair: tuple[Vector, Vector]) -> None:
    lanes = simd.lanes(array)
    simd.store(array, 2 * line * lanes, pair[0])
    simd.store(array, (2 * line + 1) * lanes, pair[1])
