"""Splitting, merging and making clusters by click, and the line that says what a refit would discard."""

from collections.abc import Callable
from typing import Literal, TypedDict

from clusterlab._analysis import editing
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import Refusal, refusing


class Edits(TypedDict):
    """``remarks`` say what could not be restored from a session file or from stored code."""

    count: int
    line: str | None
    remarks: list[str]
    isCarried: bool


def edits(made: tuple[Edit, ...], line: str | None, remarks: tuple[str, ...]) -> Edits:
    return Edits(count=len(made), line=line, remarks=list(remarks), isCarried=made != editing.by_hand(made))


def split(session: Session, *, run: str, cluster: int, count: int | Literal["auto"]) -> None:
    _edit(session, run, lambda now: editing.split(now, cluster, count))


def merge(session: Session, *, run: str, clusters: list[int]) -> None:
    _edit(session, run, lambda now: editing.merge(now, clusters))


def make_cluster(session: Session, *, run: str) -> None:
    _edit(session, run, lambda now: editing.make_cluster(now, now.state.selection))


def cluster_afresh(session: Session) -> None:
    def edit(run: Run) -> Run:
        n_by_hand = len(editing.by_hand(run.state.edits))
        return run.having(edits=(), n_discarded=n_by_hand) if run.state.edits else run

    session.change(edit)


def _edit(session: Session, run_id: str, make: Callable[[Run], Run]) -> None:
    def edit(now: Run) -> Run:
        with refusing():
            edited = make(now.showing(run_id))
        if edited is now:
            raise Refusal("Those rows are a cluster already.")
        # A selection would fade the very clusters that the user now wants to see.
        return edited.having(selection=None).querying("_selection", None)

    session.change(edit)


VIEWS = [
    View(
        "_edits",
        lambda run: (run.state.edits, next(editing.describe_edits(run), None), run.remarks),
        edits,
        requests=[split, merge, make_cluster, cluster_afresh],
    )
]
