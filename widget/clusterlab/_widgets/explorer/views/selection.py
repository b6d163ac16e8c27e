"""The one selection that every panel shows."""

from typing import TypedDict

import numpy as np

from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import expect
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.gestures import Gesture, rows_of_gesture
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import Refusal, refusing
from clusterlab._widgets.runtime.wire import Uint8, encode


class Selected(TypedDict):
    """``mask`` has a bit for each drawn row, and ``count`` covers all rows."""

    space: str
    mask: Uint8 | None
    count: int
    origin: str | None


def selected(space: FittedSpace, selection: RowSet | None, origin: str | None) -> Selected:
    mask = space.among_kept(selection)
    count = int(np.count_nonzero(mask))
    packed = encode(np.packbits(mask[space.drawn], bitorder="little"), "uint8") if count else None
    return Selected(space=space.id, mask=packed, count=count, origin=origin)


def select(session: Session, *, space: str, origin: str, mask: bytes) -> None:
    """A bit for each kept row, or no bytes at all to clear the selection."""

    def edit(run: Run) -> Run:
        expect(not mask or run.space.id == space)
        if mask and len(mask) != -(-run.space.n_rows // 8):
            raise Refusal(f"The selection has {len(mask)} bytes, which does not fit {run.space.n_rows} rows.")
        bits = np.unpackbits(
            np.frombuffer(mask or b"\0", np.uint8), count=run.space.n_rows, bitorder="little"
        )
        return run.selecting_kept(bits.view(bool), origin)

    session.change(edit)


def select_by(session: Session, *, space: str, origin: str, gesture: Gesture, adds: bool) -> None:
    def edit(run: Run) -> Run:
        expect(run.space.id == space)
        with refusing():
            mask = rows_of_gesture(run, gesture)
        return run.selecting_kept(mask | run.space.among_kept(run.state.selection) if adds else mask, origin)

    session.change(edit)


VIEWS = [
    View(
        "_selection",
        lambda run: (run.space, run.state.selection, run.queries.get("_selection")),
        selected,
        requests=[select, select_by],
    )
]
