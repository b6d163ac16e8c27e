"""One page of chosen rows, with their original values as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from clusterlab._analysis.describe.groups import MOST_SHOWN_COLUMNS, is_wide_sparse, largest
from clusterlab._tables import Column, Prepared, Source
from clusterlab._tables.source import order_by
from clusterlab._tables.wording import shorten

TERMS_HEADER = "top terms"
MOST_TERMS = 8
LONGEST_CELL = 200


@dataclass(frozen=True)
class Page:
    """``positions`` are in the input and ``indices`` in the prepared rows. ``cells[i]`` follows ``headers``.

    ``page`` counts from 0, and is the last page if a later one was asked for. ``total`` counts the rows of
    all pages.
    """

    headers: tuple[str, ...]
    positions: tuple[int, ...]
    indices: tuple[int, ...]
    names: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    total: int
    page: int
    n_pages: int


def page_of_rows(
    source: Source,
    prepared: Prepared,
    mask: np.ndarray,
    *,
    extras: Mapping[str, np.ndarray],
    sort: Sequence[str] | None,
    descending: bool,
    page: int,
    page_size: int = 10,
) -> Page:
    """A page of the prepared rows in ``mask``, sorted by ("extra", name), ("column", label) or None."""
    chosen = np.flatnonzero(mask)
    n_pages = max(1, -(-len(chosen) // page_size))
    page = min(max(page, 0), n_pages - 1)
    shown = slice(page * page_size, (page + 1) * page_size)
    if sort is None or (tuple(sort) == ("column", TERMS_HEADER) and is_wide_sparse(prepared)):
        indices = (chosen[::-1] if descending and sort else chosen)[shown]
    elif sort[0] == "column":
        positions = source.sort_order(sort[1], prepared.rows[chosen], descending)[shown]
        indices = np.searchsorted(prepared.rows, positions)
    elif sort[0] == "extra" and sort[1] in extras:
        indices = chosen[order_by(extras[sort[1]][chosen].astype(np.float64), descending)[shown]]
    else:
        raise ValueError(f"Rows cannot be sorted by {sort!r}. Sort by a column, or by one of {list(extras)}.")

    positions = prepared.rows[indices]
    if is_wide_sparse(prepared):
        texts = {TERMS_HEADER: [_top_terms(prepared, index) for index in indices]}
    else:
        texts = {column.label: source.cells(column, positions) for column in _shown_columns(source, prepared)}
    return Page(
        headers=tuple(texts),
        positions=tuple(positions.tolist()),
        indices=tuple(indices.tolist()),
        names=tuple(source.row_names(positions)),
        cells=tuple(
            tuple(shorten(text, LONGEST_CELL) for text in row) for row in zip(*texts.values(), strict=True)
        ),
        total=len(chosen),
        page=page,
        n_pages=n_pages,
    )


def _shown_columns(source: Source, prepared: Prepared) -> list[Column]:
    used = list(prepared.columns[:MOST_SHOWN_COLUMNS])
    others = (column for column in source.columns if column not in used)
    return used + list(islice(others, MOST_SHOWN_COLUMNS - len(used)))


def _top_terms(prepared: Prepared, index: int) -> str:
    row = prepared.original_rows([index])
    return ", ".join(
        prepared.columns[row.indices[place]].label for place in largest(abs(row.data), MOST_TERMS)
    )
