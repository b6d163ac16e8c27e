"""Sizes, means and central rows of groups of prepared rows, in a few passes with small temporaries."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._arrays import group_means, group_sums, row_spans
from clusterlab._cached import cached
from clusterlab._methods.inputs import Matrix
from clusterlab._tables import Prepared

MOST_SHOWN_COLUMNS = 30
SAMPLE_ROWS, FEWEST_SAMPLED = 10_000, 100
EXACT_CENTRAL_ROWS = 100_000
"""Past this many, central rows are found in the sample."""


class Sample(NamedTuple):
    """Sorted rows, with their groups. A weight is the number of rows that one of them stands for."""

    rows: np.ndarray
    codes: np.ndarray
    weights: np.ndarray
    group_weights: np.ndarray


class Groups:
    """Rows labelled -1 belong to no group. Their code is ``n_groups``, so that sums cover all rows."""

    def __init__(self, prepared: Prepared, labels: np.ndarray, n_groups: int) -> None:
        self.prepared = prepared
        self.n_groups = n_groups
        self.codes = np.where(labels < 0, n_groups, labels).astype(np.intp, copy=False)
        self.sizes = np.bincount(self.codes, minlength=n_groups + 1)[:-1]

    def mean_of(self, values: np.ndarray | None) -> np.ndarray:
        """Each group's mean of one value for each row, leaving out NaN. It is NaN where there are none."""
        if values is None:
            return np.full(self.n_groups, np.nan)
        return group_means(values[:, None], np.where(np.isnan(values), -1, self.codes), self.n_groups + 1)[
            :-1, 0
        ]

    @cached
    def original_means(self) -> np.ndarray:
        return self._original_sums[:-1] / np.where(self.sizes, self.sizes, np.nan)[:, None]

    def original_mean_of_rest(self, group: int) -> np.ndarray:
        return (self._original_total - self._original_sums[group]) / (len(self.codes) - self.sizes[group])

    def central_rows(self, limit: int) -> list[np.ndarray]:
        """For each group, the rows nearest to its mean in the clustered space, nearest first."""
        matrix, codes, rows = self.prepared.matrix, self.codes, np.arange(len(self.codes))
        if len(rows) > EXACT_CENTRAL_ROWS:
            rows, codes = self.sample.rows, self.sample.codes
            matrix = matrix[rows]
        distances = _distances_to_means(matrix, codes, self.n_groups + 1)
        places = (np.flatnonzero(codes == group) for group in range(self.n_groups))
        return [rows[own[_smallest(distances[own], limit)]] for own in places]

    @cached
    def members(self) -> list[np.ndarray]:
        """The sorted rows of each group, and last those of no group."""
        # Stable sorts of 16-bit integers are radix sorts.
        by_group = np.argsort(self.codes.astype(np.min_scalar_type(self.n_groups)), kind="stable")
        return np.split(by_group, np.cumsum(self.sizes))

    @cached
    def sample(self) -> Sample:
        """All rows if they are few. Otherwise as many from each group, so that small groups are heard."""
        is_whole, random = len(self.codes) <= SAMPLE_ROWS, np.random.default_rng(0)
        quota = SAMPLE_ROWS if is_whole else max(FEWEST_SAMPLED, SAMPLE_ROWS // (self.n_groups + 1))
        taken = [random.choice(rows, quota, False) if len(rows) > quota else rows for rows in self.members]
        weights = np.array([max(1, len(rows) / quota) for rows in self.members], float)
        rows = np.sort(np.concatenate(taken))
        return Sample(rows, self.codes[rows], weights[self.codes[rows]], weights)

    def count_levels(self, codes: np.ndarray, n_levels: int) -> np.ndarray:
        """Rows by group and level. The last row is for no group, and the last column for code -1."""
        shape = self.n_groups + 1, n_levels + 1
        counts = np.bincount(self.codes * shape[1] + (codes + 1), minlength=shape[0] * shape[1])
        return np.roll(counts.reshape(shape), -1, axis=1)

    @cached
    def _original_sums(self) -> np.ndarray:
        # Undoing the scaling of a mean would leave rounding error where a column is exactly 0 in a group.
        n_rows, width = self.prepared.matrix.shape
        spans = (
            [slice(None)] if sparse.issparse(self.prepared.matrix) else row_spans(n_rows, width, 1 << 17, 256)
        )
        rows_of = self.prepared.original_rows
        return np.asarray(sum(group_sums(rows_of(at), self.codes[at], self.n_groups + 1) for at in spans))

    @cached
    def _original_total(self) -> np.ndarray:
        return self._original_sums.sum(axis=0)


def _distances_to_means(matrix: Matrix, codes: np.ndarray, n_codes: int) -> np.ndarray:
    """Squared distances, or for sparse rows those less a constant for each group."""
    means = group_means(matrix, codes, n_codes)
    if sparse.issparse(matrix):
        rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
        terms = matrix.data * (matrix.data - 2 * means[codes[rows], matrix.indices])
        return np.bincount(rows, terms, matrix.shape[0])
    offsets = (matrix[span] - means[codes[span]] for span in row_spans(*matrix.shape))
    return np.concatenate([np.vecdot(each, each) for each in offsets])


def is_wide_sparse(prepared: Prepared) -> bool:
    """Whether rows are better described by their heaviest terms than by every column."""
    return sparse.issparse(prepared.matrix) and len(prepared.columns) > MOST_SHOWN_COLUMNS


def sums_of_others(sums: np.ndarray) -> np.ndarray:
    """For each row but the last, the sum of all other rows. Subtracting from a total would lose digits."""
    others = np.cumsum(sums[::-1], axis=0)[::-1][1:]
    others[1:] += np.cumsum(sums[:-2], axis=0)
    return others


def largest(scores: np.ndarray, limit: int) -> list[int]:
    """The places of the largest positive scores, largest first."""
    return [place for place in _smallest(-scores, limit).tolist() if scores[place] > 0]


def _smallest(scores: np.ndarray, limit: int) -> np.ndarray:
    """Ties go to the earlier place."""
    bound = np.partition(scores, limit)[limit] if len(scores) > limit else np.inf
    candidates = np.flatnonzero(scores <= bound)
    return candidates[np.argsort(scores[candidates], kind="stable")[:limit]]
