"""How new rows are labelled after an edit: as before it, then onward to where that cluster's rows went."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._analysis.clustering import renumber
from clusterlab._analysis.space import sample_rows
from clusterlab._arrays import group_means, row_spans
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans import nearest_centers
from clusterlab._methods.metrics import distances

FORK_ROWS = 5_000
_FAITHFUL = 0.999
"""Centres stand for a cluster's parts if they send this share of each part the right way."""


@dataclass(frozen=True, eq=False)
class Fork:
    """Sends a row the way of the nearest of some points, after each column is multiplied by its weight."""

    points: Matrix
    labels: np.ndarray
    weights: np.ndarray | None = None

    def __call__(self, rows: Matrix) -> np.ndarray:
        if not sparse.issparse(self.points):
            weighted = rows if self.weights is None else rows * self.weights
            return self.labels[nearest_centers(weighted, self.points)]
        spans = row_spans(rows.shape[0], len(self.labels), 2**20)
        nearest = [distances(rows[at], self.points, "euclidean").argmin(axis=1) for at in spans]
        return self.labels[np.concatenate(nearest)]


@dataclass(frozen=True, eq=False)
class Rerouted:
    earlier: Callable[[Matrix], np.ndarray]
    earlier_numbers: np.ndarray
    """From the labels that ``earlier`` gives to the clusters' numbers before the edit."""
    numbers: np.ndarray
    """Each of those clusters' number now. The last entry serves noise."""
    forks: dict[int, Fork]
    """For the clusters whose rows went more than one way."""

    def __call__(self, rows: Matrix) -> np.ndarray:
        before = renumber(self.earlier_numbers, self.earlier(rows))
        labels = self.numbers[before]
        for cluster, fork in self.forks.items():
            if len(members := np.flatnonzero(before == cluster)):
                labels[members] = fork(rows[members])
        return labels


def fit_fork(matrix: Matrix, members: np.ndarray, labels: np.ndarray, rescaled: Matrix | None) -> Fork:
    """By the parts' centres where that works, and otherwise by a sample of their rows.

    ``rescaled`` is the members as a split saw them, whose scale the weights restore.
    """
    used, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
    rows, weights = matrix[members], None
    if rescaled is not None and not sparse.issparse(rows) and rescaled.shape == rows.shape:
        spreads = rows.std(axis=0)
        weights = np.divide(rescaled.std(axis=0), spreads, out=np.zeros(len(spreads)), where=spreads > 0)

    def fork(points: Matrix, ways: np.ndarray) -> Fork:
        return Fork(points if weights is None else points * weights, ways, weights)

    by_centers = fork(group_means(rows, codes, len(used)), used)
    if (np.bincount(codes, by_centers(rows) == labels) >= _FAITHFUL * np.bincount(codes)).all():
        return by_centers
    sample = np.union1d(sample_rows(len(members), FORK_ROWS), firsts)
    return fork(rows[sample], labels[sample])
