"""Each row's cheapest exit: first among its listed neighbours, then, if it must be, in the sieve."""

import math

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.neighbors.walk import (
    FINISHED,
    References,
    Walk,
    arithmetic_margin,
    foreign_to,
    load_query,
    measure_tile,
    next_leaf,
    reaching,
    start_walk,
)
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.tile import TILE_ROWS, squared_distance
from clusterlab._kernels.trees.search import Neighbours
from clusterlab._kernels.trees.sieve import Sieve, tag_slots


@kernel
def renew_exits(
    start: int,
    stop: int,
    components: np.ndarray,
    cores: np.ndarray,
    listed: np.ndarray,
    lengths: np.ndarray,
    exits: Neighbours,
) -> None:
    """Replace exits that now lead home by the cheapest listed ones. An infinite cost means none is left."""
    for row in range(start, stop):
        home = components[row]
        if exits.costs[row] == np.inf or components[exits.nearest[row]] != home:
            continue
        nearest, cheapest = row, np.inf
        for rank in range(listed.shape[1]):
            other = np.uintp(listed[row, rank])
            cost = max(lengths[row, rank] ** 2, cores[row], cores[other])
            cost = cost if components[other] != home else np.inf
            nearest = listed[row, rank] if cost < cheapest else nearest
            cheapest = min(cost, cheapest)
        exits.nearest[row], exits.costs[row] = nearest, cheapest


@kernel
def price_components(components: np.ndarray, exits: Neighbours, cheapest: np.ndarray) -> None:
    """The cost of each component's cheapest known exit."""
    for component in range(len(components)):
        cheapest[component] = np.inf
    for row in range(len(components)):
        cost = exits.costs[row]
        if cost < np.inf:
            for component in components[row], components[exits.nearest[row]]:
                cheapest[component] = min(cheapest[component], cost)


def tag_components(sieve: Sieve, components: np.ndarray) -> None:
    """``tag_slots``, and also tag each larger box that lies within one component."""
    tag_slots(sieve, components)
    by_parent = sieve.box_tags
    stop = sieve.first_leaf
    while (start := (stop - 1) // by_parent.shape[1]) > 0:
        level = by_parent[start:stop]
        shared = level[:, 0] * (level == level[:, :1]).all(axis=1)
        by_parent.ravel()[start - 1 : start - 1 + len(level)] = shared
        stop = start


def search_exits(
    references: References, cores: np.ndarray, slots: np.ndarray, ceilings: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where some slots' cheapest exits lead, and their costs. With none under its ceiling, a slot gets
    itself and the ceiling. The sieve must be tagged."""
    nearest, costs = slots.copy(), ceilings.copy()

    def search_span(start: int, stop: int) -> None:
        span = slice(start, stop)
        _search(references, cores, slots[span], Walk.through(references.sieve), nearest[span], costs[span])

    map_spans(search_span, len(slots), span=references.span(len(slots)))
    return nearest, costs


@kernel
def _search(
    references: References,
    cores: np.ndarray,
    slots: np.ndarray,
    walk: Walk,
    nearest: np.ndarray,
    costs: np.ndarray,
) -> None:
    sieve, rows, width = references.sieve, references.rows, 2 * simd.lanes(walk.block)
    for first in range(0, len(slots), width):
        for lane in range(width):
            query = min(first + lane, len(slots) - 1)
            load_query(walk, sieve, lane, rows, slots[query])
            walk.tags[lane] = sieve.tags[slots[query]]
            _limit_by_cost(walk, sieve, lane, costs[query], query == first + lane)
        n_pending = start_walk(walk)
        while True:
            leaf, n_pending = next_leaf(walk, sieve, n_pending)
            if leaf == FINISHED:
                break
            for tile in range(leaf, leaf + width, TILE_ROWS):
                if not measure_tile(walk, references, tile):
                    continue
                for other in range(tile, tile + TILE_ROWS):
                    passing = reaching(walk, other - tile) & foreign_to(walk, sieve.tags, other)
                    while passing:
                        lane = simd.lowest_bit(passing)
                        passing &= passing - 1
                        query, slot = first + lane, slots[first + lane]
                        if cores[other] >= costs[query]:
                            continue
                        cost = max(squared_distance(rows, slot, rows, other), cores[slot], cores[other])
                        if cost < costs[query]:
                            nearest[query], costs[query] = other, cost
                            _limit_by_cost(walk, sieve, lane, cost, cost > cores[slot])


@helper
def _limit_by_cost(walk: Walk, sieve: Sieve, lane: int, cost: float, is_searching: bool) -> None:
    reach = (math.sqrt(cost) * sieve.frame.scale + walk.errors[lane]) * arithmetic_margin(sieve)
    walk.limits[lane] = reach * reach if is_searching else -np.inf
