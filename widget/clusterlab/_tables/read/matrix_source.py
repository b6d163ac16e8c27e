"""A source that is one block of numbers, dense or sparse. Its columns are all taken to be measurements."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._arrays import as_slice, row_spans
from clusterlab._cached import cached
from clusterlab._tables.cells.column import Column, Header, LazyList
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Verdict
from clusterlab._tables.kinds.empty import judge_emptiness
from clusterlab._tables.kinds.measurement import MEASUREMENT
from clusterlab._tables.read.source import Source


class MatrixSource(Source):
    """Takes over ``matrix``: a C-ordered float64 array, or a canonical float64 CSR array."""

    def __init__(self, matrix: Any, names: Sequence[Any] | None, digits: int = 12) -> None:
        super().__init__(matrix.shape[0], Header(matrix.shape[1], names))
        self.is_sparse = sparse.issparse(matrix)
        self._matrix = matrix
        self._digits = digits
        self._views: dict[int, Values] = {}  # Kept, so that a column's levels are found once.
        self._named: Mapping[int, Column] = {}

    @property
    def columns(self) -> Sequence[Column]:
        return LazyList(self.header.width, self._column)

    def left_out(self) -> list[Column]:
        columns = (self.columns[position] for position in sorted({*self._mostly_empty, *self._named}))
        return [column for column in columns if not column.is_measured]

    def values(self, position: int) -> Values:
        if self.is_sparse:
            return Values(self._matrix[:, [position]].toarray()[:, 0], self._digits)
        return self._views.setdefault(position, Values(self._matrix[:, position], self._digits))

    def find_gaps(self, positions: np.ndarray) -> dict[int, np.ndarray]:
        asked = positions[np.isin(positions, list(self._gaps))]
        return {position: self._gaps[position] for position in asked.tolist()}

    def gather(self, positions: np.ndarray, rows: np.ndarray) -> Any:
        has_all_columns = np.array_equal(positions, np.arange(self.header.width))
        if not self.is_sparse and not has_all_columns:
            return self._matrix[np.ix_(rows, positions)]
        matrix = self._matrix if len(rows) == self.n_rows else self._matrix[as_slice(rows)]
        return matrix if has_all_columns else canonical(matrix[:, positions])

    def medians(self, positions: np.ndarray, skipped: Any, n_middle: int = 1) -> np.ndarray:
        if not self.is_sparse:
            return super().medians(positions, skipped, n_middle)
        # A column that stores values for under half of the rows has a median of 0.
        is_full = 2 * np.bincount(self._matrix.indices, minlength=self.header.width)[positions] >= self.n_rows
        medians = np.zeros(len(positions))
        medians[is_full] = super().medians(positions[is_full], skipped, n_middle)
        return medians

    def is_snapshot(self, matrix: Any) -> bool:
        return matrix is self._matrix if self.is_sparse else np.may_share_memory(matrix, self._matrix)

    def _replace(self, columns: Mapping[int, Column], values: Mapping[int, Values]) -> None:
        self._named, self._views, self._matrix = columns, dict(values), self._matrix.copy()
        for position, each in values.items():
            self._matrix[:, position] = each.numbers
        vars(self).pop("_gaps", None)

    def _column(self, position: int) -> Column:
        if position in self._named:
            return self._named[position]
        verdict = self._mostly_empty.get(position, MEASUREMENT)
        return Column(position, self.header.key(position), self.header.label(position), *verdict)

    @cached
    def _gaps(self) -> dict[int, np.ndarray]:
        matrix = self._matrix
        if self.is_sparse:
            places = np.flatnonzero(~np.isfinite(matrix.data))
            rows, columns = np.searchsorted(matrix.indptr, places, "right") - 1, matrix.indices[places]
            return {int(position): rows[columns == position] for position in np.unique(columns)}
        has_gaps = np.zeros(self.header.width, bool)
        for span in row_spans(*matrix.shape):
            if not (finite := np.isfinite(matrix[span])).all():
                has_gaps |= ~finite.all(axis=0)
        return {int(j): np.flatnonzero(~np.isfinite(matrix[:, j])) for j in np.flatnonzero(has_gaps)}

    @cached
    def _mostly_empty(self) -> dict[int, Verdict]:
        n_rows = self.n_rows
        if len(self._gaps) == self.header.width:  # Rows that are empty throughout count against no column.
            n_rows -= int(np.sum(np.bincount(np.concatenate(list(self._gaps.values()))) == len(self._gaps)))
        verdicts = {j: judge_emptiness(self.n_rows - len(rows), n_rows) for j, rows in self._gaps.items()}
        return {position: verdict for position, verdict in verdicts.items() if verdict}


def canonical(matrix: Any) -> Any:
    """A float64 CSR copy with sorted, unique int32 indices and no stored zeros."""
    matrix = sparse.csr_array(matrix.astype(np.float64))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix.indices = matrix.indices.astype(np.int32, copy=False)
    matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix
