"""The snapshot of the user's data that everything else reads."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clusterlab._tables.cells.column import Column, Header
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds import KINDS
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.read.frames import new_table
from clusterlab._tables.read.histogram import count_bins, count_levels, sample_rows
from clusterlab._tables.wording import LISTED, listing


class Source(ABC):
    """A private copy of a table or matrix. Positions count its rows from 0.

    Methods that take a column accept a ``Column``, its key or its label.
    """

    is_table = False
    is_sparse = False
    index: Any = None  # pandas' index, if there is one.
    backend: Any = None  # The library of the tables that are handed back.
    pictures: Any = None  # The rows themselves, if they were pictures.
    own_map: np.ndarray | None = None  # Two coordinates for each row that came with the data.
    holds_cells = False  # Whether it is an AnnData's matrix, for which the field has a usual preparation.
    blank_rows = np.empty(0, np.intp)  # The rows of a table that hold nothing at all.

    def __init__(self, n_rows: int, header: Header) -> None:
        self.n_rows = n_rows
        self.header = header
        # Set for a sample of a Dask collection: where its rows came from, and out of how many.
        self.sampled_rows: np.ndarray | None = None
        self.n_rows_in_full = n_rows
        self.kinds: Mapping[int, Kind] = {}
        """By position, the kinds that columns were given, and by which they have been read."""
        self.gap_codes: Mapping[int, tuple[float, ...]] = {}

    @property
    def main(self) -> "Source":
        """The part that can be clustered, whose columns come first, without what only describes it."""
        return self

    @property
    def terms(self) -> range:
        """The positions of the columns of a sparse matrix."""
        return range(self.header.width if self.is_sparse else 0)

    def with_main(self, main: "Source") -> "Source":
        return main

    @property
    def is_sampled(self) -> bool:
        return self.sampled_rows is not None

    @property
    @abstractmethod
    def columns(self) -> Sequence[Column]: ...

    @abstractmethod
    def values(self, position: int) -> Values: ...

    @abstractmethod
    def gather(self, positions: np.ndarray, rows: np.ndarray) -> Any:
        """These columns and sorted rows as a float64 matrix, which may be the snapshot itself."""

    @abstractmethod
    def find_gaps(self, positions: np.ndarray) -> dict[int, np.ndarray]:
        """For each of these columns that has missing or infinite values, the rows that have them."""

    @abstractmethod
    def left_out(self) -> list[Column]:
        """The columns that do not enter the distance by default."""

    @abstractmethod
    def _replace(self, columns: Mapping[int, Column], values: Mapping[int, Values]) -> None:
        """In a shallow copy, so nothing that it shares may be written to."""

    def reread(
        self,
        kinds: Mapping[int, Kind],
        gap_codes: Mapping[int, tuple[float, ...]],
        values: Mapping[int, Values],
    ) -> "Source":
        """The same table, with some columns as the ``values`` that these kinds and codes made of them."""
        columns = {
            at: replace(self.columns[at], role=kind.name, usable=_is_usable(values[at]), reason=kind.reason)
            for at, kind in kinds.items()
        }
        other = copy.copy(self)
        other.kinds, other.gap_codes = kinds, gap_codes
        other._replace(columns, values)
        return other

    def kind(self, column: Column) -> Kind:
        """How it is read and described."""
        if (fitted := self.kinds.get(column.position)) is not None:
            return fitted
        is_plain = column.role == "measurement" or not column.is_measured
        return Kind() if is_plain else KINDS[column.role].fit(self.values(column.position))

    def is_snapshot(self, matrix: Any) -> bool:
        """Whether ``gather`` returned the snapshot's own memory, which nothing may write to."""
        return False

    def column(self, name: Any) -> Column:
        return name if isinstance(name, Column) else self.columns[self.header.position(name)]

    @property
    def naming_column(self) -> Column | None:
        """The column that ``row_names`` reads, if any."""
        return None

    def row_names(self, positions: Any) -> list[str]:
        """Names that tell these rows from all others."""
        return [f"Row {number}" for number in self._row_numbers(np.asarray(positions, np.intp))]

    def row_listing(self, positions: np.ndarray) -> str:
        """Such as "row 3" or "rows 3 and 271", by the table's own index if it has one."""
        numbers = listing(self._row_numbers(positions[:LISTED]), len(positions))
        return f"row {numbers}" if len(positions) == 1 else f"rows {numbers}"

    def rows_numbered(self, number: int) -> np.ndarray:
        """A mask of the rows that notices call by this number."""
        if self.index is not None and self.index.dtype.kind in "iu" and not self.is_sampled:
            return np.asarray(self.index == number)
        return (np.arange(self.n_rows) if self.sampled_rows is None else self.sampled_rows) == number

    def cells(self, column: Any, positions: Any) -> list[str]:
        """The original values as display text, empty where missing."""
        return self._values_of(column).texts(np.asarray(positions, np.intp))

    def numbers(self, column: Any) -> np.ndarray:
        """A float64 copy in original units, with NaN for gaps and infinities."""
        array = self._values_of(column).array
        if array is None:
            raise TypeError(f"Column {self.column(column).label!r} does not hold numbers.")
        numbers = array.astype(np.float64)
        numbers[np.isinf(numbers)] = np.nan
        return numbers

    def medians(self, positions: np.ndarray, skipped: Any, n_middle: int = 1) -> np.ndarray:
        """The median of each of these columns, apart from its gaps and the skipped rows."""
        return np.array(
            [finite_median(np.delete(self.values(j).numbers, skipped), n_middle) for j in positions]
        )

    def groups(self, column: Any) -> tuple[np.ndarray, list[str]]:
        """A code for each row, -1 where missing, and the text of the levels in use."""
        codes, levels = self._values_of(column).groups
        return codes.copy(), list(levels)

    def histogram(self, column: Any) -> list[int]:
        """A few counts for a small picture, from a sample of the rows. It is empty for text and dates."""
        column, rows = self.column(column), sample_rows(self.n_rows)
        if self.is_sparse:
            return count_bins(self.gather(np.array([column.position]), rows).toarray())
        values = self.values(column.position)
        if column.role == "category":
            return count_levels(values.texts(rows))
        if values.number_text:
            return count_bins(values.number_text.read(values.texts(rows)))
        return count_bins(values.numbers[rows]) if values.kind in ("number", "flag") else []

    def sort_order(self, column: Any, positions: Any, descending: bool = False) -> np.ndarray:
        """The positions, ordered by a column. Ties keep their order, and missing values come last."""
        rows = np.asarray(positions, np.intp)
        return rows[order_by(self._values_of(column).sort_keys(rows), descending)]

    def with_columns(self, columns: Mapping[str, Any]) -> Any:
        """The user's table with these columns after its own. A name that is taken gets a suffix."""
        if self.is_sampled and not self.is_table:  # An array has no index to say where they were.
            columns = {"row": self.sampled_rows, **columns}
        added: dict[str, np.ndarray] = {}
        for name, cells in columns.items():
            if len(cells) != self.n_rows:
                raise ValueError(f"Column {name!r} has {len(cells):,} values for {self.n_rows:,} rows.")
            free, suffix = name, 1
            while self._is_taken(free) or free in added or (free != name and free in columns):
                suffix += 1
                free = f"{name}_{suffix}"
            added[free] = cells
        return self._extended(added)

    def new_table(self, columns: Mapping[str, Any]) -> Any:
        return new_table(columns, self.backend)

    def _row_numbers(self, rows: np.ndarray) -> list[str]:
        return [str(row) for row in (rows if self.sampled_rows is None else self.sampled_rows[rows])]

    def _extended(self, columns: Mapping[str, np.ndarray]) -> Any:
        shown = range(0 if self.is_sparse else self.header.width)
        return new_table({self.header.label(j): self.values(j).to_numpy() for j in shown} | dict(columns))

    def _is_taken(self, name: str) -> bool:
        # Under a MultiIndex, assigning to a top-level name would overwrite every column below it.
        tops = (each[0] for each in self.header.names or () if isinstance(each, tuple) and each)
        return not self.is_sparse and (self.header.find(name) is not None or name in tops)

    def _values_of(self, column: Any) -> Values:
        return self.values(self.column(column).position)


def _is_usable(values: Values) -> bool:
    return values.kind == "vectors" or values.array is not None


def finite_median(numbers: np.ndarray, n_middle: int = 1) -> float:
    """With ``n_middle``, the mean of at least that many values around it, which is no single row's."""
    finite = numbers[np.isfinite(numbers)].astype(np.float64)
    if not len(finite):
        return np.nan
    beside = max(0, len(finite) - n_middle) // 2
    middle = np.partition(finite, [beside, -1 - beside])[beside : len(finite) - beside]
    return float(middle[0] if middle[0] == middle[-1] else middle.mean())


def order_by(keys: np.ndarray, descending: bool) -> np.ndarray:
    """A stable order of float keys, with NaN last in either direction."""
    return np.argsort(-keys if descending else keys, kind="stable")
