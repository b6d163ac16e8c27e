"""Leaving local optima by breathing (Fritzke): add centres where the cost is high, drop the idlest."""

from collections.abc import Iterator

import numpy as np

from clusterlab._kernels.lloyd import COST
from clusterlab._methods.kmeans.in_memory import RowPartition, Rows
from clusterlab._methods.kmeans.picks import draw_rows
from clusterlab._methods.kmeans.run import descend

DEPTHS = (5, 4, 3, 2, 1)
"""How many centres a breath adds. Each breath that fails moves on to the next depth."""

LEAST_GAIN = 1e-4
"""The share of the cost that a move must save."""

IN_ITER, OUT_ITER = 300, 300


def escapes(
    rows: Rows, centers: np.ndarray, max_iter: int, tol: float, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Yield centres from which Lloyd's algorithm reaches ever lower costs than from the given ones."""
    best = rows.partition(centers)
    descend(best, max_iter, tol)
    for depth in DEPTHS:
        while best.cost > 0:
            start = _breathe(best, depth, max_iter, tol, rng)
            trial = rows.partition(start)
            descend(trial, min(max_iter, OUT_ITER), tol)
            if trial.cost >= best.cost * (1 - LEAST_GAIN):
                break
            best = trial
            yield start


def _breathe(
    partition: RowPartition, depth: int, max_iter: int, tol: float, rng: np.random.Generator
) -> np.ndarray:
    rows, n_clusters = partition.rows, len(partition.centers)
    grown = rows.partition(np.vstack([partition.centers, _offshoots(partition, depth, rng)]))
    descend(grown, min(max_iter, IN_ITER), tol)
    dropped = _idlest(grown, len(grown.centers) - n_clusters)
    # New centres take the numbers of dropped ones, so that all other clusters keep theirs.
    order = np.arange(n_clusters)
    order[dropped[:n_clusters]] = n_clusters + np.flatnonzero(~dropped[n_clusters:])
    return grown.centers[order]


def _offshoots(partition: RowPartition, depth: int, rng: np.random.Generator) -> np.ndarray:
    """For each of the costliest clusters, a point near its centre, from which the two will split it."""
    costs = partition.tally[:, COST]
    costliest = np.argsort(-costs, kind="stable")[:depth]
    costliest = costliest[costs[costliest] > 0]
    members = [draw_rows(partition.rows.weigh(partition.labels == c), 1, rng)[0] for c in costliest]
    centers = partition.centers[costliest]
    return centers + 0.01 * (partition.rows.take(np.array(members)) - centers)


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
