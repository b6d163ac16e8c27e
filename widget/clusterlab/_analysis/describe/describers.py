"""Which of the table's columns can say something about a group of rows, clustered or not, and how.

Such a column is a *describer*. Identifiers, constants, most dates and the coordinates of vectors are none.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace, sample_rows
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.describe.groups import MOST_SHOWN_COLUMNS
from clusterlab._analysis.describe.portraits import is_portrayed
from clusterlab._analysis.describe.words import words_in
from clusterlab._arrays import as_slice, row_spans
from clusterlab._tables import Column, Source
from clusterlab._tables.kinds import KINDS
from clusterlab._tables.kinds.base import Kind

Form = Literal["amount", "flag", "category", "text"]

JUDGED_ROWS = 10_000
SKEWED = 1.0
"""Past this skewness a mean is not typical of its rows."""
MOST_OUTCOMES = 2
"""So few yes-or-no columns among other kinds are likely to be outcomes, such as whether a customer left."""
FEWEST_WORDS = 3
"""Text with fewer words to a cell is names or codes."""


@dataclass(frozen=True, eq=False)
class Describer:
    column: Column
    kind: Form
    """A flag holds only 0 and 1."""
    is_clustered: bool
    is_skewed: bool = False
    words: Kind = field(default_factory=Kind)
    """The column's own kind, which words its figures."""
    is_term: bool = False
    """Whether it is one of a vocabulary or the like, which a row has or lacks."""
    is_count: bool = False
    """Whether it holds whole numbers, none of them negative."""

    @property
    def label(self) -> str:
        return self.column.label

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("amount", "flag")


@stage(None)
def find_describers(space: FittedSpace) -> tuple[Describer, ...]:
    """In the table's order. A wide sparse matrix has too many terms to list: see ``describe_terms``."""
    source, clustered = space.source, set(space.prepared.positions.tolist())
    marked = {source.column(key).position for key in space.settled.categories or ()}
    terms = source.terms if has_terms(space) else range(0)
    columns = [source.columns[at] for at in (*range(terms.start), *range(terms.stop, source.header.width))]
    if space.measured.given is not None or is_portrayed(space):
        columns = [column for column in columns if column.position not in clustered]
    kinds = {
        each: "category" if each.position in marked else _kind(source, each, each.position in clustered)
        for each in columns
    }
    numeric = [column for column, kind in kinds.items() if kind == "amount"]
    if "text" in kinds.values():
        numeric = _without_coordinates(numeric)
    found = [
        Describer(column, kind, column.position in clustered)
        for column, kind in kinds.items()
        if kind and kind != "amount"
    ]
    found += _judge_numbers(space, numeric, clustered)
    return tuple(sorted(found, key=lambda each: each.column.position))


def has_terms(space: FittedSpace) -> bool:
    """Whether some columns are the terms of a wide sparse matrix, such as a vocabulary."""
    return len(space.source.terms) > MOST_SHOWN_COLUMNS


def describe_terms(space: FittedSpace, positions: Iterable[int]) -> list[Describer]:
    wanted = np.array(sorted(at for at in positions if at in space.source.terms))
    places = zip(wanted.astype(int).tolist(), np.isin(wanted, space.prepared.positions).tolist(), strict=True)
    return [
        Describer(space.source.columns[at], "amount", is_clustered, is_term=True)
        for at, is_clustered in places
    ]


def describer_of(space: FittedSpace, position: int) -> Describer | None:
    candidates = (*find_describers(space), *(describe_terms(space, [position]) if has_terms(space) else ()))
    return next((each for each in candidates if each.column.position == position), None)


def read_numbers(space: FittedSpace, columns: Sequence[Column], rows: np.ndarray | slice) -> np.ndarray:
    """A dense copy of these sorted kept rows, with a line for each column and NaN for gaps."""
    block = space.source.gather(np.array([each.position for each in columns]), space.prepared.rows[rows])
    block = np.array((block.toarray() if sparse.issparse(block) else block).T, order="C")
    block[np.isinf(block)] = np.nan
    return block


def whole_columns(space: FittedSpace, columns: Sequence[Column]) -> Iterator[np.ndarray]:
    """Each numeric column on the kept rows, as stored. Nothing may write to them."""
    source, rows = space.source, space.prepared.rows
    terms = {
        at: place
        for place, at in enumerate(dict.fromkeys(c.position for c in columns if c.position in source.terms))
    }
    by_column: Any = source.gather(np.array([*terms]), rows).tocsc() if terms else None
    for column in columns:
        if column.position in terms:
            yield by_column[:, [terms[column.position]]].toarray()[:, 0]
        else:
            yield source.values(column.position).numbers[as_slice(rows)]


def read_levels(space: FittedSpace, column: Column) -> tuple[np.ndarray, list[str]]:
    """A category's code for each kept row, with -1 for a gap, and its levels. Nothing may write to them."""
    values = space.source.values(column.position)
    codes, levels = space.source.kind(column).levels(values) or values.groups
    return codes[as_slice(space.prepared.rows)], levels


def yes_level(levels: Sequence[str]) -> int | None:
    """For a category that answers a question, the place of its yes."""
    folded = [level.casefold() for level in levels]
    pairs = (("no", "yes"), ("n", "y"), ("false", "true"), ("0", "1"))
    return next((folded.index(yes) for no, yes in pairs if sorted(folded) == [no, yes]), None)


def _kind(source: Source, column: Column, is_clustered: bool) -> Form | None:
    if column.role == "measurement":
        return "amount"
    if column.role in ("vectors", "constant", "image"):
        return None
    values = source.values(column.position)
    if column.is_measured and source.kind(column).levels(values):
        return "category"
    if column.role == "category":
        return "amount" if values.kind == "flag" else "category"
    if is_clustered:
        return "amount" if column.usable else "category"
    if not KINDS[column.role].describes:
        return None
    if column.usable and column.role != "date":
        return "amount"
    if not (sample := values.sample):
        return None
    if 4 * len(set(sample)) <= len(sample):  # Few values that recur, such as years or towns.
        return "category"
    is_prose = column.role != "date" and np.mean([len(words_in(text)) for text in sample]) >= FEWEST_WORDS
    return "text" if is_prose else None


def _without_coordinates(columns: list[Column]) -> list[Column]:
    """Beside a text, a long run of columns such as e0, e1, e2 is its embedding."""
    by_stem = defaultdict(list)
    for column in columns:
        by_stem[re.sub(r"\d+", "#", column.label)].append(column)
    return [column for family in by_stem.values() if len(family) <= MOST_SHOWN_COLUMNS for column in family]


def _judge_numbers(space: FittedSpace, columns: list[Column], clustered: set[int]) -> Iterator[Describer]:
    rows = sample_rows(space.n_rows, JUDGED_ROWS)
    for span in row_spans(len(columns), len(rows), 1 << 18, 1):
        block = read_numbers(space, columns[span], rows)
        ends = np.fmin.reduce(block, axis=1, keepdims=True), np.fmax.reduce(block, axis=1, keepdims=True)
        has_middle = np.count_nonzero((block > ends[0]) & (block < ends[1]), axis=1)
        are_counts = (ends[0][:, 0] >= 0) & ~(block > np.floor(block)).any(axis=1)
        for column, is_varied, is_skewed, is_count in zip(
            columns[span], has_middle, _are_skewed(block), are_counts, strict=True
        ):
            words, is_clustered = space.source.kind(column), column.position in clustered
            if is_varied:
                is_count = is_count and column.role == "measurement"
                yield Describer(
                    column, "amount", is_clustered, bool(is_skewed), words, is_count=bool(is_count)
                )
            elif kind := _kind_of_few_values(space, column):
                yield Describer(column, kind, is_clustered, words=words)


def _kind_of_few_values(space: FittedSpace, column: Column) -> Form | None:
    (values,) = whole_columns(space, [column])
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    low, high = float(values.min()), float(values.max())
    if np.isclose(low, high, rtol=1e-14, atol=0):
        return None
    if ((values > low) & (values < high)).any():
        return "amount"
    if (low, high) == (0, 1):
        return "flag"
    return "category" if low.is_integer() and high == low + 1 else "amount"


def _are_skewed(block: np.ndarray) -> np.ndarray:
    """A column that is mostly one value does not count, since its median is that value in most groups."""
    is_known = ~np.isnan(block)
    counts = is_known.sum(axis=1)
    medians = np.sort(block, axis=1)[np.arange(len(block)), counts // 2]
    with np.errstate(all="ignore"):
        offsets = np.where(is_known, block - (np.nansum(block, axis=1) / counts)[:, None], 0)
        offsets /= abs(offsets).max(axis=1, keepdims=True)
        squares = offsets * offsets
        skews = np.vecdot(squares, offsets) / counts / (squares.sum(axis=1) / counts) ** 1.5
    return (abs(skews) > SKEWED) & (2 * (block == medians[:, None]).sum(axis=1) < counts)
