"""Whether each cluster comes back when only half of the rows are seen."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from clusterlab._kernels.progress import portion
from clusterlab._methods.agreement import contingency_table
from clusterlab._methods.neighbors import nearest_rows

Refit: TypeAlias = Callable[[np.ndarray], np.ndarray]
"""From the positions of some rows to new labels for them."""

STABLE, DISSOLVED = 0.75, 0.5
"""Hennig's bounds on the mean Jaccard index, for a cluster that comes back and for one that does not."""

_SPLITS = 3  # Each gives two halves. More move the mean by a few hundredths.
_VOTERS = 5  # Enough to outvote a stray row, and few enough for a small cluster.


def measure_stability(labels: np.ndarray, count: int, refit: Refit) -> np.ndarray:
    """Each cluster's mean Jaccard index with the new clusters of which it holds the most."""
    rng, totals, n_seen = np.random.default_rng(0), np.zeros(count), np.zeros(count)
    # Each cluster is halved, so that a small one is in both halves.
    orders = (np.lexsort((rng.random(len(labels)), labels)) for _ in range(_SPLITS))
    halves = [np.sort(order[first::2]) for order in orders for first in (0, 1) if len(order) > 1]
    for at, rows in enumerate(halves):
        with portion(at / len(halves), (at + 1) / len(halves)):
            table = contingency_table(labels[rows] + 1, refit(rows) + 1)
        table = np.pad(table, [(0, count + 1 - len(table)), (0, 0)])
        owners, found = table[:, 1:].argmax(axis=0), table[:, 1:]
        both = np.bincount(owners, found.max(axis=0), count + 1)[1:]
        sizes = table.sum(axis=1)[1:]
        either = sizes + np.bincount(owners, found.sum(axis=0), count + 1)[1:] - both
        totals += both / np.maximum(either, 1)
        n_seen += sizes > 0
    return totals / np.maximum(n_seen, 1)


def by_neighbors(points: np.ndarray, labels: np.ndarray) -> Refit:
    """For clusters that no method can find again: a row takes the vote of its nearest in the other half."""

    def vote(rows: np.ndarray) -> np.ndarray:
        others = np.delete(np.arange(len(labels)), rows)
        k = max(1, min(_VOTERS, len(others) // (2 * (labels.max() + 1) or 1)))
        votes = labels[others][nearest_rows(points[others], points[rows], k).indices]
        return votes[np.arange(len(rows)), (votes[:, :, None] == votes[:, None]).sum(axis=2).argmax(axis=1)]

    return vote
