"""Settle which columns enter the distance, or say why none can."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from clusterlab._tables.misreads import Misreads
from clusterlab._tables.notices import describe_columns
from clusterlab._tables.source import Source
from clusterlab._tables.wording import quote, quoted_listing


def choose_columns(source: Source, names: Any, misreads: Misreads) -> np.ndarray:
    if names is not None:
        return _asked_columns(source, names)
    if misreads.fatal:
        raise ValueError(misreads.fatal)
    left_out = source.left_out()
    if len(left_out) < source.header.width:
        return np.delete(np.arange(source.header.width), [column.position for column in left_out])
    usable = [column for column in left_out if column.usable]
    # One row, or identical rows, make every column constant. That is still a picture: one point.
    constants = [column.position for column in usable if column.role == "constant"]
    if constants and not misreads.of_columns:
        return np.array(constants)
    causes = misreads.warnings(used=()) or [
        f"The data has {describe_columns(left_out)}.",
        "Add a column of numbers, or turn the text into numbers, say by one-hot or tf-idf encoding.",
    ]
    if usable:
        labels = quoted_listing([column.label for column in usable])
        causes.append(f"To use {labels} anyway, pass columns=[...].")
    raise ValueError(" ".join(["There is no column of measurements to cluster.", *causes]))


def _asked_columns(source: Source, names: Any) -> np.ndarray:
    is_one_name = isinstance(names, str | bytes) or not isinstance(names, Iterable)
    columns = [source.column(name) for name in ([names] if is_one_name else names)]
    if not columns:
        raise ValueError("No columns are chosen. Choose at least one, or None for every measurement.")
    seen = set()
    for column in columns:
        if column.position in seen:
            raise ValueError(f"Column {quote(column.label)} is chosen twice. List each column once.")
        seen.add(column.position)
        if not column.usable:
            text = source.values(column.position).number_text
            remedy = text.remedy if text else "Choose columns of numbers, or convert this one first"
            raise ValueError(
                f"Column {quote(column.label)} cannot enter the distance: {column.reason}. {remedy}."
            )
    return np.array([column.position for column in columns])
