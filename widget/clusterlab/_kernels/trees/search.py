"""Each cluster's exact nearest neighbour: the one search that all five linkages share."""

from typing import NamedTuple, Self

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.simd import Vector
from clusterlab._kernels.tile import TILE_ROWS, block_width, distance_tile
from clusterlab._kernels.trees.clusters import Clusters, merge_cost
from clusterlab._kernels.trees.sieve import Sieve, locate, rounding_slack, threshold

# The columns of Probes.state.
_SLOPE, _INTERCEPT, _SLACK, _TAG = range(4)


class Neighbours(NamedTuple):
    """What each cluster's last search found."""

    nearest: np.ndarray
    costs: np.ndarray
    seen_sizes: np.ndarray
    """The neighbour's size at the time. The entry is *stale* once that has changed."""

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls(np.arange(count), np.zeros(count), np.full(count, np.nan))


class Probes(NamedTuple):
    """Scratch space for the queries that search together, with a row for each."""

    slots: np.ndarray
    centroids: np.ndarray
    state: np.ndarray
    distances: np.ndarray

    @classmethod
    def for_sieve(cls, sieve: Sieve) -> Self:
        lengths = sieve.blocks.shape[1], 4, block_width(np.float32)
        return cls(np.empty(TILE_ROWS, np.intp), *(np.zeros((TILE_ROWS, n), np.float32) for n in lengths))


def find_neighbours(slots: np.ndarray, sieve: Sieve, clusters: Clusters, neighbours: Neighbours) -> int:
    """Search for the clusters in some slots, and return the work done."""

    def search_span(start: int, stop: int) -> int:
        return _search_slots(slots[start:stop], Probes.for_sieve(sieve), sieve, clusters, neighbours)

    span = TILE_ROWS * min(max(2**24 // sieve.blocks.size, 8), 256)
    return sum(map_spans(search_span, len(slots), span=span))


@kernel
def _search_slots(
    slots: np.ndarray, probes: Probes, sieve: Sieve, clusters: Clusters, neighbours: Neighbours
) -> int:
    work = 0
    for first in range(0, len(slots), TILE_ROWS):
        for probe in range(TILE_ROWS):
            probes.slots[probe] = slots[min(first + probe, len(slots) - 1)]
        work += search(TILE_ROWS, probes, sieve, clusters, neighbours)
    return work


@helper
def search(n_probes: int, probes: Probes, sieve: Sieve, clusters: Clusters, neighbours: Neighbours) -> int:
    """Search for the first ``n_probes`` slots. A constant count lets the compiler trim the tile to it."""
    for probe in range(n_probes):
        _launch(probe, probes, sieve, clusters, neighbours)
    lanes, (n_groups, n_columns, _) = simd.lanes(sieve.blocks), sieve.lows.shape
    home = locate(sieve, probes.slots[n_probes // 2])[0]
    # Near blocks come first, since what they hold rules out the others: the home block, then the
    # groups in an order that climbs the k-d tree.
    group, home_lane = divmod(home, lanes)
    boxes, step, work = 1 << home_lane, 0, 0
    while True:
        while boxes:
            block = group * lanes + simd.lowest_bit(boxes)
            boxes &= boxes - 1
            work += n_probes * n_columns
            if _measure_block(n_probes, probes, sieve, block):
                for probe in range(n_probes):
                    work += _price_block(probe, probes, sieve, clusters, neighbours, block)
        group = (home // lanes) ^ step
        if step >= 2 * n_groups:
            return work
        if group < n_groups:
            for probe in range(n_probes):
                boxes |= _passing_boxes(probe, probes, sieve, group)
            if step == 0:
                boxes &= ~(1 << home_lane)
        step += 1


@helper
def _launch(probe: int, probes: Probes, sieve: Sieve, clusters: Clusters, neighbours: Neighbours) -> None:
    slot = probes.slots[probe]
    block, position = locate(sieve, slot)
    squared_norm = 0.0
    for column in range(sieve.blocks.shape[1]):
        value = probes.centroids[probe, column] = sieve.blocks[block, column, position]
        squared_norm += value * value
    state = probes.state
    state[probe, _SLOPE], state[probe, _INTERCEPT] = 0, np.inf
    state[probe, _SLACK], state[probe, _TAG] = rounding_slack(squared_norm), sieve.tags[slot]
    neighbours.costs[sieve.names[slot]] = np.inf


@helper
def _state(probes: Probes, probe: int, column: int) -> Vector:
    return simd.broadcast(probes.state, 4 * probe + column)


@helper
def _within(probe: int, probes: Probes, distances: Vector, terms: Vector) -> Vector:
    slope, intercept = _state(probes, probe, _SLOPE), _state(probes, probe, _INTERCEPT)
    return distances < simd.multiply_add(slope, terms, intercept)


@helper
def _passing_boxes(probe: int, probes: Probes, sieve: Sieve, group: int) -> int:
    lanes, n_columns = simd.lanes(sieve.lows), sieve.lows.shape[1]
    distances = zero = simd.splat(sieve.lows, 0)
    for column in range(n_columns):
        value = simd.broadcast(probes.centroids, probe * n_columns + column)
        offset = (group * n_columns + column) * lanes
        gap = simd.maximum(simd.load(sieve.lows, offset) - value, value - simd.load(sieve.highs, offset))
        gap = simd.maximum(gap, zero)
        distances = simd.multiply_add(gap, gap, distances)
    near = _within(probe, probes, distances, simd.load(sieve.box_terms, group * lanes))
    return simd.bits(near & (simd.load(sieve.box_tags, group * lanes) != _state(probes, probe, _TAG)))


@helper
def _measure_block(n_probes: int, probes: Probes, sieve: Sieve, block: int) -> bool:
    """Whether any slot of a block passes the sieve. If so, ``probes`` holds the block's distances."""
    lanes = simd.lanes(sieve.blocks)
    tile = distance_tile(probes.centroids, 0, sieve.blocks, block)
    low_terms = simd.load(sieve.terms, 2 * block * lanes)
    high_terms = simd.load(sieve.terms, (2 * block + 1) * lanes)
    passing = 0
    for probe in range(n_probes):
        low, high = tile[probe]
        passing |= simd.bits(
            _within(probe, probes, low, low_terms) | _within(probe, probes, high, high_terms)
        )
    if passing:
        for probe in range(n_probes):
            simd.store(probes.distances, 2 * probe * lanes, tile[probe][0])
            simd.store(probes.distances, (2 * probe + 1) * lanes, tile[probe][1])
    return passing != 0


@helper
def _passing_slots(probe: int, probes: Probes, sieve: Sieve, block: int) -> int:
    lanes, passing = simd.lanes(sieve.blocks), 0
    for half in range(2):
        first = (2 * block + half) * lanes
        distances = simd.load(probes.distances, (2 * probe + half) * lanes)
        near = _within(probe, probes, distances, simd.load(sieve.terms, first))
        foreign = simd.load(sieve.tags, first) != _state(probes, probe, _TAG)
        passing |= simd.bits(near & foreign) << (half * lanes)
    return passing


@helper
def _price_block(
    probe: int, probes: Probes, sieve: Sieve, clusters: Clusters, neighbours: Neighbours, block: int
) -> int:
    """Price in float64 the slots that pass, and tighten the sieve with each better neighbour."""
    slot, state, work = probes.slots[probe], probes.state, 0
    passing = _passing_slots(probe, probes, sieve, block)
    while passing:
        name = sieve.names[slot]
        other = sieve.names[2 * block * simd.lanes(sieve.blocks) + simd.lowest_bit(passing)]
        passing &= passing - 1
        best = neighbours.costs[name]
        cost, pricing = merge_cost(clusters, name, other, best)
        work += pricing
        # Both sides rank a tied pair alike, and on a grid this rank pairs off nearly everyone.
        if cost < best or (cost == best and name ^ other < name ^ neighbours.nearest[name]):
            neighbours.nearest[name], neighbours.costs[name] = other, cost
            neighbours.seen_sizes[name] = clusters.sizes[other]
            state[probe, _SLOPE], state[probe, _INTERCEPT] = threshold(
                sieve, clusters.method, slot, cost, state[probe, _SLACK]
            )
            passing &= _passing_slots(probe, probes, sieve, block)
    return work
