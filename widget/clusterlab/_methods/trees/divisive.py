"""Divisive clustering: bisecting 2-means, started along each cluster's principal direction.

All clusters at one depth are split together. Each gets columns of its own in one sparse matrix, so
one product serves them all, and dense and sparse rows take the same path.
"""

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import checkpoint
from clusterlab._kernels.trees.numbering import sort_by_height
from clusterlab._methods.inputs import Matrix

_POWER_STEPS = 10
_MAX_LLOYD_STEPS = 300


def divide(matrix: Matrix, weights: np.ndarray) -> np.ndarray:
    """The log of merges that undo the splits, from the lowest. There must be two rows or more."""
    rows = sparse.csr_array(matrix)
    first_guess = np.random.default_rng(0).normal(size=rows.shape[1])  # Fixed, but along no axis.
    # The rows of clusters yet to split, cluster after cluster, and the height of each one's parent.
    members, counts, ceilings = np.arange(len(weights)), np.array([len(weights)]), np.array([np.inf])
    logs, unsplit = [], np.log(len(weights)) * len(weights)
    while len(counts):
        checkpoint(1 - counts @ np.log(counts) / unsplit)
        separated, columns = _side_by_side(rows[members], counts)
        level = _Level(separated, weights[members], counts)
        heights = np.minimum(np.sqrt(2 * level.costs()), ceilings)  # Rounding alone can pass the ceiling.
        halves = 2 * level.owners + _settle(level, level.principal_sides(first_guess[columns]))
        members, counts = members[halves.argsort(kind="stable")], np.bincount(halves)
        logs.append(np.column_stack([members[counts.cumsum() - 1].reshape(-1, 2), heights]))
        divisible = counts > 1
        members = members[divisible.repeat(counts)]
        counts, ceilings = counts[divisible], heights.repeat(2)[divisible]
    return sort_by_height(np.vstack(logs[::-1]))


def _side_by_side(rows: sparse.csr_array, counts: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """Give each cluster its own copy of the columns that it uses, shifted, and say which each copies.

    A column that all of a cluster's rows use is shifted by one of its values. Any other holds a zero
    already. Either way no value exceeds the column's range, so offsets cost no precision.
    """
    owners = np.arange(len(counts)).repeat(counts).repeat(np.diff(rows.indptr))
    by_column = np.argsort(rows.indices.astype(np.min_scalar_type(rows.shape[1])), kind="stable")
    checkpoint()
    is_first = np.diff(rows.indices[by_column] * np.int64(len(counts)) + owners[by_column], prepend=-1) > 0
    checkpoint()
    columns = np.empty_like(rows.indices)
    columns[by_column] = is_first.cumsum() - 1
    firsts = by_column[is_first]
    shifts = rows.data[firsts] * (np.bincount(columns) == counts[owners[firsts]])
    checkpoint()
    shape = rows.shape[0], len(firsts)
    return sparse.csr_array((rows.data - shifts[columns], columns, rows.indptr), shape), rows.indices[firsts]


class _Level:
    """Clusters of consecutive rows, no two of which share a column. A row's *side* is True or False."""

    def __init__(self, rows: sparse.csr_array, weights: np.ndarray, counts: np.ndarray) -> None:
        self.rows, self.columns, self.weights, self.counts = rows, rows.T, weights, counts
        self.starts, self.owners = counts.cumsum() - counts, np.arange(len(counts)).repeat(counts)

    def costs(self) -> np.ndarray:
        """Each cluster's weighted sum of squared distances to its mean."""
        rows, shares = self.rows, self._shares(self.weights)
        means = self.columns @ shares
        users = np.arange(rows.shape[0]).repeat(np.diff(rows.indptr))
        clusters = np.empty(rows.shape[1], np.intp)
        clusters[rows.indices] = self.owners[users]
        sizes = self._total(self.weights)[clusters]
        checkpoint()
        stored = np.bincount(rows.indices, self.weights[users] * (rows.data - means[rows.indices]) ** 2)
        omitted = (sizes - np.bincount(rows.indices, self.weights[users])) * means**2
        return np.bincount(clusters, stored + omitted, len(self.counts))

    def principal_sides(self, direction: np.ndarray) -> np.ndarray:
        """Split each cluster at its mean, across the direction that power iteration finds from a guess."""
        shares = self._shares(self.weights)
        for _ in range(_POWER_STEPS):
            checkpoint()
            scores = self.rows @ direction
            scores -= self._total(shares * scores)[self.owners]
            scores /= np.maximum(np.maximum.reduceat(abs(scores), self.starts), 1e-300)[self.owners]
            direction = self.columns @ (shares * scores)
        first_alone = np.diff(self.owners, prepend=-1) > 0
        return self._if_split(scores > 0, first_alone)

    def reassign(self, sides: np.ndarray) -> np.ndarray:
        """One Lloyd step: move the rows that are nearer to the other side's mean."""
        true_shares, false_shares = self._shares(self.weights * sides), self._shares(self.weights * ~sides)
        scores = self.rows @ (self.columns @ (true_shares - false_shares))
        midpoints = self._total((true_shares + false_shares) * scores)[self.owners] / 2
        return self._if_split(np.where(scores == midpoints, sides, scores > midpoints), sides)

    def _if_split(self, sides: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        """Rounding can put rows that barely differ on one side, and then there would be no progress."""
        split = np.logical_or.reduceat(sides, self.starts) & ~np.logical_and.reduceat(sides, self.starts)
        return sides if split.all() else np.where(split[self.owners], sides, otherwise)

    def _total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def _shares(self, weights: np.ndarray) -> np.ndarray:
        return weights / self._total(weights)[self.owners]


def _settle(level: _Level, sides: np.ndarray) -> np.ndarray:
    """Take Lloyd steps until no row moves, dropping settled clusters once they hold half the rows."""
    active = np.arange(len(sides))
    for _ in range(_MAX_LLOYD_STEPS):
        checkpoint()
        before = sides[active]
        sides[active] = after = level.reassign(before)
        moving = np.logical_or.reduceat(before != after, level.starts)
        if not moving.any():
            break
        if 2 * level.counts[moving].sum() < len(active):
            kept = moving[level.owners]
            level, active = _Level(level.rows[kept], level.weights[kept], level.counts[moving]), active[kept]
    return sides
