"""The values of one table column, as numbers, text, groups or vectors, whichever library holds them."""

import copy
import datetime
import decimal
import re
from collections.abc import Collection
from itertools import filterfalse
from numbers import Real
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._cached import cached
from clusterlab._tables.cells.number_text import PLAIN, NumberText, judge_numbers, looks_numeric
from clusterlab._tables.cells.vectors import Vectors, holds_vectors, parse_vector, stack_vectors, vector_text
from clusterlab._tables.wording import cell_text

Form = Literal["number", "flag", "date", "text", "vectors"]

SAMPLE_SIZE = 1000
NUMPY_FORMS: dict[str, Form] = {**dict.fromkeys("iufm", "number"), "b": "flag", "M": "date"}
NUMBER_TYPES = (Real, decimal.Decimal)


class Values:
    """One column, held as a narwhals Series or an array. What is derived from it is computed once."""

    def __init__(self, cells: nw.Series | np.ndarray, digits: int | None = None) -> None:
        self._cells = cells
        self._digits = digits
        self._dtype = None if isinstance(cells, np.ndarray) else cells.dtype
        self.is_categorical = isinstance(self._dtype, nw.Categorical | nw.Enum) if self._dtype else False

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
        elif self._is_past_python:
            values = [
                None if np.isnat(time) else str(time).replace("T", " ") for time in self._times[positions]
            ]
        else:
            values = cells[positions].to_list()
        if _are_texts(values):
            return values
        return [value if type(value) is str or not _is_missing(value) else None for value in values]

    def texts(self, positions: np.ndarray | slice) -> list[str]:
        if self._stored_kind == "vectors":
            rows = self.objects(positions) if self.vectors.fault else self.vectors.matrix[positions]
            return [vector_text(row) for row in rows]
        cells, digits = self.objects(positions), self._digits or shown_digits(self._cells.dtype)
        if _are_texts(cells):
            return cells
        return [cell if type(cell) is str else cell_text(cell, digits) for cell in cells]

    @cached
    def kind(self) -> Form:
        """A cell of spaces is only a gap, though it makes a file's reader store the whole column as text."""
        is_padded = self._stored_kind == "text" and self._strays and all(map(str.isspace, self._strays))
        return "number" if is_padded else self._stored_kind

    @cached
    def array(self) -> np.ndarray | None:
        """The column as numbers with NaN gaps, or None. It is a view, in its own dtype, where it can be."""
        cells = self._cells
        if self._stored_kind in ("date", "vectors"):
            return None
        if self._stored_kind == "text":
            if self.reading is not None:
                return self.reading.read(self._distinct[1])[self._distinct[0]]
            return None if self.sample or self.groups[1] else np.full(len(self), np.nan)
        if self.is_duration:
            return self._days()
        if isinstance(cells, nw.Series) and self._dtype not in (nw.Object, nw.Unknown):
            is_plain = self._dtype not in (nw.Decimal, nw.Int128, nw.UInt128) and not cells.null_count()
            is_plain |= self._dtype in (nw.Int64, nw.UInt64)  # Arrow refuses a cast that would round them.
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
    def is_duration(self) -> bool:
        """Its numbers are then days."""
        if self._dtype not in (None, nw.Object, nw.Unknown):
            return self._dtype == nw.Duration
        if (cells := self.to_numpy()).dtype != object:
            return cells.dtype.kind == "m"
        return (
            isinstance(
                next((cell for cell in cells if cell is not None and not _is_missing(cell)), None),
                datetime.timedelta,
            )
            and self._stored_kind == "number"
        )

    @property
    def declared_order(self) -> list[str]:
        """The levels of an ordered categorical or an enum, lowest first."""
        cells: Any = self._cells
        if isinstance(self._dtype, nw.Enum):
            return [cell_text(level).strip() for level in self._dtype.categories]
        is_ordered = (
            self.is_categorical and cells.implementation.is_pyarrow() and cells.to_native().type.ordered
        )
        return [cell_text(level).strip() for level in cells.cat.get_categories()] if is_ordered else []

    def with_numbers(self, numbers: np.ndarray, keeps_reading: bool = False) -> "Values":
        """The same cells, standing for other numbers. ``keeps_reading`` if they come from its own."""
        other = Values(self._cells, self._digits)
        other.kind, other.array = "number", numbers
        other.number_text, other.reading = None, self.reading if keeps_reading else None
        return other

    def without(self, codes: Collection[float]) -> "Values":
        """With these numbers as gaps."""
        return self.with_numbers(np.where(np.isin(self.numbers, list(codes)), np.nan, self.numbers), True)

    @cached
    def vectors(self) -> Vectors:
        return stack_vectors(self.to_numpy())

    @cached
    def as_vectors(self) -> "Values":
        """Text that spells lists of numbers, as those lists."""
        lists = Values(np.fromiter(map(parse_vector, self.texts(slice(0, len(self)))), object, len(self)))
        lists._stored_kind = "vectors"
        return lists

    @cached
    def gaps(self) -> np.ndarray:
        """The rows whose number, or any part of whose vector, is missing or infinite."""
        if self.kind == "vectors":
            return self.vectors.gaps
        return (~np.isfinite(self.numbers)).nonzero()[0]

    @cached
    def is_empty(self) -> bool:
        if self.kind == "vectors":
            return len(self.gaps) == len(self) and bool(np.isnan(self.vectors.matrix).all())
        return self.array is not None and len(self.gaps) == len(self)

    def count_infinite(self, rows: np.ndarray) -> int:
        cells = self.vectors.matrix[rows] if self.kind == "vectors" else self.numbers[rows, None]
        return int(np.isinf(cells).any(axis=1).sum())

    @cached
    def sample(self) -> list[str]:
        """The text of the filled cells among evenly spread rows: enough to tell what the column is."""
        return [text for text in self.texts(self._sample_rows) if text.strip()]

    def count_in_sample(self) -> tuple[int, int]:
        """How many cells of the sample are filled, and how many of those differ. Numbers need no text."""
        if self._stored_kind != "number":
            return len(self.sample), len(set(self.sample))
        numbers = self.numbers[self._sample_rows]
        filled = numbers[~np.isnan(numbers)]
        return len(filled), len(np.unique(filled))

    def estimate_filled(self) -> int:
        return round(len(self.sample) * max(1, len(self) / SAMPLE_SIZE))

    @cached
    def number_text(self) -> NumberText | None:
        """How the sample reads, if this is text that mostly holds numbers."""
        if self.kind != "text" or self.is_categorical or not looks_numeric(self.sample):
            return None
        return judge_numbers(list(dict.fromkeys(self.sample + self._strays[:SAMPLE_SIZE])))

    @cached
    def reading(self) -> NumberText | None:
        """How all the cells read, if this is text that mostly holds numbers. It parses every one of them."""
        is_numbers = self._stored_kind == "text" and (self.kind == "number" or self.number_text)
        return judge_numbers(self._distinct[1]) if is_numbers else None

    def read_as(self, reading: NumberText) -> str | None:
        """Read any text as another column's was read, and return the first cell that does not fit."""
        if self._stored_kind != "text":
            return None
        codes, texts = self._distinct
        self.reading, self.array = reading, reading.read(texts)[codes]
        return reading.find_misfit(texts)

    def sketch(self) -> "Values":
        """What a role is judged on. Numbers stored as text come from the sample, stretched to full length."""
        if self.number_text is None:
            return self
        sketch, numbers = copy.copy(self), self.number_text.read(self.texts(self._sample_rows))
        sketch.array = numbers[np.arange(len(self)) * len(numbers) // len(self)]
        return sketch

    @cached
    def groups(self) -> tuple[np.ndarray, list[str]]:
        """A code for each row (-1 where missing) and the levels in use, in their natural order."""
        if self.kind in ("number", "flag"):
            return self._number_groups()
        codes, seen = self._distinct
        order = _natural_key if len(seen) <= SAMPLE_SIZE else str.casefold
        levels = sorted(filter(None, dict.fromkeys(map(str.strip, seen))), key=order)
        if declared := {level: rank for rank, level in enumerate(self.declared_order)}:
            levels.sort(key=lambda text: declared.get(text, -1))
        ranks = {text: rank for rank, text in enumerate(levels)}
        return np.array([ranks.get(text.strip(), -1) for text in seen], np.int32)[codes], levels

    def sort_keys(self, positions: np.ndarray) -> np.ndarray:
        """Floats in the order of these rows' values, with NaN where missing."""
        if self.array is not None:
            return self.array[positions].astype(np.float64)
        if isinstance(self._cells, nw.Series) and self._dtype in (nw.Datetime, nw.Date):
            return self._cells[positions].rank("dense").cast(nw.Float64).to_numpy()
        codes = self.groups[0][positions]
        return np.where(codes < 0, np.nan, codes)

    @cached
    def _times(self) -> np.ndarray:
        """None of a plain pandas column, whose own type for a cell holds any year."""
        cells: Any = self._cells
        if not cells.implementation.is_pandas_like():
            return cells.to_numpy()
        is_arrow = hasattr(cells.to_native().dtype, "pyarrow_dtype")
        return cells.to_native().array.__arrow_array__().to_numpy() if is_arrow else np.empty(0, "M8[s]")

    @cached
    def _is_past_python(self) -> bool:
        """Whether it has dates outside the years 1 to 9999, which Python's own types cannot hold."""
        if self._dtype not in (nw.Date, nw.Datetime) or self._times.dtype.kind != "M":
            return False
        years = self._times[~np.isnat(self._times)].astype("M8[Y]").astype(np.int64) + 1970
        return bool(((years < datetime.MINYEAR) | (years > datetime.MAXYEAR)).any())

    @property
    def _sample_rows(self) -> np.ndarray:
        return np.linspace(0, len(self) - 1, min(len(self), SAMPLE_SIZE)).round().astype(np.intp)

    @cached
    def _distinct(self) -> tuple[np.ndarray, list[str]]:
        """A code for each row, and the texts in the order in which they first appear."""
        seen: dict[str, int] = {}
        codes = np.empty(len(self), np.int32)
        for span in row_spans(len(self), 1):
            texts = self.texts(span)
            for text in dict.fromkeys(texts):
                seen.setdefault(text, len(seen))
            codes[span] = np.fromiter(map(seen.__getitem__, texts), np.int32, len(texts))
        return codes, list(seen)

    @cached
    def _strays(self) -> list[str]:
        """If the sample holds only plain numbers, the cells anywhere that made the column text."""
        if self.is_categorical or not self.sample or not all(map(PLAIN.fullmatch, self.sample)):
            return []
        texts = (text for span in row_spans(len(self), 1) for text in set(self.texts(span)))
        return sorted(set(filterfalse(PLAIN.fullmatch, texts)) - {""})

    @cached
    def _stored_kind(self) -> Form:
        dtype = self._dtype
        if dtype is None and (cells := self.to_numpy()).dtype != object:
            return "vectors" if cells.ndim == 2 else NUMPY_FORMS.get(cells.dtype.kind, "text")
        if dtype is None or dtype in (nw.Object, nw.Unknown):
            return self._kind_of_objects()
        if isinstance(dtype, nw.List | nw.Array):
            is_flat = len(getattr(dtype, "shape", [0])) == 1
            return "vectors" if is_flat and dtype.inner.is_numeric() else "text"
        if dtype == nw.Boolean:
            return "flag"
        if dtype.is_numeric() or dtype == nw.Duration:
            return "number"
        return "date" if dtype.is_temporal() else "text"

    def _days(self) -> np.ndarray:
        cells = self.to_numpy()
        if cells.dtype.kind != "m":
            cells = np.array(self.objects(slice(0, len(self))), "m8[us]")
        return cells / np.timedelta64(1, "D")

    def _number_groups(self) -> tuple[np.ndarray, list[str]]:
        distinct, firsts, codes = np.unique(self.numbers, return_index=True, return_inverse=True)
        codes[np.isnan(self.numbers)] = -1
        return codes.astype(np.int32), self.texts(firsts[~np.isnan(distinct)])

    def _kind_of_objects(self) -> Form:
        types: set[type] = set()
        for span in row_spans(len(self), 1):
            types |= set(map(type, self.objects(span))) - {type(None)}
            if str in types:
                return "text"
        if types and types <= {list, tuple, np.ndarray}:
            return "vectors" if holds_vectors(self.to_numpy()) else "text"
        if types and types <= {bool, np.bool_}:
            return "flag"
        if any(all(issubclass(each, of) for each in types) for of in (NUMBER_TYPES, datetime.timedelta)):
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


def _are_texts(cells: list[Any]) -> bool:
    """It is several times quicker than a loop over them."""
    return set(map(type, cells)) == {str}


def _is_missing(value: Any) -> bool:
    # The names of pandas' markers are matched, since pandas need not be installed.
    return type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value)
