"""A source whose columns have types of their own: a data frame, or a mapping of columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from clusterlab._arrays import as_slice, row_spans
from clusterlab._cached import cached
from clusterlab._tables.cells.column import Column, Header
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.judge import judge_table
from clusterlab._tables.read.frames import Frame
from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import cell_text, quote, shorten

MOST_COUNTED_NAMES = 100_000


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
        # Stacked at once, since until then the cells are the user's own lists and arrays.
        self._vectors = {j: values.vectors for j, values in enumerate(columns) if values.kind == "vectors"}

    @cached
    def columns(self) -> Sequence[Column]:
        labels = [self.header.label(position) for position in range(self.header.width)]
        verdicts = judge_table(labels, self._values, self.n_rows - len(self.blank_rows))
        return tuple(Column(j, self.header.key(j), label, *verdicts[j]) for j, label in enumerate(labels))

    def values(self, position: int) -> Values:
        return self._values[position]

    def left_out(self) -> list[Column]:
        return [column for column in self.columns if not column.is_measured]

    def _replace(self, columns: Mapping[int, Column], values: Mapping[int, Values]) -> None:
        self.columns = tuple(columns.get(j, column) for j, column in enumerate(self.columns))
        self._values = [values.get(j, own) for j, own in enumerate(self._values)]

    @cached
    def blank_rows(self) -> np.ndarray:
        if len(self._values) == 1:  # A gap in the only column is just a gap.
            return np.empty(0, np.intp)
        rows = None
        # Numbers come first, since they rule out most rows quickly.
        for values in sorted(self._values, key=lambda values: values.kind != "number"):
            if rows is None:
                rows = values.gaps if values.kind in ("number", "vectors") else np.arange(self.n_rows)
            if not len(rows):
                break
            if values.kind == "number":
                rows = rows[np.isnan(values.numbers[rows])]
            else:
                rows = rows[[not text.strip() for text in values.texts(rows)]]
        return np.asarray(rows)

    def find_gaps(self, positions: np.ndarray) -> dict[int, np.ndarray]:
        return {j: gaps for j in positions.tolist() if len(gaps := self._values[j].gaps)}

    def gather(self, positions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        arrays = [self._values[position].numbers for position in positions]
        matrix = np.empty((len(rows), len(arrays)))
        for span in row_spans(*matrix.shape, cells=1 << 16, fewest=2048):
            taken = as_slice(rows[span])
            matrix[span] = np.array([array[taken] for array in arrays], np.float64).T
        return matrix

    @property
    def naming_column(self) -> Column | None:
        return None if self._has_named_index else self._naming_column

    def row_names(self, positions: Any) -> list[str]:
        rows = np.asarray(positions, dtype=np.intp)
        if self._has_named_index:
            names = [shorten(cell_text(name).strip()) for name in self.index[rows]]
            places = [f"position {number}" for number in super()._row_numbers(rows)]
            is_shared = self._is_index_shared[rows].tolist()
        elif (column := self._naming_column) is not None:
            texts, mark = self.cells(column, rows), "#" if column.usable else ""
            names = [shorten(text.strip() and mark + text.strip()) for text in texts]
            places = [f"row {number}" for number in self._row_numbers(rows)]
            is_shared = [self._shared_names is None or text in self._shared_names for text in texts]
        else:
            return super().row_names(rows)
        return [
            f"{name} ({place})" if name and shared else name or place[0].upper() + place[1:]
            for name, place, shared in zip(names, places, is_shared, strict=True)
        ]

    def _row_numbers(self, rows: np.ndarray) -> list[str]:
        numbers = super()._row_numbers(rows)
        # The parts of a Dask table may each count from 0, which a sample of its rows need not show.
        if self.index is None or (self.is_sampled and not self._has_named_index):
            return numbers
        show = str if self.index.dtype.kind in "iu" else quote
        labels = [show(cell_text(label)) for label in self.index[rows]]
        shared = zip(labels, numbers, self._is_index_shared[rows], strict=True)
        return [
            f"{label} at position {number}" if is_shared else label for label, number, is_shared in shared
        ]

    @property
    def _has_named_index(self) -> bool:
        return self.index is not None and (self.index.name is not None or self.index.dtype.kind not in "iu")

    @cached
    def _is_index_shared(self) -> np.ndarray:
        return self.index.duplicated(keep=False)

    @cached
    def _shared_names(self) -> set[str] | None:
        """The names that several rows have, or None if there are too many rows to look."""
        if self._naming_column is None or self.n_rows > MOST_COUNTED_NAMES:
            return None
        counts = Counter(self._values[self._naming_column.position].texts(slice(0, self.n_rows)))
        return {name for name, n_rows in counts.items() if n_rows > 1}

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
