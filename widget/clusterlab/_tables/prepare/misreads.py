"""Findings that a file was not read as its author meant. Each names the cause."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

import numpy as np

from clusterlab._findings import MISLEADING, MISREAD, WORTH_A_LOOK, Finding
from clusterlab._tables.cells.column import Column
from clusterlab._tables.cells.number_text import PLACEHOLDER
from clusterlab._tables.prepare.gap_codes import is_far_code
from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import LISTED, cell_text, listing, quote, quoted_listing

SEPARATORS = {";": ("semicolons", ";"), "\t": ("tabs", r"\t"), "|": ("bars", "|"), ",": ("commas", ",")}
SPACED_NUMBERS = re.compile(r"(?:.*\s)?-?[\d.]+\s+-?[\d.]+(?:\s.*)?")
MADE_UP_NAME = re.compile(r"Unnamed: \d+.*|_duplicated_\d+|column_\d+")
NUMBER_NAME = re.compile(r"(-?\d+(?:\.\d+)?)(?:\.\d+)?")  # pandas names a second 0.5 "0.5.1".
TOTAL = re.compile(r"\W*(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|mean|average)\W*", re.I)
TOP_ROWS, MOST_NOTES, FEWEST_SUMMED_ROWS = 50, 10, 5
MOST_ROWS_BY_BUTTON = 1000  # They are listed in the settings, and so in exported code.


def layout_fault(source: Source) -> str:
    """Why no column of a table can be trusted, or nothing."""
    return (_wrong_separator(source) or _title_above_header(source)) if source.is_table else ""


def find_misreads(
    source: Source, used: np.ndarray, rows: np.ndarray, set_aside: list[int], marked: Collection[int]
) -> Iterator[Finding]:
    """``used`` and ``rows`` are the positions that are clustered, and ``marked`` the user's categories."""
    if not source.is_table:
        return
    if fault := layout_fault(source):
        yield Finding("layout", fault, MISREAD)
        return
    columns = [source.columns[position] for position in used.tolist()]
    if text := _missing_header(source):
        yield Finding("missing header", text, MISREAD)
    if text := _shifted_columns(source):
        yield Finding("shifted columns", text, MISREAD)
    yield from _coded_gaps(source, columns, rows, set_aside)
    for row in set(totals_rows(source)).difference(set_aside):
        name = source.row_listing(np.array([row])).removeprefix("row ")
        text = f"Row {name} looks like a totals row, and is set aside. Drop it from the table."
        yield Finding("totals row", text, WORTH_A_LOOK)
    if all(column.role != "vectors" for column in columns):  # Beside vectors, numbers only describe the rows.
        yield from number_text_findings(source, columns, marked)
    for column in source.left_out():
        if column.role == "vectors" and not column.usable:
            yield Finding(
                "unusable vectors",
                f"{quote(column.label)} is left out, as it has {column.reason}.",
                WORTH_A_LOOK,
            )


def number_text_findings(source: Source, used: list[Column], marked: Collection[int]) -> Iterator[Finding]:
    """The columns of numbers stored as text that are left out, with a button if their reading is certain."""
    by_remedy, settled = defaultdict(list), {*marked, *(column.position for column in used)}
    for column in source.left_out():
        if column.role == "numbers-as-text" and column.position not in settled:
            text = source.values(column.position).number_text
            assert text is not None
            by_remedy[text.remedy].append((column, text.cause))
    for remedy, found in by_remedy.items():
        if len(found) == 1:
            said = f"{quote(found[0][0].label)} holds numbers as text, with {found[0][1]}, and is left out."
        else:
            each = [f"{quote(column.label)} (with {cause})" for column, cause in found[:LISTED]]
            said = f"{listing(each, len(found))} hold numbers as text, and are left out."
        if remedy:
            yield Finding("numbers as text", f"{said} {remedy}.", MISLEADING)
        else:
            keys = [column.key for column in [*used, *(column for column, _ in found)]]
            yield Finding("numbers as text", said, MISLEADING, "Read as numbers", {"columns": keys})


def lines_of_text(source: Source) -> str:
    """The rows that have words in every column of numbers, and so turned them all into text."""
    columns = [column for column in source.left_out() if column.role == "numbers-as-text"]
    if len(columns) < 2:
        return ""
    rows = np.flatnonzero(np.all([np.isnan(source.numbers(column)) for column in columns], axis=0))
    words = np.array([text.strip() for text in source.cells(columns[0], rows)], object)
    if not (is_word := np.array([not PLACEHOLDER.fullmatch(text) for text in words], bool)).any():
        return ""
    where = f"{quote(words[is_word][0])} in {source.row_listing(rows[is_word])}"
    return (
        f"A line of text is among the data ({where}), "
        "such as a header, units or a note. Read the file without it, using skiprows or nrows."
    )


def totals_rows(source: Source) -> list[int]:
    """The last row with numbers, if it sums every column, or is labelled as a total and sums up one."""
    measured = _measured(source) if source.is_table else []
    if not measured:
        return []
    tail = np.arange(max(0, source.n_rows - len(source.blank_rows) - MOST_NOTES), source.n_rows)
    is_filled = np.isfinite(source.gather(np.array([column.position for column in measured]), tail))
    if (last := int(tail[is_filled.any(axis=1)].max(initial=0))) < 2:
        return []
    labels = [] if source.index is None else [cell_text(source.index[last])]
    worded = [each for each in source.left_out() if not each.usable or each.role == "identifier"]
    labels += [source.cells(each, [last])[0] for each in worded]
    filled = [measured[j].position for j in np.flatnonzero(is_filled[last - tail[0]]).tolist()]
    columns = (source.values(position).numbers[: last + 1] for position in filled)
    if any(map(TOTAL.fullmatch, labels)):
        is_total = any(_ends_in(summary, each, 1e-2) for each in columns for summary in (np.sum, np.mean))
    else:
        is_long = len(filled) > 1 and last >= FEWEST_SUMMED_ROWS
        is_total = is_long and all(_ends_in(np.sum, each, 1e-4) for each in columns)
    return [last] if is_total else []


def _ends_in(summary: Callable[..., float], numbers: np.ndarray, tolerance: float) -> bool:
    above = numbers[:-1][np.isfinite(numbers[:-1])]
    with np.errstate(over="ignore"):
        expected = summary(above, dtype=float) if np.count_nonzero(above) > 1 else np.nan
    return math.isclose(expected, numbers[-1], rel_tol=tolerance)


def _measured(source: Source) -> list[Column]:
    return [column for column in source.columns if column.role == "measurement"]


def _wrong_separator(source: Source) -> str:
    is_alone, rows = source.header.width == 1, np.arange(min(source.n_rows, TOP_ROWS))
    opening = "The table seems to be read with the wrong separator: its rows still hold"
    for column in source.columns:
        # A title line above the header leaves the separators in the cells alone.
        marks = [mark for mark in ";\t|" if is_alone or column.label.count(mark) > 1]
        if is_alone and "," in column.label and column.role != "numbers-as-text":
            marks.append(",")
        for mark in marks:
            lines = source.cells(column, rows)
            if source.index is not None:  # pandas moves the fields that have no heading into the index.
                lines = [cell_text(name) + line for name, line in zip(source.index[rows], lines, strict=True)]
            sign = re.escape(mark)
            has_fields = re.compile(sign if mark in column.label else rf"\d\W?{sign}|{sign}\W?\d")
            if 2 * sum(bool(has_fields.search(line)) for line in lines) > len(lines):
                name, option = SEPARATORS[mark]
                return (
                    f"{opening} {name}, under the heading {quote(column.label)}. "
                    f'Read the file with sep="{option}", and with decimal="," if it has decimal commas.'
                )
    if is_alone and source.columns[0].role in ("text", "category"):
        sample = source.values(0).sample
        if 2 * sum(bool(SPACED_NUMBERS.fullmatch(text[:200])) for text in sample) > len(sample):
            return rf'{opening} numbers with spaces between them. Read the file with sep=r"\s+".'
    return ""


def _title_above_header(source: Source) -> str:
    """A title leaves no column numeric, and its line has fewer headings than the rows have fields."""
    if any(source.values(each.position).kind != "text" and each.reason != "empty" for each in source.columns):
        return ""
    is_made_up = [bool(MADE_UP_NAME.fullmatch(column.label)) for column in source.columns]
    has_overflowed = source.index is not None and source.index.nlevels > 1 and not any(source.index.names)
    if not has_overflowed and (is_made_up[0] or 2 * sum(is_made_up) < len(is_made_up)):
        return ""
    return (
        f"The rows have more fields than the header, so {quote(source.columns[0].label)} is probably a title "
        "above the real header. Read the file with skiprows set to the number of lines above the header."
    )


def _missing_header(source: Source) -> str:
    measured, numbers = _measured(source), []
    for column in measured:
        if not (match := isinstance(column.key, str) and NUMBER_NAME.fullmatch(column.key)):
            return ""
        numbers.append(float(match[1]))
    if not numbers or (len(numbers) > 1 and (np.diff(numbers) == 1).all()):
        return ""
    for column, number in zip(measured, numbers, strict=True):
        lowest, highest = np.nanmin(cells := source.numbers(column)), np.nanmax(cells)
        if not lowest - (highest - lowest) <= number <= highest + (highest - lowest):
            return ""
    return (
        f"The column names ({quoted_listing([column.label for column in measured])}) look like a row of "
        "data. If the file has no header, read it with header=None."
    )


def _shifted_columns(source: Source) -> str:
    index, last = source.index, source.columns[-1]
    if index is None or any(index.names) or last.reason != "empty" or MADE_UP_NAME.fullmatch(last.label):
        return ""
    if index.dtype.kind in "iu" and index[0] == 0:
        return ""
    return (
        f"The last column, {quote(last.label)}, is empty and the index has no name. If the file's rows "
        "end in a separator, every column has moved one place left: read it with index_col=False."
    )


def _coded_gaps(
    source: Source, used: list[Column], rows: np.ndarray, set_aside: list[int]
) -> Iterator[Finding]:
    """Numbers such as -999 that stand far below all the others."""
    found: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for column in (column for column in used if column.role == "measurement"):
        numbers = source.values(column.position).numbers
        lowest = float(np.fmin.reduce(numbers))
        if is_far_code(numbers, lowest) and len(coded := rows[numbers[rows] == lowest]):
            found[cell_text(lowest)][column.label] = coded
    for code, by_label in found.items():
        text = (
            f"The value {code} in {quoted_listing(list(by_label))} counts as a number, but may stand for a "
            f"gap. If so, read the file with na_values=[{code}]."
        )
        aside = sorted({*set_aside, *np.concatenate(list(by_label.values())).tolist()})
        button = ("Set those rows aside", {"set_aside": aside}) if len(aside) <= MOST_ROWS_BY_BUTTON else ()
        yield Finding("coded gaps", text, MISREAD, *button)
