"""Signs that a file was not read as its author meant: each with its likely cause and the remedy."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clusterlab._tables.column import Column
from clusterlab._tables.layout_faults import (
    missing_header,
    shifted_columns,
    title_above_header,
    wrong_separator,
)
from clusterlab._tables.source import Source
from clusterlab._tables.table_source import TableSource
from clusterlab._tables.wording import cell_text, quote, quoted_listing, row_listing

TOTAL = re.compile(r"\W*(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|mean|average)\W*", re.I)
GAP_CODES = (-999, -999.9, -9999, -99999)
MOST_NOTES = 10
FEWEST_SUMMED_ROWS = 5


class Misreads(NamedTuple):
    """``fatal`` is set when no column can be trusted. ``totals_rows`` sum up the others."""

    fatal: str = ""
    of_table: Sequence[str] = ()
    totals_rows: Sequence[int] = ()
    of_columns: Sequence[tuple[Column, str, str]] = ()  # Numbers stored as text, with cause and remedy.

    def warnings(self, used: Collection[int]) -> list[str]:
        sentences = [*filter(None, [self.fatal]), *self.of_table]
        unused = [each for each in self.of_columns if each[0].position not in used]
        for remedy in dict.fromkeys(each[2] for each in unused):
            labels = [column.label for column, _, fix in unused if fix == remedy]
            cause = next(cause for _, cause, fix in unused if fix == remedy)
            verb = "holds numbers as text and is" if len(labels) == 1 else "hold numbers as text and are"
            sentences.append(f"{quoted_listing(labels)} {verb} left out. Likely cause: {cause}. {remedy}.")
        return sentences


def find_misreads(source: Source) -> Misreads:
    if not isinstance(source, TableSource):
        return Misreads()
    if fatal := wrong_separator(source) or title_above_header(source):
        return Misreads(fatal)
    columns = [column for column in source.columns if column.role == "measurement"]
    measured = [source.values(column.position).numbers for column in columns]
    of_table = [*missing_header(source), *shifted_columns(source), *_coded_gaps(columns, measured)]
    if totals := _totals_rows(source, measured):
        of_table.append(f"Row {totals[0]} looks like a totals row, and is set aside. Drop it from the table.")
    texts = [(each, *_text_cause(source, each)) for each in source.columns if each.role == "numbers-as-text"]
    return Misreads("", of_table, totals, texts)


def _text_cause(source: TableSource, column: Column) -> tuple[str, str]:
    values = source.values(column.position)
    text, (codes, levels) = values.number_text, values.groups
    assert text is not None
    if column.label.strip() in levels:
        repeats = row_listing(np.flatnonzero(codes == levels.index(column.label.strip())))
        return f"the header is repeated in {repeats}", "Drop it and convert the columns to numbers"
    if source.header.width > 1 and all(each.label.startswith(" ") for each in source.columns[1:]):
        return "a space after each separator", "Read the file with skipinitialspace=True"
    # A line of text spoils every column, while a stray cell spoils one.
    is_every_column = all(each.role != "measurement" for each in source.columns)
    if is_every_column and (headings := values.words_around()[0]):
        row, heading = headings[-1]
        cause = f"row {row} holds units or a second header ({quote(heading)})"
        return cause, f"Read the file with skiprows={list(range(1, row + 2))}"
    if is_every_column and (notes := values.words_around()[1]):
        row, note = notes[0]
        return f"a totals row or a note below the data ({quote(note)})", f"Read the file with nrows={row}"
    return text.cause, text.remedy


def _totals_rows(source: TableSource, measured: list[np.ndarray]) -> list[int]:
    """The last row with numbers, if it sums every column, or is labelled as a total and sums up one."""
    tail = np.arange(max(0, source.n_rows - len(source.blank_rows) - MOST_NOTES), source.n_rows)
    has_numbers = np.zeros(len(tail), bool)
    for numbers in measured:
        has_numbers |= np.isfinite(numbers[tail])
    if (last := int(tail[has_numbers].max(initial=0))) < 2:
        return []
    labels = [] if source.index is None else [cell_text(source.index[last])]
    worded = [each for each in source.left_out() if not each.usable or each.role == "identifier"]
    labels += [source.cells(each, [last])[0] for each in worded]
    filled = [numbers[: last + 1] for numbers in measured if np.isfinite(numbers[last])]
    if any(map(TOTAL.fullmatch, labels)):
        is_total = any(_ends_in(summary, each, 1e-2) for each in filled for summary in (np.sum, np.mean))
    else:
        is_long = len(filled) > 1 and last >= FEWEST_SUMMED_ROWS
        is_total = is_long and all(_ends_in(np.sum, each, 1e-4) for each in filled)
    return [last] if is_total else []


def _ends_in(summary: Callable[..., float], numbers: np.ndarray, tolerance: float) -> bool:
    above = numbers[:-1][np.isfinite(numbers[:-1])]
    with np.errstate(over="ignore"):
        expected = summary(above, dtype=float) if np.count_nonzero(above) > 1 else np.nan
    return math.isclose(expected, numbers[-1], rel_tol=tolerance)


def _coded_gaps(columns: list[Column], measured: list[np.ndarray]) -> Iterator[str]:
    """Numbers such as -999 that stand far below all the others."""
    found = defaultdict(list)
    for column, numbers in zip(columns, measured, strict=True):
        lowest = float(np.fmin.reduce(numbers))
        if lowest in GAP_CODES and not np.any((numbers > lowest) & (numbers < lowest / 2)):
            found[cell_text(lowest)].append(column.label)
    for code, labels in found.items():
        yield (
            f"The value {code} in {quoted_listing(labels)} counts as a number, but may stand for a gap. "
            f"If so, read the file with na_values=[{code}]."
        )
