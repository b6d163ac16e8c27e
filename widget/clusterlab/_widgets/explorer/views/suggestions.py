"""The Suggestions tab, and the search behind the finding that one of them is clearly better."""

from typing import TypedDict

from clusterlab._analysis.advice.suggestions import Fitted, find_better, fit_picks
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.space import sample_rows
from clusterlab._analysis.core.stages import expect
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.clicks import apply_click
from clusterlab._methods.agreement import adjusted_rand_index
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import WATCHED, View
from clusterlab._widgets.runtime.requests import Refusal, refusing
from clusterlab._widgets.runtime.wire import Uint8, Uint32, encode

THUMBNAIL_ROWS = 3_000


class Suggested(TypedDict):
    """``colors`` are those that its clusters get when it is taken."""

    method: str
    reason: str
    labels: Uint8
    colors: list[int]
    isShown: bool


class Suggestions(TypedDict):
    """``rows`` are the drawn rows that the thumbnails show, and that each ``labels`` covers."""

    space: str
    rows: Uint32
    choices: list[Suggested]


def suggestions(outcome: Outcome, fitted: list[Fitted]) -> Suggestions:
    space = outcome.space
    rows = sample_rows(min(space.n_rows, limits.DRAWN_ROWS), THUMBNAIL_ROWS)
    choices = [
        Suggested(
            method=method.title,
            reason=reason,
            labels=encode(clustering.labels[space.drawn][rows], "uint8"),
            colors=outcome.colors_for(space, clustering.labels, clustering.count),
            isShown=adjusted_rand_index(clustering.labels, outcome.clustering.labels) == 1,
        )
        for method, clustering, reason in fitted
    ]
    return Suggestions(space=space.id, rows=encode(rows, "uint32"), choices=choices)


def take_suggestion(session: Session, *, space: str, rank: int) -> None:
    def edit(run: Run) -> Run:
        expect(run.space.id == space)
        if not 0 <= rank < len(fitted := fit_picks(run.space, 0)):
            raise Refusal("There is no such suggestion.")
        changes = run.state.changes_for(fitted[rank].method)
        with refusing():
            taken = apply_click(run, changes)
        return taken.having(edits=()) if taken.state.edits else taken

    session.change(edit)


def is_outdone(has_finding: bool) -> bool:
    return has_finding


VIEWS = [
    View(
        "_suggestions",
        lambda run: (run.outcome, fit_picks(run.space, 0)),
        suggestions,
        "suggestions",
        [take_suggestion],
        is_tab=True,
        is_saved="if opened",
    )
]
SEARCH = View(
    "_is_outdone",
    lambda run: (find_better(run) is not None,),
    is_outdone,
    WATCHED,
    is_saved="never",
    gives_way=True,
)
"""It makes the finding ready, for the toolbar to show."""
