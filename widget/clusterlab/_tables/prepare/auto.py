"""Under ``scale="auto"``, do to a table what is sure, and say it as settings that a user could have named.

The decisions rest on all rows, so that setting some aside or splitting a cluster does not change them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab._findings import NOTE, Finding
from clusterlab._tables.cells.column import Column
from clusterlab._tables.kinds import KINDS
from clusterlab._tables.kinds.survey import Proposal, Survey, is_whole
from clusterlab._tables.prepare.choose_columns import default_columns, marked_categories, named_columns
from clusterlab._tables.prepare.gap_codes import propose_gap_codes
from clusterlab._tables.prepare.long_tails import propose_logs
from clusterlab._tables.prepare.misreads import layout_fault, lines_of_text, totals_rows
from clusterlab._tables.prepare.prepared import usual_scale
from clusterlab._tables.prepare.reading import read_kinds
from clusterlab._tables.read.source import Source

MOST_ROWS, MOST_CELLS, ROWS_AT_ANY_WIDTH = 20_000, 2_000_000, 200
FEWEST_ROWS = 12  # Fewer say nothing about the shape of a column.
CELL_COMPONENTS = 50  # The usual number, and scanpy's default.
AMOUNTS = ("measurement", "duration")
READINGS = ("kinds", "periods", "na_values")

Settings = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Settled:
    """``settings`` give the same rows under a named scale, and ``source`` is the table as they read it."""

    source: Source
    settings: Settings
    done: Sequence[Proposal] = ()

    def findings(self, asked: Settings, used: Sequence[Column]) -> Iterator[Finding]:
        """What was done, each with the button that undoes it alone."""
        for step in self.done:
            changes = _with_entries(self.source, asked, step.undoing)
            if "transform" in step.settings:
                changes["transform"] = {}
            if step.enters is not None and (columns := _moved(used, step.columns, not step.enters)):
                is_implied = asked["columns"] is None and "kinds" in step.undoing
                changes |= {} if is_implied else {"columns": columns}
            elif not changes:  # Nothing would be left to cluster.
                yield Finding("prepared", step.done, NOTE)
                continue
            yield Finding("prepared", step.done, NOTE, step.undo, changes)


def settle(source: Source, asked: Settings) -> Settled:
    """``asked`` has the explorer's settings of the space."""
    main, is_ours = source.main, asked["scale"] == "auto"
    own = {**asked, "categories": main_categories(source, asked)}
    settled = Settled(_read(main, own), own)
    if is_ours and asked["curves"]:  # The moments of a series share one unit, and none of them is a code.
        settled = replace(settled, settings={**own, "scale": "none"})
    elif is_ours and main.holds_cells:
        settled = _prepare_cells(settled)
    elif is_ours and main.is_table and not (layout_fault(main) or lines_of_text(main)):
        settled = _Preparer(main, settled.source, own).run()
    added = [key for key in settled.settings["categories"] if key not in own["categories"]]
    categories = (*(asked["categories"] or ()), *added) or None
    return Settled(
        source.with_main(settled.source), {**settled.settings, "categories": categories}, settled.done
    )


def main_categories(source: Source, settings: Settings) -> list[Any]:
    """The marked columns among those that can be clustered. The batch is a category too."""
    named = [*(settings["categories"] or ()), *([] if settings["batch"] is None else [settings["batch"]])]
    return [column.key for column in map(source.column, named) if column.position < source.main.header.width]


def _prepare_cells(settled: Settled) -> Settled:
    """An AnnData with no components yet gets what the field does first."""
    source, settings, done = settled.source, dict(settled.settings), []
    cells = source.gather(np.arange(source.header.width), np.arange(min(source.n_rows, ROWS_AT_ANY_WIDTH)))
    cells = cells.data if source.is_sparse else cells.ravel()
    if settings["transform"] is None and len(cells) and cells.min() >= 0 and is_whole(cells):
        settings["transform"] = "shares"
        text = "Each cell's counts are taken as shares of its total, and then as logs."
        done.append(
            Proposal("row totals", (), True, "shares", text, "Use the counts", settings={"transform": {}})
        )
    if settings["n_components"] is None and min(source.n_rows, source.header.width) > CELL_COMPONENTS:
        settings["n_components"] = CELL_COMPONENTS
    return Settled(source, settings, done)


def question(
    source: Source, settings: Settings, used: Sequence[Column]
) -> Iterator[tuple[Proposal, Settings]]:
    """What may be wrong with the columns in use, each with the settings that would act on it."""
    table = _survey(source.main, {**settings, "categories": main_categories(source, settings)}, used)
    for kind in KINDS.values() if len(table.sample) >= FEWEST_ROWS else ():
        for proposal in list(kind.propose(table)):
            table.settled |= {column.position for column in proposal.columns}
            changes = _with_entries(source, settings, proposal.settings)
            if proposal.enters is not None:
                changes["columns"] = _moved(used, proposal.columns, proposal.enters)
            if proposal.question and changes.get("columns", True):
                yield proposal, changes


class _Preparer:
    def __init__(self, source: Source, read: Source, asked: Settings) -> None:
        self._source, self._read, self._asked, self._settings = source, read, asked, dict(asked)
        self._named = None if asked["columns"] is None else named_columns(source, asked["columns"])
        self._out: set[int] = set()
        self._claimed: set[int] = set()
        self._done: list[Proposal] = []
        self._table: Survey | None = None

    def run(self) -> Settled:
        for kind in KINDS.values():
            for proposal in list(kind.propose_reading(self._survey())):
                self._bring_in(proposal)
        if len(self._survey().sample) >= FEWEST_ROWS:
            self._judge_numbers()
        used = self._used()
        if self._named is None and self._done and used:
            self._settings["columns"] = tuple(column.key for column in used)
        return Settled(self._read, self._settings, self._done)

    def _judge_numbers(self) -> None:
        given = {self._source.column(key).position for key in self._asked["na_values"] or ()}
        for proposal in propose_gap_codes(self._survey(), given):
            self._do(proposal)
        for kind in KINDS.values():
            for proposal in list(kind.propose(self._survey())):
                self._claimed |= {column.position for column in proposal.columns}
                # A column that the user has named stays, and so does the last.
                may_leave = self._named is None and len(proposal.columns) < len(self._used())
                if proposal.is_sure and (proposal.enters is None or may_leave):
                    self._do(proposal)
        positions = np.array([column.position for column in self._used()])
        if self._asked["transform"] is None and usual_scale(self._read, positions) == "standard":
            for proposal in propose_logs(_survey(self._read, self._asked, self._used(), AMOUNTS)):
                self._do(proposal)

    def _bring_in(self, proposal: Proposal) -> None:
        """Only if some of its columns would then be in use."""
        positions, before = {column.position for column in proposal.columns}, (self._settings, self._read)
        if self._named is None and not proposal.enters:
            return
        self._do(proposal)
        if not positions & {column.position for column in self._used()}:
            (self._settings, self._read), self._table = before, None
            self._done.pop()

    def _do(self, proposal: Proposal) -> None:
        self._settings = self._settings | _with_entries(self._source, self._settings, proposal.settings)
        if proposal.settings.keys() & READINGS:
            self._read = _read(self._source, self._settings)
        if proposal.enters is False:
            self._out |= {column.position for column in proposal.columns}
        self._done.append(proposal)
        self._table = None

    def _used(self) -> list[Column]:
        if self._named is not None:
            return [self._read.columns[column.position] for column in self._named]
        columns = default_columns(self._read, self._settings["categories"])
        return [column for column in columns if column.position not in self._out]

    def _survey(self) -> Survey:
        """Of the columns in use as they now are."""
        if self._table is None:
            self._table = _survey(self._read, self._asked, self._used())
            if self._named is not None:
                self._table.left_out = [column for column in self._used() if column.reason]
        self._table.settled |= self._claimed
        return self._table


def _survey(
    source: Source, settings: Settings, used: Sequence[Column], roles: Sequence[str] = ("measurement",)
) -> Survey:
    marked = marked_categories(source, settings["categories"])
    columns = [] if source.is_sparse else [c for c in used if c.role in roles and c.position not in marked]
    size = min(MOST_ROWS, max(ROWS_AT_ANY_WIDTH, MOST_CELLS // max(1, len(columns))))
    rows = np.arange(source.n_rows)
    if len(rows) > size:
        rows = np.sort(np.random.default_rng(0).choice(len(rows), size, replace=False))
    rows = np.setdiff1d(rows, [*totals_rows(source), *source.blank_rows], assume_unique=True)
    sample = (
        source.gather(np.array([c.position for c in columns]), rows) if columns else np.empty((len(rows), 0))
    )
    table = Survey(columns, np.where(np.isfinite(sample), sample, np.nan), source.left_out(), source.values)
    table.settled = marked | {source.column(key).position for key in settings["kinds"] or ()}
    return table


def _read(source: Source, settings: Settings) -> Source:
    return read_kinds(source, *(settings[name] for name in READINGS))


def _with_entries(
    source: Source, settings: Settings, entries: Mapping[str, Mapping[Any, Any]]
) -> dict[str, Any]:
    """The whole new value of each setting that gets these entries."""
    changes: dict[str, Any] = {}
    for name, added in entries.items():
        if name == "categories":
            marked = (source.column(key).key for key in settings[name] or ())
            changes[name] = list(dict.fromkeys([*marked, *added]))
        else:
            changes[name] = {**(settings[name] or {}), **added}
    return changes


def _moved(used: Sequence[Column], columns: Sequence[Column], enter: bool) -> list[Any]:
    """The keys of the columns in use, with these added at their places in the table, or taken out."""
    positions = {column.position for column in columns}
    kept = [column for column in used if column.position not in positions]
    return [c.key for c in (sorted([*kept, *columns], key=lambda c: c.position) if enter else kept)]
