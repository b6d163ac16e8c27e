"""Each cluster's exact nearest neighbour: the one search that all linkages share."""

from typing import NamedTuple, Self

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.simd import Vector
from clusterlab._kernels.tile import TILE_ROWS, distance_tile
from clusterlab._kernels.trees.clusters import Clusters, merge_cost
from clusterlab._kernels.trees.sieve import ROOT, Sieve, locate, parent, rounding_error, threshold

# The columns of Probes.state.
_SLOPE, _INTERCEPT, _ERROR, _TAG = range(4)
# Under 16 siblings wait at each level of boxes, and no sieve that fits in memory has 16 levels.
_MOST_PENDING = 256


class Neighbours(NamedTuple):
    """What each cluster's last search found."""

    nearest: np.ndarray
    costs: np.ndarray
    seen_sizes: np.ndarray
    """The neighbour's size at the time, which shows whether it is stale."""

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls(np.arange(count), np.zeros(count), np.full(count, np.nan))


class Probes(NamedTuple):
    """Scratch space for the probes that search together, with a row for each."""

    slots: np.ndarray
    centroids: np.ndarray
    state: np.ndarray
    distances: np.ndarray
    pending: np.ndarray
    """The stack of boxes that the probes have yet to open."""

    @classmethod
    def for_sieve(cls, sieve: Sieve) -> Self:
        _, n_columns, width = sieve.blocks.shape
        return cls(
            slots=np.empty(TILE_ROWS, np.intp),
            centroids=np.zeros((TILE_ROWS, n_columns), sieve.blocks.dtype),
            state=np.empty((TILE_ROWS, 4), sieve.blocks.dtype),
            distances=np.empty((TILE_ROWS, width), sieve.blocks.dtype),
            pending=np.empty(_MOST_PENDING, np.intp),
        )


def find_neighbours(slots: np.ndarray, sieve: Sieve, clusters: Clusters, neighbours: Neighbours) -> int:
    """Search for the clusters in some slots, and return the work done."""

    def search_span(start: int, stop: int) -> int:
        return _search_slots(slots[start:stop], Probes.for_sieve(sieve), sieve, clusters, neighbours)

    # An eighth of the slots balances the threads, unless no box rules anything out and checkpoints lag.
    worth_a_thread = max(2**11 // sieve.blocks.shape[1], 64)
    span = min(max(len(slots) // 8, worth_a_thread), max(2**28 // sieve.blocks.size, 64))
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
    lanes, pending = simd.lanes(sieve.blocks), probes.pending
    # What is near rules out the most, so the search climbs from the home block and turns off into siblings.
    climbed = pending[0] = sieve.first_leaf + locate(sieve, probes.slots[n_probes // 2])[0]
    n_pending, work = 1, 0
    while n_pending or climbed != ROOT:
        if n_pending:
            n_pending -= 1
            node, searched = pending[n_pending], 0
        else:
            node, lane = parent(sieve, climbed)
            climbed, searched = node, 1 << lane
        work += n_probes * sieve.blocks.shape[1]
        block = node - sieve.first_leaf
        if block < 0:
            children = 0
            for probe in range(n_probes):
                children |= _passing_children(probe, probes, sieve, node) & ~searched
            while children:
                pending[n_pending] = node * lanes + 1 + simd.lowest_bit(children)
                n_pending += 1
                children &= children - 1
        elif _measure_block(n_probes, probes, sieve, block):
            for probe in range(n_probes):
                work += _price_block(probe, probes, sieve, clusters, neighbours, block)
    return work


@helper
def _launch(probe: int, probes: Probes, sieve: Sieve, clusters: Clusters, neighbours: Neighbours) -> None:
    slot = probes.slots[probe]
    block, position = locate(sieve, slot)
    squared_norm = 0.0
    for column in range(sieve.blocks.shape[1]):
        value = probes.centroids[probe, column] = sieve.blocks[block, column, position]
        squared_norm += value * value
    state = probes.state
    is_padding = probe > 0 and slot == probes.slots[probe - 1]
    state[probe, _SLOPE], state[probe, _INTERCEPT] = 0, -np.inf if is_padding else np.inf
    state[probe, _ERROR], state[probe, _TAG] = rounding_error(sieve, squared_norm), sieve.tags[slot]
    neighbours.costs[sieve.names[slot]] = np.inf


@helper
def _state(probes: Probes, probe: int, column: int) -> Vector:
    return simd.broadcast(probes.state, 4 * probe + column)


@helper
def _within(probe: int, probes: Probes, distances: Vector, terms: Vector) -> Vector:
    slope, intercept = _state(probes, probe, _SLOPE), _state(probes, probe, _INTERCEPT)
    return distances < simd.multiply_add(slope, terms, intercept)


@helper
def _passing_children(probe: int, probes: Probes, sieve: Sieve, node: int) -> int:
    lanes, n_columns = simd.lanes(sieve.lows), sieve.lows.shape[1]
    distances = simd.splat(sieve.lows, 0)
    for column in range(n_columns):
        value = simd.broadcast(probes.centroids, probe * n_columns + column)
        offset = (node * n_columns + column) * lanes
        above_low = simd.maximum(value, simd.load(sieve.lows, offset))
        gap = value - simd.minimum(above_low, simd.load(sieve.highs, offset))
        distances = simd.multiply_add(gap, gap, distances)
    near = _within(probe, probes, distances, simd.load(sieve.box_terms, node * lanes))
    return simd.bits(near & (simd.load(sieve.box_tags, node * lanes) != _state(probes, probe, _TAG)))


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
def _passing_distances(probe: int, probes: Probes, sieve: Sieve, block: int, half: int) -> Vector:
    """The distances to half a block's slots, or infinity where they do not pass."""
    lanes = simd.lanes(sieve.blocks)
    first = (2 * block + half) * lanes
    distances = simd.load(probes.distances, (2 * probe + half) * lanes)
    near = _within(probe, probes, distances, simd.load(sieve.terms, first))
    foreign = simd.load(sieve.tags, first) != _state(probes, probe, _TAG)
    return simd.where(near & foreign, distances, simd.splat(distances, np.inf))


@helper
def _nearest_passing(probe: int, probes: Probes, sieve: Sieve, block: int) -> int:
    """The position in a block of the nearest slot that passes, or -1."""
    low, high = (
        _passing_distances(probe, probes, sieve, block, 0),
        _passing_distances(probe, probes, sieve, block, 1),
    )
    lower = simd.minimum(low, high)
    if not simd.bits(lower < simd.splat(lower, np.inf)):
        return -1
    lowest = simd.splat(lower, simd.lane_min(lower))
    return simd.lowest_bit(simd.bits(low == lowest) | simd.bits(high == lowest) << simd.lanes(sieve.blocks))


@helper
def _price_block(
    probe: int, probes: Probes, sieve: Sieve, clusters: Clusters, neighbours: Neighbours, block: int
) -> int:
    """Price in float64 the slots that pass, nearest first, since each better neighbour rules out more."""
    slot, state, work = probes.slots[probe], probes.state, 0
    while True:
        position = _nearest_passing(probe, probes, sieve, block)
        if position < 0:
            return work
        probes.distances[probe, position] = np.inf
        name = sieve.names[slot]
        other = sieve.names[2 * block * simd.lanes(sieve.blocks) + position]
        best = neighbours.costs[name]
        cost, pricing = merge_cost(clusters, name, other, best)
        work += pricing
        # Both sides rank a tied pair alike, and on a grid this rank pairs off nearly everyone.
        if cost < best or (cost == best and name ^ other < name ^ neighbours.nearest[name]):
            neighbours.nearest[name], neighbours.costs[name] = other, cost
            neighbours.seen_sizes[name] = clusters.sizes[other]
            state[probe, _SLOPE], state[probe, _INTERCEPT] = threshold(
                sieve, clusters.method, slot, cost, state[probe, _ERROR]
            )
