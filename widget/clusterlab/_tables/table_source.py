"""A source whose columns have types of their own: a data frame, or a mapping of columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._tables.cached import cached
from clusterlab._tables.column import Column, Header
from clusterlab._tables.frames import Frame
from clusterlab._tables.roles import judge_table
from clusterlab._tables.source import Source, as_slice
from clusterlab._tables.values import Values
from clusterlab._tables.wording import cell_text, shorten


class TableSource(Source):
    is_table = True

    def __init__(
        self, columns: list[Values], names: Sequence[Any] | None, frame: Frame | None = None
    ) -> None:
        super().__init__(len(columns[0]), Header(len(columns), names))
        self._values = columns
        self._frame = frame
        if frame:
            self.index, self.backend = frame.index, frame.backend

    @cached
    def columns(self) -> Sequence[Column]:
        labels = [self.header.label(position) for position in range(self.header.width)]
        verdicts = judge_table(labels, self._values, self.n_rows - len(self.blank_rows))
        return tuple(
            Column(position, self.header.key(position), labels[position], *verdict)
            for position, verdict in enumerate(verdicts)
        )

    def values(self, position: int) -> Values:
        return self._values[position]

    def left_out(self) -> list[Column]:
        return [column for column in self.columns if column.role != "measurement"]

    @cached
    def blank_rows(self) -> np.ndarray:
        if len(self._values) == 1:  # A gap in the only column is just a gap.
            return np.empty(0, np.intp)
        is_blank = np.ones(self.n_rows, bool)
        for values in self._values:
            if values.kind == "number" and is_blank.any():
                is_blank &= np.isnan(values.numbers)
        rows = np.flatnonzero(is_blank)
        for values in self._values:
            if values.kind != "number" and len(rows):
                rows = rows[[not text.strip() for text in values.texts(rows)]]
        return rows

    def find_gaps(self, positions: np.ndarray) -> dict[int, np.ndarray]:
        finite = ((int(position), np.isfinite(self._values[position].numbers)) for position in positions)
        return {position: np.flatnonzero(~mask) for position, mask in finite if not mask.all()}

    def gather(self, positions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        arrays = [self._values[position].numbers for position in positions]
        matrix = np.empty((len(rows), len(arrays)))
        for span in row_spans(*matrix.shape, cells=1 << 16, fewest=2048):
            taken = as_slice(rows[span])
            matrix[span] = np.array([array[taken] for array in arrays], np.float64).T
        return matrix

    def row_names(self, positions: Any) -> list[str]:
        rows = np.asarray(positions, dtype=np.intp)
        numbered = super().row_names(rows)
        if self.index is not None and (self.index.name is not None or self.index.dtype.kind not in "iu"):
            names = [cell_text(name) for name in self.index[rows]]
        elif (column := self._naming_column) is not None:
            mark = "#" if column.usable else ""
            names = [text and mark + text for text in self.cells(column, rows)]
        else:
            return numbered
        return [shorten(name.strip()) or number for name, number in zip(names, numbered, strict=True)]

    @cached
    def _naming_column(self) -> Column | None:
        """The first identifier or text column that tells most rows apart. Words are preferred to numbers."""
        candidates = [column for column in self.columns if column.role in ("identifier", "text")]
        for column in sorted(candidates, key=lambda column: column.usable):
            sample = self._values[column.position].sample
            if 2 * len(set(sample)) > len(sample):
                return column
        return None

    def _extended(self, columns: Mapping[str, np.ndarray]) -> Any:
        return self._frame.with_columns(columns) if self._frame else super()._extended(columns)
