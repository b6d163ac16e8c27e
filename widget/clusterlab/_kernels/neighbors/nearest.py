"""Each query's k nearest references.

During the walk only the smallest rough distances are kept, which takes no branch per query. The
references that came within a limit are noted, and the few still within the final one are priced exactly.
"""

import math
from typing import NamedTuple

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.neighbors.walk import (
    FINISHED,
    References,
    Walk,
    limit_by_rough,
    load_query,
    measure_tile,
    next_leaf,
    start_walk,
)
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.simd import Vector
from clusterlab._kernels.tile import TILE_ROWS, aligned_empty, squared_distance

_MOST_NOTES = 2**14


class _Shortlist(NamedTuple):
    """Scratch space for one block of queries."""

    smallest: np.ndarray
    """The smallest rough distances so far, as halves x ranks x lanes."""
    notes: np.ndarray
    """Twice a reference's slot, plus the half of the block that it came near."""
    noted_distances: np.ndarray
    counts: np.ndarray
    """How many neighbours each query has been given."""


class _Found(NamedTuple):
    slots: np.ndarray
    distances: np.ndarray


def nearest_slots(
    references: References, queries: np.ndarray, k: int, skip_own: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Slots and distances, for queries in spatial order. With ``skip_own`` they are the references."""
    found = _Found(np.empty((len(queries), k), np.intp), np.empty((len(queries), k)))
    dtype = references.rounded.dtype
    lanes = simd.lane_count(dtype)

    def search_span(start: int, stop: int) -> None:
        shortlist = _Shortlist(
            smallest=aligned_empty((2, k + skip_own, lanes), dtype),
            notes=np.empty(_MOST_NOTES, np.intp),
            noted_distances=aligned_empty((_MOST_NOTES, lanes), dtype),
            counts=np.empty(2 * lanes, np.intp),
        )
        _search(start, stop, references, queries, skip_own, Walk.through(references.sieve), shortlist, found)

    if k:
        map_spans(search_span, len(queries), span=references.span(len(queries)), report=True)
    return found


@kernel
def _search(
    start: int,
    stop: int,
    references: References,
    queries: np.ndarray,
    skip_own: bool,
    walk: Walk,
    shortlist: _Shortlist,
    found: _Found,
) -> None:
    sieve, lanes = references.sieve, simd.lanes(walk.block)
    for first in range(start, stop, 2 * lanes):
        for lane in range(2 * lanes):  # Spare lanes repeat the last query.
            load_query(walk, sieve, lane, queries, min(first + lane, stop - 1))
            shortlist.counts[lane] = 0
        for at in range(0, shortlist.smallest.size, lanes):
            simd.store(shortlist.smallest, at, simd.splat(walk.block, np.inf))
        n_pending, n_notes, leaf = start_walk(walk), 0, 0
        while leaf != FINISHED:
            leaf, n_pending = next_leaf(walk, sieve, n_pending)
            if leaf != FINISHED:
                n_notes = _note_leaf(walk, references, leaf, shortlist, n_notes)
            if leaf == FINISHED or n_notes > _MOST_NOTES - 4 * lanes:
                _price_notes(first, stop, references, queries, skip_own, walk, shortlist, n_notes, found)
                n_notes = 0


@helper
def _note_leaf(walk: Walk, references: References, leaf: int, shortlist: _Shortlist, n_notes: int) -> int:
    lanes = simd.lanes(walk.block)
    for slot in range(leaf, leaf + 2 * lanes, TILE_ROWS):
        if not measure_tile(walk, references, slot):
            continue
        for half in range(2):
            limits, earlier = simd.load(walk.limits, half * lanes), n_notes
            for row in range(TILE_ROWS):  # Writing every time costs less than a branch.
                rough = simd.load(walk.distances, (2 * row + half) * lanes)
                shortlist.notes[np.uintp(n_notes)] = 2 * (slot + row) + half
                simd.store(shortlist.noted_distances, n_notes * lanes, rough)
                n_notes += simd.bits(rough < limits) != 0
            if n_notes > earlier:
                limit_by_rough(walk, references.sieve, half, _rank_tile(walk, half, shortlist.smallest))
    return n_notes


@helper
def _rank_tile(walk: Walk, half: int, smallest: np.ndarray) -> Vector:
    """Sort a tile's distances into the smallest, in every lane at once. Returns the last that is kept."""
    lanes, n_ranks = simd.lanes(smallest), smallest.shape[1]
    a, b = simd.load(walk.distances, half * lanes), simd.load(walk.distances, (2 + half) * lanes)
    c, d = simd.load(walk.distances, (4 + half) * lanes), simd.load(walk.distances, (6 + half) * lanes)
    kept = a
    for at in range(half * n_ranks * lanes, (half + 1) * n_ranks * lanes, lanes):
        kept, a = _in_order(simd.load(smallest, at), a)
        kept, b = _in_order(kept, b)
        kept, c = _in_order(kept, c)
        kept, d = _in_order(kept, d)
        simd.store(smallest, at, kept)
    return kept


@helper
def _in_order(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    return simd.minimum(a, b), simd.maximum(a, b)


@helper
def _price_notes(
    first: int,
    stop: int,
    references: References,
    queries: np.ndarray,
    skip_own: bool,
    walk: Walk,
    shortlist: _Shortlist,
    n_notes: int,
    found: _Found,
) -> None:
    lanes = simd.lanes(walk.block)
    for note in range(n_notes):
        slot, half = shortlist.notes[note] >> 1, shortlist.notes[note] & 1
        rough = simd.load(shortlist.noted_distances, note * lanes)
        passing = simd.bits(rough < simd.load(walk.limits, half * lanes)) << (half * lanes)
        while passing:
            lane = simd.lowest_bit(passing)
            passing &= passing - 1
            query = first + lane
            if query < stop and not (skip_own and query == slot):
                distance = math.sqrt(
                    squared_distance(queries, np.uintp(query), references.rows, np.uintp(slot))
                )
                count = shortlist.counts[lane]
                shortlist.counts[lane] = _insert(found, query, count, slot, distance, references.positions)


@helper
def _insert(found: _Found, query: int, count: int, slot: int, distance: float, positions: np.ndarray) -> int:
    """Put a reference in its place among a query's ``count`` neighbours, and return their new number."""
    slots, distances = found.slots[query], found.distances[query]
    place = count
    while place:
        above = np.uintp(place - 1)  # Unsigned, so that Numba adds no test for negative positions.
        if distances[above] < distance:
            break
        if distances[above] == distance and positions[slots[above]] < positions[slot]:
            break
        if place < len(slots):
            slots[np.uintp(place)], distances[np.uintp(place)] = slots[above], distances[above]
        place -= 1
    if place < len(slots):
        slots[np.uintp(place)], distances[np.uintp(place)] = slot, distance
    return min(count + 1, len(slots))
