"""Settle which columns enter the distance and how, or say why none can."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from clusterlab._tables.cells.column import Column
from clusterlab._tables.kinds.category import MOST_LEVELS, is_attribute
from clusterlab._tables.kinds.vectors import CUT_SHORT, IN_TEXT
from clusterlab._tables.prepare.encoding import Encoding
from clusterlab._tables.prepare.misreads import layout_fault, lines_of_text, number_text_findings
from clusterlab._tables.prepare.notices import describe_columns
from clusterlab._tables.prepare.transforms import TRANSFORMS
from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import LISTED, check_choice, quote, quoted_listing


def default_columns(source: Source, categories: Any = None) -> list[Column]:
    """The columns that are used unless others are named. There may be none."""
    return [
        source.columns[j] for j in _default_positions(source, marked_categories(source, categories)).tolist()
    ]


def can_enter(source: Source, column: Column) -> bool:
    """Whether a column may be named in ``columns``, as far as a sample of its rows shows."""
    if column.usable or column.role == "category":
        return True
    values = source.values(column.position)
    return (
        values.kind == "text"
        and column.role != "vectors"
        and not values.number_text
        and 0 < 2 * len(set(values.sample)) <= len(values.sample)
    )


def choose_columns(source: Source, names: Any, marked: set[int]) -> tuple[np.ndarray, list[int]]:
    """The positions of the columns, and the places among them of those that enter by their levels."""
    if names is None:
        if fault := layout_fault(source):
            raise ValueError(fault)
        if not len(positions := _default_positions(source, marked)):
            raise ValueError(" ".join(["There is no column of measurements to cluster.", *_why_none(source)]))
    else:
        positions = np.array([column.position for column in named_columns(source, names)])
        if not len(positions):
            raise ValueError("No columns are chosen. Choose at least one, or None for every measurement.")
        if (counts := np.bincount(positions)).max() > 1:
            label = source.header.label(int(counts.argmax()))
            raise ValueError(f"Column {quote(label)} is chosen twice. List each column once.")
    doubtful = np.flatnonzero(np.isin(positions, [*marked, *(each.position for each in source.left_out())]))
    return positions, [
        j for j in doubtful.tolist() if _has_levels(source, source.columns[positions[j]], marked)
    ]


def choose_transforms(
    source: Source, positions: np.ndarray, encoding: Encoding, transform: Any
) -> dict[str, np.ndarray]:
    """The sorted features that each transform applies to. A category, or a column not in use, takes none."""
    chosen: dict[str, Any] = defaultdict(list)
    if isinstance(transform, Mapping):
        places = dict(zip(positions.tolist(), range(len(positions)), strict=True))
        for position, name in {source.column(key).position: name for key, name in transform.items()}.items():
            if name is not None:
                check_choice(name, f"The transform of {quote(source.header.label(position))}", TRANSFORMS)
                if position in places and takes_transform(encoding, places[position]):
                    chosen[name] += range(encoding.width)[encoding.span(places[position])]
    elif transform is not None:
        chosen[check_choice(transform, "transform", TRANSFORMS)] = encoding.starts[encoding.measured]
    return {name: np.sort(chosen[name]) for name in TRANSFORMS if len(chosen[name])}


def takes_transform(encoding: Encoding, place: int) -> bool:
    return place in encoding.vectors or (
        place not in encoding.wide and place not in encoding.partners.values()
    )


def named_columns(source: Source, names: Any) -> list[Column]:
    is_one_name = isinstance(names, str | bytes) or not isinstance(names, Iterable)
    return [source.column(name) for name in ([names] if is_one_name else names)]


def marked_categories(source: Source, categories: Any) -> set[int]:
    """The positions of the columns that the user has called categories."""
    columns = [] if categories is None else named_columns(source, categories)
    if columns and source.is_sparse:
        raise ValueError("A sparse matrix cannot have categories. Encode them first, or pass a table.")
    for column in columns:
        if column.role == "vectors":
            raise ValueError(f"Column {quote(column.label)} holds vectors, so it cannot be a category.")
    return {column.position for column in columns}


def _default_positions(source: Source, marked: set[int]) -> np.ndarray:
    """The widest vectors, or else the measurements, the categories or the constants."""
    left_out = source.left_out()
    if vectors := [column.position for column in left_out if column.role == "vectors" and column.usable]:
        return np.array([max(vectors, key=lambda j: source.values(j).vectors.matrix.shape[1])])
    measured = np.delete(np.arange(source.header.width), [*marked, *(each.position for each in left_out)])
    # What was meant to be clustered may have been misread, and then nothing should stand in for it.
    if len(measured) or any(
        c.role in ("numbers-as-text", "vectors") and c.position not in marked for c in left_out
    ):
        return measured
    categories = marked | {column.position for column in left_out if is_attribute(column)}
    # One row, or identical rows, make every column constant. That is still a picture: one point.
    constants = [column.position for column in left_out if column.usable and column.role == "constant"]
    return np.array(sorted(categories) or constants, np.intp)


def _why_none(source: Source) -> list[str]:
    left_out = source.left_out()
    if lines := lines_of_text(source):
        return [lines]
    causes = [finding.text for finding in number_text_findings(source, [], ())]
    if not causes:
        mends = (_mend_vectors(column) for column in left_out if column.role == "vectors")
        encode = "Add a column of numbers, or turn the text into numbers, say by tf-idf or an embedding."
        causes = [f"The data has {describe_columns(left_out)}.", next(mends, encode)]
    if usable := [column for column in left_out if column.usable]:
        labels = quoted_listing([column.label for column in usable])
        keys = [column.key for column in usable] if len(usable) <= LISTED else "[...]"
        causes.append(f"To use {labels} anyway, pass columns={keys}.")
    return causes


def _mend_vectors(column: Column) -> str:
    if column.reason == CUT_SHORT:
        return "Save the table again as Parquet, or with each vector as a list."
    named = f", and pass kinds={{{column.key!r}: 'vectors'}}" if column.reason == IN_TEXT else ""
    return f"Give every vector the same number of numbers{named}."


def _has_levels(source: Source, column: Column, marked: set[int]) -> bool:
    """Whether a chosen column enters by its levels. One that can enter in no way is refused."""
    values = source.values(column.position)
    if column.position in marked:
        return True
    if reading := values.reading:  # Only now is every cell read, which may settle or raise a doubt.
        if reading.is_certain:
            return False
        cause, remedy = f"numbers stored as text, with {reading.cause}", reading.remedy
    elif can_enter(source, column):
        return not column.usable
    elif column.role == "vectors":
        cause, remedy = column.reason, _mend_vectors(column)[:-1]
    elif values.kind == "text" and (n_levels := len(values.groups[1])) > MOST_LEVELS:
        cause = f"{column.reason} with {n_levels:,} levels, where a category may have {MOST_LEVELS:,}"
        remedy = "Group its levels first, or leave it out"
    else:
        cause, remedy = column.reason, "Convert it to numbers, or name it in categories if it is a category"
    raise ValueError(f"Column {quote(column.label)} cannot enter the distance: {cause}. {remedy}.")
