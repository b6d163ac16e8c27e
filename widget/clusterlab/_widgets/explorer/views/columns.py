"""The list of columns. Python searches and pages it, so that it stays quick for any number of them."""

from collections.abc import Callable
from typing import Any, TypedDict

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.clicks import apply_click
from clusterlab._tables import TRANSFORMS, Column, Source, can_enter
from clusterlab._tables.kinds import KINDS
from clusterlab._tables.kinds.angle import Angle
from clusterlab._tables.kinds.ordered import Ordered
from clusterlab._tables.read.described import ONLY_DESCRIBES
from clusterlab._tables.wording import quote
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing

PAGE_SIZE = 30


class ColumnRow(TypedDict):
    """``obstacle`` says why it cannot be used. ``roles`` and ``transforms`` are the choices that it has.

    ``order`` has the levels of an ordered column, lowest first.
    """

    label: str
    isUsed: bool
    reason: str
    obstacle: str | None
    histogram: list[int]
    role: str
    roles: list[tuple[str, str]]
    transform: str
    transforms: list[tuple[str, str]]
    order: list[str]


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
    source, transform = space.source, space.settled.transform
    is_marked, is_given = column.key in (space.settled.categories or ()), space.measured.given is not None
    is_main = column.position < source.main.header.width
    takes_transform = space.prepared.takes_transform(column) and not is_given
    can_be_used = is_used or (is_main and can_enter(source, column))
    obstacle = (
        None
        if can_be_used
        else f"It cannot enter the distance: {column.reason if is_main else ONLY_DESCRIBES}."
    )
    own = (
        transform.get(column.key)
        if isinstance(transform, dict)
        else transform
        if column.role != "vectors"
        else None
    )
    is_number = (
        column.usable and column.role not in ("vectors", "ordered", "duration") and is_used and column.reason
    )
    role = "category" if is_marked else "measurement" if is_number else column.role
    roles = _roles(space, column) if is_main and not (is_given or source.is_sparse) else []
    kind, text = source.kinds.get(column.position), _role_text(role)
    transforms = [name for name, each in TRANSFORMS.items() if not each.is_by_row or name == own]
    return ColumnRow(
        label=column.label,
        isUsed=is_used,
        reason="" if is_used or is_marked or text in column.reason else column.reason,
        obstacle="Precomputed distances are used as they are." if is_given else obstacle,
        histogram=source.histogram(column),
        role=text,
        roles=[(each, each) for each in dict.fromkeys([text, *map(_role_text, roles)])]
        if {*roles} - {role}
        else [],
        transform=(own or "") if takes_transform else "",
        transforms=[("", "as it is"), *((name, name) for name in transforms)] if takes_transform else [],
        order=list(kind.order) if isinstance(kind, Ordered) and not is_marked else [],
    )


def _roles(space: FittedSpace, column: Column) -> list[str]:
    """The kinds that it could be, with the one that it was taken for first."""
    table = space.data.source
    found, values = table.columns[column.position], table.values(column.position)
    if not can_enter(table, found) and found.role != "vectors":
        return []
    fitting = [name for name, kind in KINDS.items() if kind.is_offered and kind.is_plausible(found, values)]
    is_angle = column.role == Angle.name or Angle.usual_period(found)
    return [*dict.fromkeys([found.role, *reversed(fitting), *([Angle.name] if is_angle else [])])]


def _role_text(role: str) -> str:
    return "number" if role == "measurement" else role.replace("-", " ")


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
            columns = (source.columns[at] for at in named if at < source.main.header.width)
            named = {c.position for c in columns if c.is_measured or c.role in ("category", "vectors")}
        positions = sorted({*now, *named}) if used else [at for at in now if at not in named]
        return {"columns": [source.header.key(at) for at in positions]}

    _click(session, changes)


def set_role(session: Session, *, label: str, role: str) -> None:
    """It stays in the distance, or out of it, as it was, unless it becomes a kind that never enters."""

    def changes(run: Run) -> dict[str, Any]:
        space, column = run.space, run.space.data.source.column(label)
        name = {_role_text(each): each for each in _roles(space, space.source.column(label))}.get(role)
        if name is None and role != "number":
            raise ValueError(f"Column {quote(label)} cannot be of the kind {quote(role)}.")
        name, key, chosen = name or "measurement", column.key, run.state.space
        is_named = KINDS[name].is_offered and (name != "category" or not column.usable)
        is_dropped = KINDS[name].reason and name != "category" and name != column.role
        return {
            "categories": [each for each in space.settled.categories or () if each != key]
            + ([key] if name == "category" and column.usable else []),
            "kinds": (chosen.kinds or {}) | {key: name if is_named else None},
            "periods": (chosen.periods or {})
            | {key: Angle.usual_period(column) if name == Angle.name else None},
            "columns": [each.key for each in space.prepared.columns if not (is_dropped and each.key == key)],
        }

    _click(session, changes)


def set_order(session: Session, *, label: str, order: list[str]) -> None:
    _click(
        session,
        lambda run: {"kinds": (run.state.space.kinds or {}) | {run.space.source.column(label).key: order}},
    )


def set_transform(session: Session, *, label: str, transform: str) -> None:
    def changes(run: Run) -> dict[str, Any]:
        now = run.space.settled.transform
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
        requests=[find_columns, use_columns, set_role, set_order, set_transform],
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
