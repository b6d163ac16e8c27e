"""What the browser may ask of an explorer. Each handler checks everything before it changes anything.

Requests name the ``space`` or the ``run`` that the user was looking at, which may since have been replaced.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from clusterlab._analysis.gestures import rows_of_gesture
from clusterlab._analysis.rivals import Pinned, list_rivals
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings import SETTING_NAMES
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._widgets.controls import assign_controls
from clusterlab._widgets.explorer import snapshots, tools
from clusterlab._widgets.explorer.details import RowsQuery, doubtful_rows
from clusterlab._widgets.explorer.values import read_names, read_step
from clusterlab._widgets.wire import STALE, decode_mask, identify

if TYPE_CHECKING:
    from clusterlab._widgets.explorer.session import Session


def change_settings(session: "Session", *, values: dict[str, Any]) -> None:
    assign_controls(session.widget, values, [name for name in SETTING_NAMES if name != "labels"])


def step(session: "Session", *, run: str, step: int, origin: str) -> None:
    if shown := session.shown_as(run):
        session.move_playhead(read_step(step, shown.n_steps), str(origin))


def rename(session: "Session", *, run: str, cluster: int, name: str) -> None:
    shown = session.shown_as(run)
    if shown is None:
        raise ValueError(STALE)
    session.rename(read_names(session.current_names() | {cluster: name}, shown.clustering.count))


def select(session: "Session", packed: Any, *, space: str, origin: str) -> None:
    run = _run_of_selection(session, space)
    session.select(run, decode_mask(packed, run.prepared.n_rows), str(origin))


def select_by(session: "Session", *, space: str, origin: str, gesture: dict[str, Any], adds: bool) -> None:
    run, fields = _run_of_selection(session, space), dict(gesture)
    plane = identify((run.space_key, run.axes))
    mask = rows_of_gesture(run, **fields) if fields.pop("plane", plane) == plane else None
    if mask is None:
        session.resend_selection()
        raise ValueError(STALE)
    session.select(run, mask | session.details.selected.mask(run) if adds else mask, str(origin))


def _run_of_selection(session: "Session", space: str) -> Run:
    if identify(session.run.space_key) != space:
        raise ValueError(STALE)
    return session.run


def deselect(session: "Session", *, origin: str) -> None:
    session.select(session.run, np.zeros(session.run.prepared.n_rows, bool), str(origin))


def select_doubtful(session: "Session") -> None:
    run = _current(session, "silhouettes")
    session.details.query = RowsQuery(sort=("extra", "silhouette"))
    session.select(run, doubtful_rows(run))


def select_compared(session: "Session", *, cell: list[int] | None = None) -> None:
    if session.comparing.shown is None:
        raise ValueError(STALE)
    run, comparison = session.comparing.shown
    if cell is None:
        session.select(run, comparison.disputed_mask())
    else:
        session.select(run, comparison.cell_mask(*(check_integer(at, "cell", lowest=0) for at in cell)))


def rows(session: "Session", *, page: int, sort: list[str] | None, descending: bool) -> None:
    key = None
    if sort is not None:
        kind, name = sort
        shown = session.widget._rows["header"] if kind == "column" else ("cluster", "silhouette", "runner_up")
        key = check_choice(kind, "sort", ("column", "extra")), check_choice(name, "sort", shown)
    session.details.query = RowsQuery(check_integer(page, "page", lowest=0), key, bool(descending))
    session.refresh_details()


def hover(session: "Session", *, space: str, row: int) -> None:
    run = session.run
    if identify(run.space_key) == space:
        positions = run.prepared.rows[[run.drawn_row(row)]]
        session.widget._publish("_hovered", snapshots.row_values(run, positions) | {"row": row})


def watch_code(session: "Session") -> None:
    session.details.shows_code = True
    session.refresh_details()


def compare(session: "Session", *, against: str | None = None) -> None:
    """Open the comparison, and perhaps change what it is with."""
    comparing = session.comparing
    if against is not None:
        comparing.rival = check_choice(against, "against", list(list_rivals(session.run, comparing.pinned)))
    if against is not None or not comparing.is_watched:
        comparing.is_watched = True
        session.widget._restart()  # Every other result is cached, so this only compares.


def pin(session: "Session") -> None:
    session.comparing.pinned = Pinned.of(_current(session, "clustering"), session.current_names())
    compare(session, against="pinned")


def _current(session: "Session", stage: str) -> Run:
    if not session.has(stage):
        raise ValueError(STALE)
    return session.run


_HANDLERS: list[Callable[..., None]] = [
    *(step, rename, select, select_by, deselect, select_doubtful, select_compared),
    *(rows, hover, watch_code, compare, pin),
    *(tools.place_centers, tools.paint, tools.undo, tools.load_example),
]
REQUESTS = {"set": change_settings} | {handler.__name__: handler for handler in _HANDLERS}
