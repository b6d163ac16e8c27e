"""Sizes, means and central rows of groups of prepared rows, in a few passes with small temporaries."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._tables import Prepared

MOST_SHOWN_COLUMNS = 30
CELLS_AT_ONCE = 1 << 17
FEWEST_ROWS_AT_ONCE = 256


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
        codes = np.where(np.isnan(values), self.n_groups, self.codes)
        sums, counts = (np.bincount(codes, each, self.n_groups + 1)[:-1] for each in (values, None))
        return sums / np.where(counts, counts, np.nan)

    @cached_property
    def original_means(self) -> np.ndarray:
        return self._original_sums[:-1] / np.where(self.sizes, self.sizes, np.nan)[:, None]

    def original_mean_of_rest(self, group: int) -> np.ndarray:
        return (self._original_total - self._original_sums[group]) / (len(self.codes) - self.sizes[group])

    def central_rows(self, limit: int) -> list[np.ndarray]:
        """For each group, the rows nearest to its mean in the clustered space, nearest first."""
        distances = self._distances_to_means()
        # Stable sorts of 16-bit integers are radix sorts.
        by_group = np.argsort(self.codes.astype(np.min_scalar_type(self.n_groups)), kind="stable")
        members = np.split(by_group, np.cumsum(self.sizes))[:-1]
        return [rows[_smallest(distances[rows], limit)] for rows in members]

    @cached_property
    def _original_sums(self) -> np.ndarray:
        # Undoing the scaling of a mean would leave rounding error where a column is exactly 0 in a group.
        return self._sums(self.prepared.original_rows)

    @cached_property
    def _original_total(self) -> np.ndarray:
        return self._original_sums.sum(axis=0)

    def _distances_to_means(self) -> np.ndarray:
        """Squared distances, or for sparse rows those less a constant for each group."""
        matrix = self.prepared.matrix
        is_sparse = sparse.issparse(matrix)
        means = self._sums(lambda span: matrix if is_sparse else matrix[span])
        means[:-1] /= np.maximum(self.sizes, 1)[:, None]
        if is_sparse:
            rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
            terms = matrix.data * (matrix.data - 2 * means[self.codes[rows], matrix.indices])
            return np.bincount(rows, terms, matrix.shape[0])
        distances = np.empty(len(matrix))
        for span in self._spans():
            offsets = means.take(self.codes[span], axis=0)
            offsets -= matrix[span]
            np.einsum("ij,ij->i", offsets, offsets, out=distances[span])
        return distances

    def _sums(self, rows_of: Callable[[slice], Any]) -> np.ndarray:
        sums = np.zeros((self.n_groups + 1, len(self.prepared.columns)))
        for span in self._spans():
            codes = self.codes[span]
            one_hot = np.ones(len(codes)), codes, np.arange(len(codes) + 1)
            added = sparse.csc_array(one_hot, shape=(len(sums), len(codes))) @ rows_of(span)
            sums += added.toarray() if sparse.issparse(added) else added
        return sums

    def _spans(self) -> Iterator[slice]:
        n_rows, width = self.prepared.matrix.shape
        is_sparse = sparse.issparse(self.prepared.matrix)
        step = n_rows if is_sparse else max(FEWEST_ROWS_AT_ONCE, CELLS_AT_ONCE // width)
        return (slice(start, start + step) for start in range(0, n_rows, step))


def is_wide_sparse(prepared: Prepared) -> bool:
    """Whether rows are better described by their heaviest terms than by every column."""
    return sparse.issparse(prepared.matrix) and len(prepared.columns) > MOST_SHOWN_COLUMNS


def largest(scores: np.ndarray, limit: int) -> list[int]:
    """The places of the largest positive scores, largest first."""
    return [place for place in _smallest(-scores, limit).tolist() if scores[place] > 0]


def _smallest(scores: np.ndarray, limit: int) -> np.ndarray:
    """Ties go to the earlier place."""
    bound = np.partition(scores, limit)[limit] if len(scores) > limit else np.inf
    candidates = np.flatnonzero(scores <= bound)
    return candidates[np.argsort(scores[candidates], kind="stable")[:limit]]
