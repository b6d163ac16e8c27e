"""A source that is one block of numbers, dense or sparse. Its columns are all taken to be measurements."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._tables.cached import cached
from clusterlab._tables.column import Column, Header
from clusterlab._tables.roles import MEASUREMENT, Verdict, judge_emptiness
from clusterlab._tables.source import Source, as_slice
from clusterlab._tables.values import Values


class MatrixColumns(Sequence[Column]):
    """Makes each Column when it is asked for, since a sparse matrix may have a million."""

    def __init__(self, header: Header, verdicts: Mapping[int, Verdict]) -> None:
        self._header = header
        self._verdicts = verdicts

    def __len__(self) -> int:
        return self._header.width

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        position = range(len(self))[index]
        verdict = self._verdicts.get(position, MEASUREMENT)
        return Column(position, self._header.key(position), self._header.label(position), *verdict)


class MatrixSource(Source):
    """Takes over ``matrix``: a C-ordered float64 array, or a canonical float64 CSR array."""

    def __init__(self, matrix: Any, names: Sequence[Any] | None, digits: int = 12) -> None:
        super().__init__(matrix.shape[0], Header(matrix.shape[1], names))
        self.is_sparse = sparse.issparse(matrix)
        self._matrix = matrix
        self._digits = digits

    @cached
    def columns(self) -> Sequence[Column]:
        return MatrixColumns(self.header, self._mostly_empty)

    def left_out(self) -> list[Column]:
        return [self.columns[position] for position in self._mostly_empty]

    def values(self, position: int) -> Values:
        cells = self._matrix[:, [position]].toarray()[:, 0] if self.is_sparse else self._matrix[:, position]
        return Values(cells, self._digits)

    def find_gaps(self, positions: np.ndarray) -> dict[int, np.ndarray]:
        asked = positions[np.isin(positions, list(self._gaps))]
        return {position: self._gaps[position] for position in asked.tolist()}

    def gather(self, positions: np.ndarray, rows: np.ndarray) -> Any:
        has_all_columns = np.array_equal(positions, np.arange(self.header.width))
        if not self.is_sparse and not has_all_columns:
            return self._matrix[np.ix_(rows, positions)]
        matrix = self._matrix if len(rows) == self.n_rows else self._matrix[as_slice(rows)]
        return matrix if has_all_columns else canonical(matrix[:, positions])

    def medians(self, positions: np.ndarray, skipped: Any) -> np.ndarray:
        if not self.is_sparse:
            return super().medians(positions, skipped)
        # A column that stores values for under half of the rows has a median of 0.
        is_full = 2 * np.bincount(self._matrix.indices, minlength=self.header.width)[positions] >= self.n_rows
        medians = np.zeros(len(positions))
        medians[is_full] = super().medians(positions[is_full], skipped)
        return medians

    def is_snapshot(self, matrix: Any) -> bool:
        return matrix is self._matrix if self.is_sparse else np.may_share_memory(matrix, self._matrix)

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
