"""The list of columns. Python searches and pages it, so that it stays quick for any number of them."""

from collections.abc import Callable
from typing import Any, TypedDict

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.clicks import apply_click
from clusterlab._tables import TRANSFORMS, Column, Source, can_enter
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing

PAGE_SIZE = 30


class ColumnRow(TypedDict):
    """``obstacle`` says why it cannot be used. ``roles`` and ``transforms`` are the choices that it has."""

    label: str
    isUsed: bool
    reason: str
    obstacle: str | None
    histogram: list[int]
    role: str
    roles: list[tuple[str, str]]
    transform: str
    transforms: list[tuple[str, str]]


class ColumnList(TypedDict):
    """One page of the columns whose labels hold ``search``. ``nUsedElsewhere`` are used, and do not."""

    search: str
    page: int
    pageSize: int
    nMatches: int
    nUsed: int
    nUsedElsewhere: int
    rows: list[ColumnRow]


def column_list(space: FittedSpace, query: tuple[str, int]) -> ColumnList:
    matches, used = _matching(space.source, query[0]), space.prepared.positions
    page = min(max(0, query[1]), max(0, len(matches) - 1) // PAGE_SIZE)
    shown = matches[page * PAGE_SIZE :][:PAGE_SIZE]
    return ColumnList(
        search=query[0],
        page=page,
        pageSize=PAGE_SIZE,
        nMatches=len(matches),
        nUsed=len(used),
        nUsedElsewhere=int(np.count_nonzero(~np.isin(used, matches))),
        rows=[_describe(space, space.source.columns[at], at in used) for at in shown],
    )


def color_choices(space: FittedSpace, search: str | None) -> list[str] | None:
    return (
        None
        if search is None
        else [*map(space.source.header.label, _matching(space.source, search)[:PAGE_SIZE])]
    )


def _matching(source: Source, search: str) -> list[int]:
    every, wanted = range(source.header.width), search.strip().casefold()
    return [at for at in every if wanted in source.header.label(at).casefold()] if wanted else list(every)


def _describe(space: FittedSpace, column: Column, is_used: bool) -> ColumnRow:
    source, transform = space.source, space.chosen.transform
    is_marked = column.key in (space.chosen.categories or ())
    is_given = space.measured.given is not None
    is_number = column.usable and column.role != "vectors" and not is_given
    takes_transform = is_used and column.usable and not is_marked and not is_given
    obstacle = (
        None if is_used or can_enter(source, column) else f"It cannot enter the distance: {column.reason}."
    )
    own = transform.get(column.key) if isinstance(transform, dict) else transform if is_number else None
    role = "number" if is_number and (is_used or not column.reason) else column.role.replace("-", " ")
    return ColumnRow(
        label=column.label,
        isUsed=is_used,
        reason="" if is_used or is_marked or role in column.reason else column.reason,
        obstacle="Precomputed distances are used as they are." if is_given else obstacle,
        histogram=source.histogram(column),
        role="category" if is_marked else role,
        roles=[(role, role), ("category", "category")]
        if is_number and role != "category" and not source.is_sparse
        else [],
        transform=own or "",
        transforms=[("", "as it is"), *((name, name) for name in TRANSFORMS)] if takes_transform else [],
    )


def find_columns(session: Session, *, search: str, page: int) -> None:
    session.change(lambda run: run.querying("_columns", (search, page)))


def find_colors(session: Session, *, search: str) -> None:
    session.change(lambda run: run.querying("_color_choices", search))


def use_columns(session: Session, *, label: str | None, search: str, used: bool, only: bool) -> None:
    """One column, or with no label all that match the search. With ``only``, no others stay."""

    def changes(run: Run) -> dict[str, Any]:
        source = run.space.source
        named = {source.column(label).position} if label is not None else set(_matching(source, search))
        now = [] if only else run.space.prepared.positions.tolist()
        if used and label is None:  # Identifiers and the like must be asked for one by one.
            roles = ("measurement", "category", "vectors")
            named = {at for at in named if source.columns[at].role in roles}
        positions = sorted({*now, *named}) if used else [at for at in now if at not in named]
        return {"columns": [source.header.key(at) for at in positions]}

    _click(session, changes)


def set_role(session: Session, *, label: str, role: str) -> None:
    """It stays in the distance, or out of it, as it was."""

    def changes(run: Run) -> dict[str, Any]:
        key, marked = run.space.source.column(label).key, run.state.space.categories or ()
        categories = [each for each in marked if each != key] + ([key] if role == "category" else [])
        return {"categories": categories, "columns": [column.key for column in run.space.prepared.columns]}

    _click(session, changes)


def set_transform(session: Session, *, label: str, transform: str) -> None:
    def changes(run: Run) -> dict[str, Any]:
        now = run.state.space.transform
        if isinstance(now, str):
            measured = (each.column for each in run.space.prepared.features if each.kind == "measurement")
            now = {column.key: now for column in measured}
        return {"transform": (now or {}) | {run.space.source.column(label).key: transform or None}}

    _click(session, changes)


def _click(session: Session, changes: Callable[[Run], dict[str, Any]]) -> None:
    def edit(run: Run) -> Run:
        with refusing():
            return apply_click(run, changes(run))

    session.change(edit)


VIEWS = [
    View(
        "_columns",
        lambda run: (run.space, run.queries.get("_columns", ("", 0))),
        column_list,
        "data sheet",
        requests=[find_columns, use_columns, set_role, set_transform],
        is_saved="never",
    ),
    View(
        "_color_choices",
        lambda run: (run.space, run.queries.get("_color_choices")),
        color_choices,
        requests=[find_colors],
        is_saved="never",
    ),
]
