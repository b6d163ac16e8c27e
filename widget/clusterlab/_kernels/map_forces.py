"""One step of the neighbour map: linked rows pull each other, and a sample of all rows pushes.

Each lane of a vector moves one row. A step reads the old positions and writes new ones elsewhere, so spans
of rows are independent. Positions and velocities are float32, with all x on one line and all y on the next.
"""

import numpy as np

from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.simd import Vector, lane_count, lanes, load, multiply_add, splat, store

BAND = lane_count(np.float32)
"""How many consecutive rows move together. Their links are interleaved: every first, then every second."""


@helper
def _pull(
    x: Vector, y: Vector, old: np.ndarray, others: np.ndarray, weights: np.ndarray, ends: np.ndarray
) -> tuple[Vector, Vector]:
    """The sum of ``weight * offset / (1 + distance²)`` over a band's links."""
    # Copying the far ends side by side is faster than the processor's own gathers.
    for link in range(len(others)):
        other = others[link]
        ends[0, link], ends[1, link] = old[0, other], old[1, other]
    one, sum_x, sum_y = splat(old, 1), splat(old, 0), splat(old, 0)
    for link in range(0, len(others), lanes(old)):
        dx, dy = load(ends, link) - x, load(ends, ends.shape[1] + link) - y
        force = load(weights, link) / multiply_add(dx, dx, multiply_add(dy, dy, one))
        sum_x, sum_y = multiply_add(force, dx, sum_x), multiply_add(force, dy, sum_y)
    return sum_x, sum_y


@helper
def _push(
    x: Vector, y: Vector, old: np.ndarray, first: int, n_rows: int, shifts: np.ndarray, core: float
) -> tuple[Vector, Vector]:
    """The sum of ``offset / ((1 + distance²) (core + distance²))`` from the rows that lie ``shifts`` on."""
    one, cores, sum_x, sum_y = splat(old, 1), splat(old, core), splat(old, 0), splat(old, 0)
    for shift in shifts:
        other = first + shift if first + shift < n_rows else first + shift - n_rows
        dx, dy = x - load(old, other), y - load(old, old.shape[1] + other)
        square = multiply_add(dx, dx, dy * dy)
        force = one / ((one + square) * (cores + square))
        sum_x, sum_y = multiply_add(force, dx, sum_x), multiply_add(force, dy, sum_y)
    return sum_x, sum_y


@kernel
def move_bands(
    start: int,
    stop: int,
    old: np.ndarray,
    new: np.ndarray,
    velocities: np.ndarray,
    link_starts: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    mobilities: np.ndarray,
    shifts: np.ndarray,
    push: float,
    core: float,
    rate: float,
    momentum: float,
    n_rows: int,
    ends: np.ndarray,
) -> None:
    """Move some bands of rows. Past ``n_rows``, ``old`` repeats its first rows for the length of a band."""
    pushes, inertia = splat(old, push), splat(old, momentum)
    for band in range(start, stop):
        at_x = band * lanes(old)
        at_y = at_x + old.shape[1]
        x, y = load(old, at_x), load(old, at_y)
        low, high = link_starts[band], link_starts[band + 1]
        pull_x, pull_y = _pull(x, y, old, others[low:high], weights[low:high], ends)
        push_x, push_y = _push(x, y, old, at_x, n_rows, shifts, core)
        step = splat(old, rate) * load(mobilities, at_x)
        move_x = multiply_add(inertia, load(velocities, at_x), step * multiply_add(pushes, push_x, pull_x))
        move_y = multiply_add(inertia, load(velocities, at_y), step * multiply_add(pushes, push_y, pull_y))
        store(velocities, at_x, move_x)
        store(velocities, at_y, move_y)
        store(new, at_x, x + move_x)
        store(new, at_y, y + move_y)
