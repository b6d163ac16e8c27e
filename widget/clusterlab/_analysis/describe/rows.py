"""The parts of a page of rows: their order, their columns' order, and their original values as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterlab._analysis.core.space import FittedSpace, sample_rows
from clusterlab._analysis.describe.groups import is_wide_sparse, largest
from clusterlab._tables import Column, Source
from clusterlab._tables.cells.values import SAMPLE_SIZE
from clusterlab._tables.prepare.misreads import totals_rows
from clusterlab._tables.read.source import order_by
from clusterlab._tables.wording import cell_text, quoted_listing, shorten

MOST_TERMS = 8
LONGEST_CELL = 10_000
PROSE_LENGTH = 30
"""Longer text is wrapped rather than kept on one line."""
LONGEST_EXACT_NUMBER, SPREAD_DIGITS = 9, 4
"""Longer numbers are rounded, to the decimal place at which their column's spread has so many digits."""


@dataclass(frozen=True)
class PageColumn:
    """``exact`` has the cells before rounding, if they were rounded."""

    label: str
    kind: Literal["number", "text", "prose"]
    cells: tuple[str, ...]
    exact: tuple[str, ...] | None = None


def sort_rows(
    space: FittedSpace,
    positions: np.ndarray,
    sort: Sequence[str] | None,
    descending: bool,
    extras: Mapping[str, np.ndarray],
) -> np.ndarray:
    """Input positions, ordered by ("column", label), or by ("extra", name), which only kept rows have."""
    if sort is None:
        return positions
    if sort[0] == "column":
        return space.source.sort_order(sort[1], positions, descending)
    keys = space.for_input_rows(extras[sort[1]], np.nan)
    return positions[order_by(keys[positions], descending)]


def order_columns(space: FittedSpace, first: Sequence[int], telling: Sequence[int]) -> np.ndarray:
    """Every column's position: ``first``, texts, ``telling``, the clustered ones, the rest, and vectors."""
    source, left_out = space.source, space.source.left_out()
    texts = [column.position for column in left_out if column.role == "text"]
    dull = [column.position for column in left_out if column.role in ("vectors", "constant")]
    listed = np.concatenate([first, texts, telling, space.prepared.positions, np.arange(source.header.width)])
    order = listed[np.sort(np.unique(listed, return_index=True)[1])].astype(np.intp)
    order = order[~np.isin(order, [column.position for column in left_out if column.role == "image"])]
    return order[np.argsort(np.isin(order, dull) & ~np.isin(order, first), kind="stable")]


def read_columns(source: Source, columns: np.ndarray, positions: np.ndarray) -> list[PageColumn]:
    terms = np.array([at for at in columns.tolist() if at in source.terms], np.intp)
    read = {}
    if len(terms):  # Taking one whole column of a sparse matrix reads all of the matrix.
        in_order, places = np.unique(positions, return_inverse=True)
        for at, numbers in zip(
            terms.tolist(), source.gather(terms, in_order).toarray()[places].T, strict=True
        ):
            read[at] = _numbers_column(source.header.label(at), [*map(cell_text, numbers)], numbers, numbers)
    return [read.get(at) or _read_column(source, source.columns[at], positions) for at in columns.tolist()]


def top_terms(space: FittedSpace, positions: np.ndarray) -> list[str] | None:
    """Each row's heaviest terms, for data that those describe better than its columns do."""
    if not is_wide_sparse(space.prepared):
        return None
    source, used = space.source, space.prepared.positions
    rows = (source.gather(used, positions[at : at + 1]) for at in range(len(positions)))
    return [
        ", ".join(source.header.label(used[row.indices[at]]) for at in largest(abs(row.data), MOST_TERMS))
        for row in rows
    ]


def why_set_aside(space: FittedSpace, positions: np.ndarray) -> list[str]:
    source, prepared, asked = space.source, space.prepared, set(space.chosen.set_aside or ())
    categories = [column.position for column in source.left_out() if not column.usable]
    categories += [source.column(key).position for key in space.settled.categories or ()]
    gaps = (
        source.find_gaps(np.setdiff1d(prepared.positions, categories)) if prepared.missing == "drop" else {}
    )
    has_gap = {source.header.label(at): np.isin(positions, rows) for at, rows in gaps.items()}
    totals = set(totals_rows(source.main))

    def reason(at: int, position: int) -> str:
        if position in asked:
            return "At your request"
        if position in totals:
            return "A row of totals"
        if position in source.blank_rows:
            return "An empty row"
        lacking = [label for label, rows in has_gap.items() if rows[at]]
        return f"No usable value for {quoted_listing(lacking)}" if lacking else "No direction to measure"

    return [reason(at, position) for at, position in enumerate(positions.tolist())]


def _read_column(source: Source, column: Column, positions: np.ndarray) -> PageColumn:
    values, texts = source.values(column.position), source.cells(column, positions)
    if values.kind == "number" and column.role != "ordered" and not values.is_duration:
        sample = values.numbers[sample_rows(source.n_rows, SAMPLE_SIZE)]
        return _numbers_column(column.label, texts, values.numbers[positions], sample)
    is_prose = values.kind == "text" and max(map(len, texts), default=0) > PROSE_LENGTH
    cells = tuple(shorten(text, LONGEST_CELL) for text in texts)
    return PageColumn(column.label, "prose" if is_prose else "text", cells)


def _numbers_column(label: str, texts: list[str], numbers: np.ndarray, sample: np.ndarray) -> PageColumn:
    if not any(len(text.lstrip("-")) > LONGEST_EXACT_NUMBER and "." in text for text in texts):
        return PageColumn(label, "number", tuple(texts))
    # Quartiles of the distinct values, which neither an outlier nor a run of zeros can sway.
    distinct = np.unique(np.concatenate([sample, numbers]).astype(np.float64))
    low, high = np.percentile(distinct[np.isfinite(distinct)], [25, 75])
    place = int(np.floor(np.log10(high - low or abs(high) or 1)))

    def rounded(text: str, number: float) -> str:
        if not np.isfinite(number) or number == 0:
            return text
        size, decimals = int(np.floor(np.log10(abs(number)))), max(0, SPREAD_DIGITS - 1 - place)
        if size >= 15 or size < -4:
            return f"{number:.{min(11, SPREAD_DIGITS - 1 + max(0, size - place))}e}"
        return f"{number:.{max(decimals, -size)}f}"  # What is not 0 never reads as 0.

    return PageColumn(label, "number", tuple(map(rounded, texts, numbers.tolist())), tuple(texts))
