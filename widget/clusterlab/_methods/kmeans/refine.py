"""Leaving local optima by breathing (Fritzke): add centres where the cost is high, drop the idlest."""

from collections.abc import Callable, Iterator
from itertools import cycle, islice

import numpy as np

from clusterlab._kernels.lloyd import COST, SIZE
from clusterlab._methods.kmeans.descent import descend
from clusterlab._methods.kmeans.in_memory import RowPartition, Rows
from clusterlab._methods.kmeans.picks import draw_rows
from clusterlab._methods.kmeans.under_loss import LossRows

_DEPTHS = (5, 4, 3, 2, 1)  # How many centres a breath adds. Each failure moves on to the next depth.
_LEAST_GAIN, _LEAST_SMALL_GAIN = 1e-4, 1e-7  # The share of the cost that a move must save.
_SETTLING_ITERATIONS = 10  # Enough to show which centres are idle.
_PROVING_ITERATIONS = 30  # A move that has not paid off by then is dropped.

# Small tables have many optima a few rows apart, and are cheap to search, so they get more breaths.
_MOST_GUESSES, _GUESSED_CELLS = 35, 6000

Sprout = Callable[[RowPartition, int, np.random.Generator], np.ndarray]


def escapes(
    rows: Rows, rng: np.random.Generator, *, centers: np.ndarray, max_iter: int, tol: float
) -> Iterator[np.ndarray]:
    """Yield centres from which Lloyd's algorithm reaches ever lower costs than from the given ones."""
    best = rows.partition(centers)
    descend(best, max_iter, tol)
    least_gain = _LEAST_SMALL_GAIN if _count_guesses(rows) else _LEAST_GAIN
    for sprout, depth in _breaths(rows):
        while best.cost > 0:
            grown = rows.partition(np.vstack([best.centers, sprout(best, depth, rng)]))
            descend(grown, min(max_iter, _SETTLING_ITERATIONS), tol)
            start = _shrink(grown, len(centers))
            trial, bar = rows.partition(start), best.cost * (1 - least_gain)
            outcome = descend(trial, min(max_iter, _PROVING_ITERATIONS), tol)
            if trial.cost >= bar:
                break
            if not outcome.converged and outcome.n_iter < max_iter:
                descend(trial, max_iter - outcome.n_iter, tol)
            best = trial
            yield start


def _count_guesses(rows: Rows) -> int:
    return min(_MOST_GUESSES, _GUESSED_CELLS // (rows.shape[0] * rows.shape[1]))


def _breaths(rows: Rows) -> Iterator[tuple[Sprout, int]]:
    for depth in _DEPTHS:
        yield _split_costliest, depth
    n_guesses = _count_guesses(rows)
    if isinstance(rows, LossRows):  # A split cannot reach rows beyond a cap, and these descents cost more.
        n_guesses = len(_DEPTHS)
    for depth in islice(cycle(_DEPTHS), n_guesses):
        yield _guess, depth


def _split_costliest(partition: RowPartition, depth: int, rng: np.random.Generator) -> np.ndarray:
    """For each of the costliest clusters, a point near its centre, from which the two will split it."""
    costs = partition.tally[:, COST]
    costliest = np.argsort(-costs, kind="stable")[:depth]
    costliest = costliest[(costs[costliest] > 0) & (partition.tally[costliest, SIZE] > 0)]
    members = [draw_rows(partition.rows.weigh(partition.labels == c), 1, rng)[0] for c in costliest]
    centers = partition.centers[costliest]
    return centers + 0.01 * (partition.rows.take(np.array(members, np.intp)) - centers)


def _guess(partition: RowPartition, depth: int, rng: np.random.Generator) -> np.ndarray:
    """Rows drawn in proportion to their cost."""
    rows = partition.rows
    return rows.take(draw_rows(rows.weigh(rows.gaps(partition.centers)), depth, rng))


def _shrink(partition: RowPartition, n_clusters: int) -> np.ndarray:
    """Drop the idlest centres. New ones take their numbers, so all other clusters keep theirs."""
    dropped = _idlest(partition, len(partition.centers) - n_clusters)
    order = np.arange(n_clusters)
    order[dropped[:n_clusters]] = n_clusters + np.flatnonzero(~dropped[n_clusters:])
    return partition.centers[order]


def _idlest(partition: RowPartition, count: int) -> np.ndarray:
    """Mark the centres whose loss would raise the cost least.

    Two close centres both look idle, though one is needed, so a dropped centre protects its neighbour.
    """
    centers = partition.centers
    best, second = partition.rows.two_nearest(centers)
    utility = np.bincount(partition.labels, partition.rows.weigh(second - best), len(centers))
    dropped = np.zeros(len(centers), bool)
    for _ in range(count):
        idlest = np.flatnonzero(~dropped)[utility[~dropped].argmin()]
        dropped[idlest] = True
        offsets = centers - centers[idlest]
        utility[np.where(dropped, np.inf, np.einsum("ij,ij->i", offsets, offsets)).argmin()] = np.inf
    return dropped
