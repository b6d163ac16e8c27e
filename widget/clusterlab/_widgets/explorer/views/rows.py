"""A page of the selected rows, and the selection's card."""

from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.describe.markers import Ranking, rank_columns
from clusterlab._analysis.describe.portraits import Portrait, find_portrayer
from clusterlab._analysis.describe.profile import Profile, profile_selection
from clusterlab._analysis.describe.rows import (
    PageColumn,
    order_columns,
    read_columns,
    sort_rows,
    top_terms,
    why_set_aside,
)
from clusterlab._analysis.describe.search import Found, find_rows
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._methods.silhouette import Silhouettes
from clusterlab._methods.silhouette.doubt import doubtful_below
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import Refusal
from clusterlab._widgets.runtime.wire import number

PAGE_SIZE, COLUMNS_PER_PAGE = 8, 30

Scope: TypeAlias = Literal["clustered", "selected", "set aside"]


class RowsQuery(TypedDict):
    """Pages count from 0. ``columnSearch`` keeps the columns whose labels hold it."""

    scope: Scope
    search: str
    sort: tuple[Literal["extra", "column"], str] | None
    descending: bool
    page: int
    columnSearch: str
    columnPage: int


class ScopeCount(TypedDict):
    scope: Scope
    nRows: int
    nFound: int


class Rows(TypedDict):
    """``query`` is the one that was answered: a page past the end is the last, and an empty scope gives way.

    ``results`` has each row's cluster, silhouette, runner-up and whether it is selected. Rows that are set
    aside have ``reasons`` instead.
    """

    run: str
    query: RowsQuery
    scopes: list[ScopeCount]
    problem: str | None
    total: int
    pageSize: int
    names: list[str]
    results: list[tuple[int, float | None, int, bool]] | None
    reasons: list[str] | None
    terms: list[str] | None
    portraits: list[Portrait | None] | None
    columns: list[PageColumn]
    columnsPerPage: int
    nColumns: int
    nColumnsFound: int
    nDoubtful: int
    doubtfulBelow: float


FIRST_QUERY = RowsQuery(
    scope="selected", search="", sort=None, descending=False, page=0, columnSearch="", columnPage=0
)


def rows(
    outcome: Outcome,
    measured: Silhouettes,
    selection: RowSet | None,
    query: RowsQuery,
    found: Found | None,
    color_by: Any,
    ranking: Ranking,
) -> Rows:
    space, source, labels = outcome.space, outcome.space.source, outcome.clustering.labels
    scopes = _scopes(outcome, selection)
    scope = query["scope"] if query["scope"] in scopes else "clustered"
    matches = {name: mask & found.mask if found else mask for name, mask in scopes.items()}

    extras = {"cluster": labels, "silhouette": measured.values, "runner_up": measured.runner_up}
    sort = query["sort"]
    if sort and (sort[1] not in extras if sort[0] == "extra" else source.header.find(sort[1]) is None):
        sort = None  # Its column has gone with the data.
    listed = sort_rows(space, np.flatnonzero(matches[scope]), sort, query["descending"], extras)
    page, positions = _page(listed, query["page"], PAGE_SIZE)

    colored = [] if color_by is None else [source.column(color_by).position]
    telling = [each.column.position for each in ranking.most_telling(COLUMNS_PER_PAGE)]
    columns = order_columns(space, [*(found.columns if found else ()), *colored], telling)
    if wanted := query["columnSearch"].strip().casefold():
        columns = columns[[wanted in source.header.label(at).casefold() for at in columns.tolist()]]
    column_page, shown_columns = _page(columns, query["columnPage"], COLUMNS_PER_PAGE)

    def result(position: int) -> tuple[int, float | None, int, bool]:
        at, is_selected = space.prepared.rows.searchsorted(position), selection and selection.mask[position]
        return int(labels[at]), number(measured.values[at]), int(measured.runner_up[at]), bool(is_selected)

    return Rows(
        run=outcome.id,
        query=query | {"scope": scope, "sort": sort, "page": page, "columnPage": column_page},
        scopes=[
            ScopeCount(scope=name, nRows=_count(mask), nFound=_count(matches[name]))
            for name, mask in scopes.items()
        ],
        problem=found.problem if found else None,
        total=len(listed),
        pageSize=PAGE_SIZE,
        names=source.row_names(positions),
        results=None if scope == "set aside" else [*map(result, positions)],
        reasons=why_set_aside(space, positions) if scope == "set aside" else None,
        terms=top_terms(space, positions),
        portraits=[*map(portrayer.of_row, positions.tolist())]
        if (portrayer := find_portrayer(space))
        else None,
        columns=read_columns(source, shown_columns, positions),
        columnsPerPage=COLUMNS_PER_PAGE,
        nColumns=source.header.width,
        nColumnsFound=len(columns),
        nDoubtful=_count(measured.values < doubtful_below(measured)),
        doubtfulBelow=doubtful_below(measured),
    )


def _scopes(outcome: Outcome, selection: RowSet | None) -> dict[Scope, np.ndarray]:
    """The sets of input rows that can be listed. Empty ones are left out."""
    is_kept = outcome.space.for_input_rows(np.ones(outcome.space.n_rows, bool), False)
    scopes: dict[Scope, np.ndarray] = {
        "clustered": is_kept,
        "selected": is_kept & (selection.mask if selection else False),
        "set aside": ~is_kept,
    }
    return {name: mask for name, mask in scopes.items() if mask.any()}


def _page(items: np.ndarray, page: int, size: int) -> tuple[int, np.ndarray]:
    page = min(max(0, page), max(0, len(items) - 1) // size)
    return page, items[page * size :][:size]


def _count(mask: np.ndarray) -> int:
    return int(np.count_nonzero(mask))


def selection_profile(outcome: Outcome, measured: Silhouettes, selection: RowSet | None) -> Profile | None:
    space, mask = outcome.space, outcome.space.among_kept(selection)
    return profile_selection(space, mask, measured.values) if mask.any() else None


def turn_rows(session: Session, *, query: RowsQuery) -> None:
    session.change(lambda run: _asking(run, query))


def select_doubtful(session: Session) -> None:
    def edit(run: Run) -> Run:
        selected = run.selecting_kept(run.silhouettes.values < doubtful_below(run.silhouettes))
        return _asking(selected, FIRST_QUERY | {"sort": ("extra", "silhouette")})

    session.change(edit)


def select_found(session: Session, *, search: str, scope: Scope, adds: bool) -> None:
    """Every clustered row that the search finds, or only those among the selected ones."""

    def edit(run: Run) -> Run:
        found = _find(run, search.strip())
        before, mask = run.space.among_kept(run.state.selection), found.mask[run.space.prepared.rows]
        mask = mask & before if scope == "selected" else mask & (scope == "clustered")
        if not mask.any():
            raise Refusal(found.problem or "The search finds no clustered row to select.")
        return _asking(run.selecting_kept(mask | before if adds else mask), _query(run) | {"scope": scope})

    session.change(edit)


def _find(run: Run, search: str) -> Found:
    return find_rows(run.space, search, run.shown, run.naming)


def _asking(run: Run, query: RowsQuery) -> Run:
    return run.querying("_rows", (run.state.selection, query))


def _query(run: Run) -> RowsQuery:
    """A selection made elsewhere is listed whole, from its first page."""
    selection, query = run.queries.get("_rows", (None, FIRST_QUERY))
    if selection is run.state.selection:
        return query
    return query | ({"scope": "selected", "search": "", "page": 0} if run.state.selection else {"page": 0})


def _inputs(run: Run) -> tuple[Outcome, Silhouettes, RowSet | None, RowsQuery, Found | None, Any, Ranking]:
    described, query = _described(run), _query(run)
    search = query["search"].strip()
    found = _find(run, search) if search else None
    return *described, query, found, run.state.color_by, rank_columns(run.space, run.clustering)


def _described(run: Run) -> tuple[Outcome, Silhouettes, RowSet | None]:
    return run.outcome, run.silhouettes, run.state.selection


VIEWS = [
    View("_selection_profile", _described, selection_profile, "rows", is_tab=True, is_saved="never"),
    View(
        "_rows",
        _inputs,
        rows,
        "rows",
        requests=[turn_rows, select_doubtful, select_found],
        is_tab=True,
        is_saved="never",
    ),
]
