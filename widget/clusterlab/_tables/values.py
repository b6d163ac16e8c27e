"""The values of one table column, as numbers, text or groups, whichever library holds them."""

import datetime
import decimal
import re
from numbers import Real
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._tables.cached import cached
from clusterlab._tables.number_text import PLACEHOLDER, NumberText, looks_numeric, read_numbers
from clusterlab._tables.wording import cell_text

Kind = Literal["number", "flag", "date", "text"]

SAMPLE_SIZE = 1000
NUMPY_KINDS: dict[str, Kind] = {**dict.fromkeys("iuf", "number"), "b": "flag", "m": "date", "M": "date"}
NUMBER_TYPES = (Real, decimal.Decimal)


class Values:
    """One column, held as a narwhals Series or a 1-D array. What is derived from it is computed once."""

    def __init__(self, cells: nw.Series | np.ndarray, digits: int | None = None) -> None:
        self._cells = cells
        self._digits = digits or shown_digits(cells.dtype)
        self._dtype = cells.dtype if isinstance(cells, nw.Series) else None
        self.is_categorical = self._dtype in (nw.Categorical, nw.Enum)

    def __len__(self) -> int:
        return len(self._cells)

    def to_numpy(self) -> np.ndarray:
        return self._cells if isinstance(self._cells, np.ndarray) else self._cells.to_numpy()

    def objects(self, positions: np.ndarray | slice) -> list[Any]:
        """Python values, with None for every library's kind of missing value."""
        cells: Any = self._cells
        if isinstance(cells, np.ndarray):
            # Finer times than microseconds would come out of tolist() as plain integers.
            cells, letter = cells[positions], cells.dtype.kind
            values = (cells.astype(f"{letter}8[us]") if letter in "mM" else cells).tolist()
        elif cells.implementation.is_pyarrow() and not isinstance(positions, slice):
            values = [cells.item(row) for row in positions.tolist()]  # Arrow cannot gather string views.
        else:
            values = cells[positions].to_list()
        return [value if type(value) is str or not _is_missing(value) else None for value in values]

    def texts(self, positions: np.ndarray | slice) -> list[str]:
        cells = self.objects(positions)
        return [cell if type(cell) is str else cell_text(cell, self._digits) for cell in cells]

    @cached
    def kind(self) -> Kind:
        if self._dtype in (nw.Object, nw.Unknown) or self._cells.dtype == object:
            return self._kind_of_objects()
        if self._dtype is None:
            return NUMPY_KINDS.get(self.to_numpy().dtype.kind, "text")
        if self._dtype == nw.Boolean:
            return "flag"
        return "number" if self._dtype.is_numeric() else "date" if self._dtype.is_temporal() else "text"

    @cached
    def array(self) -> np.ndarray | None:
        """The column as numbers with NaN gaps, or None. It is a view, in its own dtype, where it can be."""
        if self.kind == "date":
            return None
        if self.kind == "text":
            if self.number_text is not None:
                return np.append(self.number_text.numbers, np.nan)[self.groups[0]]
            return None if self.sample or self.groups[1] else np.full(len(self), np.nan)
        cells = self._cells
        if isinstance(cells, nw.Series) and self._dtype not in (nw.Object, nw.Unknown):
            is_plain = self._dtype != nw.Decimal and not cells.null_count()
            cells = cells.to_numpy() if is_plain else cells.cast(nw.Float64).to_numpy()
        if isinstance(cells, np.ndarray) and cells.dtype != object:
            return cells
        return np.concatenate([np.array(self.objects(span), np.float64) for span in row_spans(len(self), 1)])

    @property
    def numbers(self) -> np.ndarray:
        """``array``, for a column that is known to have one."""
        assert self.array is not None
        return self.array

    @cached
    def sample(self) -> list[str]:
        """The text of the filled cells among evenly spread rows: enough to tell what the column is."""
        positions = np.linspace(0, len(self) - 1, min(len(self), SAMPLE_SIZE)).round().astype(np.intp)
        return [text for text in self.texts(positions) if text.strip()]

    def estimate_filled(self) -> int:
        return round(len(self.sample) * max(1, len(self) / SAMPLE_SIZE))

    @cached
    def number_text(self) -> NumberText | None:
        """How each level of ``groups`` reads as a number, if this is text that mostly holds numbers."""
        if self.kind != "text" or self.is_categorical or not looks_numeric(self.sample):
            return None
        return read_numbers(self.groups[1])

    @cached
    def groups(self) -> tuple[np.ndarray, list[str]]:
        """A code for each row (-1 where missing) and the levels in use, in their natural order."""
        if self.kind in ("number", "flag"):
            return self._number_groups()
        seen: dict[str, int] = {}
        codes = np.empty(len(self), np.int32)
        for span in row_spans(len(self), 1):
            texts = self.texts(span)
            for text in dict.fromkeys(texts):
                seen.setdefault(text, len(seen))
            codes[span] = np.fromiter(map(seen.__getitem__, texts), np.int32, len(texts))
        order = _natural_key if len(seen) <= SAMPLE_SIZE else str.casefold
        levels = sorted(filter(None, dict.fromkeys(map(str.strip, seen))), key=order)
        if isinstance(self._dtype, nw.Enum):  # Categories in a declared order.
            declared = {cell_text(category): rank for rank, category in enumerate(self._dtype.categories)}
            levels.sort(key=lambda text: declared.get(text, -1))
        ranks = {text: rank for rank, text in enumerate(levels)}
        return np.array([ranks.get(text.strip(), -1) for text in seen], np.int32)[codes], levels

    def words_around(self) -> tuple[list[tuple[int, str]], ...]:
        """The rows and texts above the first number and below the last, among numbers stored as text."""
        first, last = np.flatnonzero(~np.isnan(self.numbers))[[0, -1]].tolist()
        ends = (enumerate(self.texts(slice(a, b)), a) for a, b in [(0, first), (last + 1, len(self))])
        return tuple([cell for cell in end if not PLACEHOLDER.fullmatch(cell[1].strip())] for end in ends)

    def sort_keys(self, positions: np.ndarray) -> np.ndarray:
        """Floats in the order of these rows' values, with NaN where missing."""
        if self.array is not None:
            return self.array[positions].astype(np.float64)
        if isinstance(self._cells, nw.Series) and self._dtype in (nw.Datetime, nw.Date, nw.Duration):
            return self._cells[positions].rank("dense").cast(nw.Float64).to_numpy()
        codes = self.groups[0][positions]
        return np.where(codes < 0, np.nan, codes)

    def _number_groups(self) -> tuple[np.ndarray, list[str]]:
        distinct, firsts, codes = np.unique(self.numbers, return_index=True, return_inverse=True)
        codes[np.isnan(self.numbers)] = -1
        return codes.astype(np.int32), self.texts(firsts[~np.isnan(distinct)])

    def _kind_of_objects(self) -> Kind:
        types = {type(value) for span in row_spans(len(self), 1) for value in self.objects(span)} - {
            type(None)
        }
        if types and types <= {bool, np.bool_}:
            return "flag"
        if all(issubclass(each, NUMBER_TYPES) for each in types):
            return "number"
        times = (datetime.date, datetime.time, datetime.timedelta)
        return "date" if all(issubclass(each, times) for each in types) else "text"


def shown_digits(dtype: Any) -> int:
    """How many digits of a float to show, so that rounding error stays out of sight."""
    # Numbers among text are read back from their text, so those keep all the digits that are sure.
    return {"float16": 3, "float32": 7, "object": 15}.get(str(dtype).lower(), 12)


def _natural_key(text: str) -> str:
    """Puts "group 2" before "group 10". It is too slow for a column in which every row differs."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())


def _is_missing(value: Any) -> bool:
    # The names of pandas' markers are matched, since pandas need not be installed.
    return type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value)
