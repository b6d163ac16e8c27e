"""Signs that a file was not read as its author meant: each with its likely cause and the remedy."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from clusterlab._tables.column import Column
from clusterlab._tables.number_text import PLACEHOLDER
from clusterlab._tables.source import Source
from clusterlab._tables.table_source import TableSource
from clusterlab._tables.wording import cell_text, quote, quoted_listing, row_listing

SEPARATORS = {";": ("semicolons", ";"), "\t": ("tabs", r"\t"), "|": ("bars", "|"), ",": ("commas", ",")}
SPACED_NUMBERS = re.compile(r"(?:.*\s)?-?[\d.]+\s+-?[\d.]+(?:\s.*)?")
MADE_UP_NAME = re.compile(r"Unnamed: \d+.*|_duplicated_\d+|column_\d+")
TOTAL = re.compile(r"\W*(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|mean|average)\W*", re.I)
TOP_ROWS = 10
FEWEST_SUMMED_ROWS = 5


@dataclass(frozen=True)
class Misreads:
    """``fatal`` is set when no column can be trusted. ``totals_rows`` sum up the others."""

    fatal: str = ""
    of_table: list[str] = field(default_factory=list)
    totals_rows: list[int] = field(default_factory=list)
    of_columns: dict[tuple[str, str], list[Column]] = field(default_factory=dict)

    def warnings(self, used: Collection[int]) -> list[str]:
        sentences = [*filter(None, [self.fatal]), *self.of_table]
        for (cause, remedy), columns in self.of_columns.items():
            if unused := [column.label for column in columns if column.position not in used]:
                verb = "holds numbers as text and is" if len(unused) == 1 else "hold numbers as text and are"
                sentences.append(
                    f"{quoted_listing(unused)} {verb} left out. Likely cause: {cause}. {remedy}."
                )
        return sentences


def find_misreads(source: Source) -> Misreads:
    if not isinstance(source, TableSource):
        return Misreads()
    if fatal := _wrong_separator(source):
        return Misreads(fatal)
    totals = _totals_rows(source)
    of_table = [*_missing_header(source), *_shifted_columns(source)]
    if totals:
        of_table.append(
            f"The last row ({row_listing(np.array(totals))}) looks like a totals row, and is set aside. "
            "Drop it from the table."
        )
    return Misreads("", of_table, totals, _text_causes(source))


def _wrong_separator(source: TableSource) -> str:
    for column in source.columns:
        is_alone = source.header.width == 1
        for separator, (name, option) in SEPARATORS.items():
            # A title line above the header leaves the separators in the cells alone.
            if (is_alone or (column.label.count(separator) > 1 and separator != ",")) and _splits_rows(
                source, column, separator
            ):
                return (
                    f"The table seems to be read with the wrong separator: its rows still hold {name}, under "
                    f'the heading {quote(column.label)}. Read the file with sep="{option}", and with '
                    'decimal="," if it has decimal commas.'
                )
        if is_alone and column.role == "text":
            sample = source.values(0).sample
            if 2 * sum(bool(SPACED_NUMBERS.fullmatch(text[:200])) for text in sample) > len(sample):
                return (
                    "The table seems to be read with the wrong separator: its one column holds numbers "
                    r'with spaces between them. Read the file with sep=r"\s+".'
                )
    return ""


def _splits_rows(source: TableSource, column: Column, separator: str) -> bool:
    if separator == "," and (separator not in column.label or column.role == "numbers-as-text"):
        return False
    rows = np.arange(min(source.n_rows, 5 * TOP_ROWS))
    lines = source.cells(column, rows)
    if source.index is not None:  # pandas moves the fields that have no heading into the index.
        lines = [cell_text(name) + line for name, line in zip(source.index[rows], lines, strict=True)]
    has_fields = re.compile(rf"\d\W?{re.escape(separator)}|{re.escape(separator)}\W?\d")
    return 2 * sum(bool(has_fields.search(line)) for line in lines) > len(lines)


def _text_causes(source: TableSource) -> dict[tuple[str, str], list[Column]]:
    """The columns of numbers stored as text, grouped by cause and remedy."""
    groups: dict[str, list[Column]] = defaultdict(list)
    causes: dict[str, str] = {}
    for column in source.columns:
        if column.role == "numbers-as-text":
            cause, remedy = _text_cause(source, column)
            causes.setdefault(remedy, cause)
            groups[remedy].append(column)
    return {(causes[remedy], remedy): columns for remedy, columns in groups.items()}


def _text_cause(source: TableSource, column: Column) -> tuple[str, str]:
    values = source.values(column.position)
    text, (codes, levels) = values.number_text, values.groups
    assert text is not None
    strays = np.flatnonzero(np.append(text.is_stray, False)[codes])
    numbers = np.flatnonzero(np.append(~text.is_stray, False)[codes])
    repeats = strays[[levels[code] == column.label.strip() for code in codes[strays]]]
    if len(repeats):
        return (
            f"the header is repeated in {row_listing(repeats)}",
            "Drop it and convert the columns to numbers",
        )
    if (
        len(strays)
        and strays[-1] < min(numbers[0], TOP_ROWS)
        and not _is_placeholder(levels[codes[strays[-1]]])
    ):
        row, shown = strays[-1], quote(levels[codes[strays[-1]]])
        names = [each.label for each in source.columns]
        if len(names) == 1 or 2 * sum(bool(MADE_UP_NAME.fullmatch(name)) for name in names) >= len(names):
            cause = f"a title above the header, which has become row {row} ({shown})"
            return cause, "Read the file with skiprows set to the number of lines above the header"
        if all(each.role != "measurement" for each in source.columns):
            cause = f"row {row} holds units or a second header ({shown})"
            return cause, f"Read the file with skiprows={list(range(1, row + 2))}"
    if len(strays) and strays[0] > numbers[-1] and not _is_placeholder(levels[codes[strays[0]]]):
        cause = f"a totals row or a note below the data ({quote(levels[codes[strays[0]]])}, row {strays[0]})"
        return cause, f"Read the file with nrows={numbers[-1] + 1}"
    return text.cause, text.remedy


def _totals_rows(source: TableSource) -> list[int]:
    """The last row with numbers, if it is labelled as a total or is the sum of the rest in every column."""
    arrays = [source.values(each.position).array for each in source.columns if each.role == "measurement"]
    measured = [array for array in arrays if array is not None and array.dtype != bool]
    tail = np.arange(max(0, source.n_rows - len(source.blank_rows) - TOP_ROWS), source.n_rows)
    has_numbers = np.any([np.isfinite(array[tail]) for array in measured], axis=0)
    if not has_numbers.any() or (last := int(tail[has_numbers][-1])) < 2:
        return []
    for column in source.columns:
        values = source.values(column.position)
        label = values.texts(np.array([last]))[0]
        if TOTAL.fullmatch(label) and label not in values.texts(slice(max(0, last - 1000), last)):
            return [last]
    if source.index is not None and TOTAL.fullmatch(cell_text(source.index[last])):
        return [last]
    filled = [array for array in measured if np.isfinite(array[last])]
    if len(filled) < 2 or last < FEWEST_SUMMED_ROWS:
        return []
    with np.errstate(over="ignore", invalid="ignore"):
        is_sum = (np.isclose(np.nansum(array[:last], dtype=float), array[last], 1e-4, 0) for array in filled)
        return [last] if all(is_sum) and all(np.count_nonzero(array) > 2 for array in filled) else []


def _missing_header(source: TableSource) -> Iterator[str]:
    measured = [column for column in source.columns if column.role == "measurement"]
    names = [column.key for column in measured]
    if not names or not all(
        isinstance(name, str) and re.fullmatch(r"-?\d+(\.\d+){0,2}", name) for name in names
    ):
        return
    # pandas tells a repeated 0.5 from the first by naming it 0.5.1.
    numbers = [float(".".join(column.label.split(".")[:2])) for column in measured]
    if len(numbers) > 1 and (np.diff(numbers) == 1).all():
        return
    for column, number in zip(measured, numbers, strict=True):
        cells = source.numbers(column)
        lowest, highest = np.nanmin(cells), np.nanmax(cells)
        if not lowest - (highest - lowest) <= number <= highest + (highest - lowest):
            return
    yield (
        f"The column names ({quoted_listing([column.label for column in measured])}) look like a row of "
        "data. If the file has no header, read it with header=None."
    )


def _shifted_columns(source: TableSource) -> Iterator[str]:
    index, last = source.index, source.columns[-1]
    if index is None or any(index.names) or last.reason != "empty" or MADE_UP_NAME.fullmatch(last.label):
        return
    if index.dtype.kind not in "iu" or index[0] != 0:
        yield (
            f"The last column, {quote(last.label)}, is empty and the index has no name. If the file's rows "
            "end in a separator, every column has moved one place left: read it with index_col=False."
        )


def _is_placeholder(text: str) -> bool:
    return bool(PLACEHOLDER.fullmatch(text))
