"""Signs that a file's separator or header was mistaken. Each finding names the cause and the remedy."""

import re
from collections.abc import Iterator

import numpy as np

from clusterlab._tables.column import Column
from clusterlab._tables.table_source import TableSource
from clusterlab._tables.wording import cell_text, quote, quoted_listing

SEPARATORS = {";": ("semicolons", ";"), "\t": ("tabs", r"\t"), "|": ("bars", "|"), ",": ("commas", ",")}
SPACED_NUMBERS = re.compile(r"(?:.*\s)?-?[\d.]+\s+-?[\d.]+(?:\s.*)?")
MADE_UP_NAME = re.compile(r"Unnamed: \d+.*|_duplicated_\d+|column_\d+")
NUMBER_NAME = re.compile(r"-?\d+(\.\d+){0,2}")
TOP_ROWS = 50


def wrong_separator(source: TableSource) -> str:
    for column in source.columns:
        is_alone = source.header.width == 1
        for separator, (name, option) in SEPARATORS.items():
            # A title line above the header leaves the separators in the cells alone.
            is_suspect = is_alone or (column.label.count(separator) > 1 and separator != ",")
            if is_suspect and _splits_rows(source, column, separator):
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
    rows = np.arange(min(source.n_rows, TOP_ROWS))
    lines = source.cells(column, rows)
    if source.index is not None:  # pandas moves the fields that have no heading into the index.
        lines = [cell_text(name) + line for name, line in zip(source.index[rows], lines, strict=True)]
    has_fields = re.compile(rf"\d\W?{re.escape(separator)}|{re.escape(separator)}\W?\d")
    return 2 * sum(bool(has_fields.search(line)) for line in lines) > len(lines)


def title_above_header(source: TableSource) -> str:
    """A title leaves no column numeric, and its line has fewer headings than the rows have fields."""
    if any(source.values(each.position).kind != "text" and each.reason != "empty" for each in source.columns):
        return ""
    remedy = "Read the file with skiprows set to the number of lines above the header."
    if source.index is not None and source.index.nlevels > 1 and not any(source.index.names):
        return (
            f"The rows have more fields than the header, so {quote(source.columns[0].label)} is probably "
            f"a title above the real header. {remedy}"
        )
    names = [column.label for column in source.columns]
    if len(names) > 1 and 2 * sum(bool(MADE_UP_NAME.fullmatch(name)) for name in names) < len(names):
        return ""
    for column in source.columns:
        if column.role == "numbers-as-text" and (above := source.values(column.position).words_around()[0]):
            row, text = above[-1]
            return f"A title may be above the header, which has become row {row} ({quote(text)}). {remedy}"
    return ""


def missing_header(source: TableSource) -> Iterator[str]:
    measured = [column for column in source.columns if column.role == "measurement"]
    names = [column.key for column in measured]
    if not names or not all(isinstance(name, str) and NUMBER_NAME.fullmatch(name) for name in names):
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


def shifted_columns(source: TableSource) -> Iterator[str]:
    index, last = source.index, source.columns[-1]
    if index is None or any(index.names) or last.reason != "empty" or MADE_UP_NAME.fullmatch(last.label):
        return
    if index.dtype.kind not in "iu" or index[0] != 0:
        yield (
            f"The last column, {quote(last.label)}, is empty and the index has no name. If the file's rows "
            "end in a separator, every column has moved one place left: read it with index_col=False."
        )
