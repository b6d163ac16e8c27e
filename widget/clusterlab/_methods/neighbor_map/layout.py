"""Points that settle under the pull of their links and the push of all other points."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._kernels.map_forces import BAND, move_bands
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import checkpoint

_STEPS, _FRAMES = 300, 30
_PUSHERS = 64  # Each step draws this many other points to stand for all.
_PUSH = 50.0  # A harder push keeps more of the very nearest neighbours, but narrows the gaps between groups.
_CORE = 0.2  # Within this squared distance the push stops growing, so that no chance meeting throws a point.
_MOMENTUM = 0.8
# The push starts weak and grows over the first steps, so that groups which the start mixes can pass through
# each other. After that the steps shrink to nothing, and the noise of the draws with them.
_FIRST_PUSH, _EARLY = 0.05, 0.3
_FIRST_RADIUS = 2.0  # The forces change at a distance of about 1.
_SPAN = 4096 // BAND


class _Bands(NamedTuple):
    """The links as the kernel reads them. A band's shorter lists are filled up with weightless links."""

    starts: np.ndarray
    others: np.ndarray
    weights: np.ndarray
    mobilities: np.ndarray
    """One over each row's total weight, which lets hubs and loners take the same stable step."""


def settle(
    links: sparse.csr_array,
    start: np.ndarray,
    random: np.random.Generator,
    on_frame: Callable[[np.ndarray], None] | None,
) -> np.ndarray:
    """Where two or more nodes come to rest, from a standardised start. ``on_frame`` sees them on the way."""
    n_nodes = len(start)
    # Nodes with as many links share a band. Beyond that the order is random, and so are the pushers.
    order = np.lexsort((random.random(n_nodes), np.diff(links.indptr)))
    slots = np.empty(n_nodes, np.intp)
    slots[order] = np.arange(n_nodes)
    bands = _interleave(links, slots)
    n_bands, most_links = len(bands.starts) - 1, np.diff(bands.starts).max()

    repeated = np.arange((n_bands + 1) * BAND) % n_nodes
    old = np.ascontiguousarray(_first_positions(start, random)[order[repeated]].T, np.float32)
    new, velocities = np.empty_like(old), np.zeros_like(old)
    scratch = np.empty((-(-n_bands // _SPAN), 2, most_links), np.float32)

    def move(first: int, stop: int, shifts: np.ndarray, push: float, rate: float) -> None:
        ends = scratch[first // _SPAN]
        move_bands(
            first, stop, old, new, velocities, *bands, shifts, push, _CORE, rate, _MOMENTUM, n_nodes, ends
        )

    for step, shifts in enumerate(_draw_shifts(n_nodes, random)):
        done = step / _STEPS
        checkpoint(done)
        if on_frame and step % (_STEPS // _FRAMES) == 0:
            on_frame(old.take(slots, axis=1).T)
        push = _PUSH * _FIRST_PUSH ** max(0, 1 - done / _EARLY) / len(shifts)
        rate = min(1.0, (1 - done) / (1 - _EARLY))
        map_spans(move, n_bands, shifts, push, rate, span=_SPAN)
        old, new = new, old
        old[:, n_nodes:] = old[:, repeated[n_nodes:]]
    return old.take(slots, axis=1).T


def _interleave(links: sparse.csr_array, slots: np.ndarray) -> _Bands:
    counts = np.diff(links.indptr)
    slot_counts = np.zeros(-(-len(slots) // BAND) * BAND, np.intp)
    slot_counts[slots] = counts
    starts = np.concatenate([[0], np.cumsum(slot_counts.reshape(-1, BAND).max(axis=1))]) * BAND
    first_cells = starts[slots // BAND] + slots % BAND
    cells = np.repeat(first_cells - BAND * links.indptr[:-1].astype(np.intp), counts)
    cells += np.arange(0, BAND * links.nnz, BAND)
    others, weights = np.zeros(starts[-1], np.uint32), np.zeros(starts[-1], np.float32)
    others[cells], weights[cells] = slots[links.indices], links.data
    mobilities = np.zeros(len(slot_counts), np.float32)
    mobilities[slots] = 1 / links.sum(axis=1)
    return _Bands(starts, others, weights, mobilities)


def _draw_shifts(n_nodes: int, random: np.random.Generator) -> np.ndarray:
    """For each step, how many slots on each node's pushers lie: one from each equal part of the others."""
    count = min(_PUSHERS, n_nodes - 1)
    bounds = 1 + np.arange(count + 1) * (n_nodes - 1) // count
    return random.integers(bounds[:-1], bounds[1:], size=(_STEPS, count))


def _first_positions(start: np.ndarray, random: np.random.Generator) -> np.ndarray:
    # Points that start on one spot or one line would feel no force that parts them.
    return _FIRST_RADIUS * start + random.normal(scale=1e-3, size=start.shape)
