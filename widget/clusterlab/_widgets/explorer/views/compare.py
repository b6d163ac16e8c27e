"""The cross-table of the clustering and another labelling."""

from dataclasses import replace
from typing import TypedDict

from clusterlab._analysis.core.stages import not_ready
from clusterlab._analysis.describe.alternatives import (
    PINNED,
    column_of,
    cross_table,
    find_alternative,
    list_alternatives,
    pin,
)
from clusterlab._analysis.describe.compare import Comparison
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.disclosure import Disclosure
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing

MOST_CELLS = 15_000
"""A larger table cannot be read, and would stall the page."""


class Alternatives(TypedDict):
    """They come ahead of the table, so that the user can turn away from a method that is slow to fit."""

    against: str
    choices: list[tuple[str, str]]


class Compared(TypedDict):
    """``problem`` says why there is no table, or why it is not shown. It lacks the ``nSetAside`` rows."""

    run: str
    against: str
    table: Comparison | None
    problem: str | None
    nSetAside: int


def alternatives(against: str, choices: dict[str, str]) -> Alternatives:
    return Alternatives(against=against, choices=[*choices.items()])


def compared(outcome: Outcome, against: str, table: Comparison | str) -> Compared:
    n_set_aside = outcome.space.source.n_rows - outcome.space.n_rows
    snapshot = Compared(run=outcome.id, against=against, table=None, problem=None, nSetAside=n_set_aside)
    if isinstance(table, str):
        return snapshot | {"problem": table}
    if len(table.clusters) * len(table.levels) > MOST_CELLS:
        problem = f"The cross-table has over {MOST_CELLS:,} cells, too many to show."
        return snapshot | {"table": replace(table, clusters=(), levels=(), counts=()), "problem": problem}
    return snapshot | {"table": table}


def compare_with(session: Session, *, against: str) -> None:
    session.change(
        lambda run: run.having(compared_with=against) if against in list_alternatives(run) else run
    )


def pin_run(session: Session, *, run: str) -> None:
    session.change(lambda now: now.having(pinned=pin(now.showing(run)), compared_with=PINNED))


def select_compared(session: Session, *, run: str, against: str, cell: tuple[int, int] | None) -> None:
    """The rows in a cell, or with none the disputed rows."""

    def edit(now: Run) -> Run:
        outcome, current, table = _inputs(now)
        if (outcome.id, current) != (run, against) or isinstance(table, str):
            not_ready()
        other = find_alternative(now, against).codes[now.space.prepared.rows]
        with refusing():
            return now.selecting_kept(table.rows_in(cell, outcome.clustering.labels, other))

    session.change(edit)


def _chosen(run: Run) -> tuple[str, dict[str, str]]:
    choices = list_alternatives(run)
    return run.state.compared_with if run.state.compared_with in choices else next(iter(choices)), choices


def _inputs(run: Run) -> tuple[Outcome, str, Comparison | str]:
    against, _ = _chosen(run)
    return run.outcome, against, cross_table(run, against)


def _held(run: Run, snapshot: Compared) -> Disclosure:
    label = column_of(snapshot["against"])
    return Disclosure(summaries=[] if label is None else [label])


VIEWS = [
    View("_alternatives", _chosen, alternatives, "compare", is_tab=True, is_saved="if opened"),
    View(
        "_comparison",
        _inputs,
        compared,
        "compare",
        [compare_with, pin_run, select_compared],
        is_tab=True,
        is_saved="if opened",
        holds=_held,
        gives_way=True,
    ),
]
