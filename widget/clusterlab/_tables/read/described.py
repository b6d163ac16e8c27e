"""A source with more tables beside it, which only describe its rows."""

import copy
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._tables.cells.column import Column, Header, LazyList
from clusterlab._tables.cells.values import Values
from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import cell_text, shorten

ONLY_DESCRIBES = "only describes the rows"


class _JoinedHeader(Header):
    """The main columns keep their keys. A later one whose label is taken gets a number."""

    def __init__(self, headers: Sequence[Header]) -> None:
        labels = [header.label(at) for header in headers for at in range(header.width)]
        super().__init__(len(labels), labels)
        self._main = headers[0]

    def key(self, position: int) -> Hashable:
        return self._main.key(position) if position < self._main.width else self.label(position)

    def find(self, name: Any) -> int | None:
        position = self._main.find(name)
        return super().find(name) if position is None else position


class Described(Source):
    """Its rows, and how it is prepared, are those of ``main``. The other ``parts`` follow its columns."""

    def __init__(self, main: Source, parts: Sequence[Source]) -> None:
        self._parts = [main, *parts]
        super().__init__(main.n_rows, _JoinedHeader([part.header for part in self._parts]))
        self._starts = np.cumsum([0, *(part.header.width for part in self._parts)])
        for name in ("is_table", "is_sparse", "blank_rows", "sampled_rows", "n_rows_in_full", "pictures"):
            setattr(self, name, getattr(main, name))
        self._table = next((part for part in self._parts if part.backend), None)
        self.index = main.index if main.index is not None or not self._table else self._table.index
        self.backend = self._table.backend if self._table else None

    @property
    def main(self) -> Source:
        return self._parts[0]

    @property
    def parts(self) -> Sequence[Source]:
        return self._parts[1:]

    def with_main(self, main: Source) -> Source:
        other = copy.copy(self)
        other._parts, other.kinds, other.gap_codes = [main, *self.parts], main.kinds, main.gap_codes
        return other

    @property
    def terms(self) -> range:
        spans = (range(start, start + len(part.terms)) for start, part in self._placed())
        return max(spans, key=len)

    @property
    def columns(self) -> Sequence[Column]:
        return LazyList(self.header.width, self._column)

    def values(self, position: int) -> Values:
        at = self._part_of(position)
        return self._parts[at].values(int(position - self._starts[at]))

    def gather(self, positions: np.ndarray, rows: np.ndarray) -> Any:
        """It is sparse only if all the columns are of one sparse part."""
        owners, block = self._part_of(positions), None
        for at in np.unique(owners):
            own = self._parts[at].gather(positions[owners == at] - self._starts[at], rows)
            if own.shape[1] == len(positions):
                return own
            block = np.empty((len(rows), len(positions))) if block is None else block
            block[:, owners == at] = own.toarray() if sparse.issparse(own) else own
        return np.empty((len(rows), 0)) if block is None else block

    def find_gaps(self, positions: np.ndarray) -> dict[int, np.ndarray]:
        owners = self._part_of(positions)
        return {
            start + position: rows
            for at, (start, part) in enumerate(self._placed())
            for position, rows in part.find_gaps(positions[owners == at] - start).items()
        }

    def left_out(self) -> list[Column]:
        """A matrix that describes has too many columns to list."""
        others = (
            start + at
            for start, part in [*self._placed()][1:]
            if part.is_table
            for at in range(part.header.width)
        )
        return [*self.main.left_out(), *map(self._column, others)]

    @property
    def naming_column(self) -> Column | None:
        start, part = self._naming_part()
        return part.naming_column and self._column(start + part.naming_column.position)

    def row_names(self, positions: Any) -> list[str]:
        if self._has_cell_names:
            return [shorten(cell_text(name)) for name in self.index[np.asarray(positions, np.intp)]]
        return self._naming_part()[1].row_names(positions)

    def _row_numbers(self, rows: np.ndarray) -> list[str]:
        return self._naming_part()[1]._row_numbers(rows)

    @property
    def _has_cell_names(self) -> bool:
        return self.main.index is not None and not self.main.backend and self.index.is_unique

    def _naming_part(self) -> tuple[int, Source]:
        named = (each for each in self._placed() if each[1].naming_column or each[1].index is not None)
        return next(named, (0, self.main))

    def _replace(self, columns: Mapping[int, Column], values: Mapping[int, Values]) -> None:
        raise TypeError("Only the main part is read anew.")

    def _extended(self, columns: Mapping[str, np.ndarray]) -> Any:
        """The user's table if that was clustered, or else the one that describes."""
        return (self._table or next((part for part in self._parts if part.is_table), self.main))._extended(
            columns
        )

    def _placed(self) -> Iterator[tuple[int, Source]]:
        return zip(self._starts.tolist(), self._parts, strict=False)

    def _part_of(self, positions: Any) -> Any:
        return self._starts.searchsorted(positions, "right") - 1

    def _column(self, position: int) -> Column:
        at = self._part_of(position)
        column = self._parts[at].columns[position - self._starts[at]]
        if not at:
            return column
        label = self.header.label(position)
        return replace(
            column, position=position, key=label, label=label, reason=column.reason or ONLY_DESCRIBES
        )


def described_by(source: Source, table: Source) -> Source:
    """``table`` has the same rows, in the same order."""
    joined = Described(source.main, [table, *(source.parts if isinstance(source, Described) else ())])
    joined.own_map = source.own_map
    return joined
