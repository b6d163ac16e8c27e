"""A page of the selected rows, and the selection's card."""

from typing import Any, Literal, TypedDict

import numpy as np

from clusterlab._analysis.describe.profile import Profile, profile_selection
from clusterlab._analysis.describe.rows import Page, page_of_rows
from clusterlab._analysis.identity import RowSet
from clusterlab._analysis.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._analysis.stages import peeking
from clusterlab._methods.silhouette import Silhouettes
from clusterlab._methods.sweep import doubtful_below
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import number

PAGE_SIZE = 8


class RowsQuery(TypedDict):
    page: int
    sort: tuple[Literal["extra", "column"], str] | None
    descending: bool


class Rows(TypedDict):
    """``results`` has the cluster, silhouette and runner-up of each row of the page."""

    query: RowsQuery
    page: Page
    results: list[tuple[int, float | None, int]]
    pageSize: int
    isSelection: bool
    nDoubtful: int
    doubtfulBelow: float


_UNSORTED = RowsQuery(page=0, sort=None, descending=False)


def rows(outcome: Outcome, measured: Silhouettes, selection: RowSet | None, query: RowsQuery) -> Rows:
    space, labels, mask = outcome.space, outcome.clustering.labels, outcome.space.among_kept(selection)
    extras = {"cluster": labels, "silhouette": measured.values, "runner_up": measured.runner_up}
    sort = query["sort"]
    if sort and (sort[1] not in extras if sort[0] == "extra" else space.source.header.find(sort[1]) is None):
        sort = None  # Its column has gone with the data, or holds no values of the table's own.
    options: Any = query | {"sort": sort}
    page = page_of_rows(
        space.source,
        space.prepared,
        mask if mask.any() else ~mask,
        extras=extras,
        page_size=PAGE_SIZE,
        **options,
    )
    return Rows(
        query=query,
        page=page,
        results=[
            (int(labels[at]), number(measured.values[at]), int(measured.runner_up[at])) for at in page.indices
        ],
        pageSize=PAGE_SIZE,
        isSelection=bool(mask.any()),
        nDoubtful=int(np.count_nonzero(measured.values < doubtful_below(measured))),
        doubtfulBelow=doubtful_below(measured),
    )


def selection_profile(outcome: Outcome, measured: Silhouettes, selection: RowSet | None) -> Profile | None:
    space, mask = outcome.space, outcome.space.among_kept(selection)
    return profile_selection(space.source, space.coordinates, mask, measured.values) if mask.any() else None


def turn_rows(session: Session, *, query: RowsQuery) -> None:
    session.change(lambda run: run.querying("_rows", (run.state.selection, query)))


def select_doubtful(session: Session) -> None:
    def edit(run: Run) -> Run:
        with peeking():
            selected = run.selecting_kept(run.silhouettes.values < doubtful_below(run.silhouettes))
        return selected.querying(
            "_rows", (selected.state.selection, _UNSORTED | {"sort": ("extra", "silhouette")})
        )

    session.change(edit)


def _query(run: Run) -> RowsQuery:
    """Another selection starts at its first page."""
    selection, query = run.queries.get("_rows", (None, _UNSORTED))
    return query if selection is run.state.selection else query | {"page": 0}


def _described(run: Run) -> tuple[Outcome, Silhouettes, RowSet | None]:
    return run.outcome, run.silhouettes, run.state.selection


VIEWS = [
    View("_selection_profile", _described, selection_profile, "rows", is_tab=True, is_saved="never"),
    View(
        "_rows",
        lambda run: (*_described(run), _query(run)),
        rows,
        "rows",
        requests=[turn_rows, select_doubtful],
        is_tab=True,
        is_saved="never",
    ),
]
