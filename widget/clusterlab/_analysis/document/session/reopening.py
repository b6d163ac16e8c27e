"""From saved work and the constructor's arguments to the first run, with remarks on what was left out.

Clusters that are kept on a changed table become an ``Edit``, so undo, code and models need nothing more.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from clusterlab._analysis import editing
from clusterlab._analysis.core.data import EXAMPLES, Data, read_data
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.painting import paint
from clusterlab._analysis.document.remaking import remake, settle
from clusterlab._analysis.document.session.following import Follower, find_rows
from clusterlab._analysis.document.session.work import (
    CHOICES,
    RELEASE,
    Call,
    Work,
    describe_arguments,
    digest_header,
    form_of,
)
from clusterlab._analysis.identity.outcome import Coloring
from clusterlab._analysis.identity.tables import Match, digest_rows, record_table
from clusterlab._analysis.plan import resolve
from clusterlab._analysis.run import Remark, Run, with_given_names
from clusterlab._analysis.settings.assign import with_what_applies
from clusterlab._analysis.settings.kinds import KINDS
from clusterlab._analysis.settings.kinds.base import Inapplicable, Reopening
from clusterlab._analysis.settings.traits import GIVEN_AS
from clusterlab._analysis.state import SETTINGS, defaults_of
from clusterlab._cached import cached
from clusterlab._files.errors import within
from clusterlab._tables import Source
from clusterlab._tables.wording import count, quote, quoted_listing

MOST_ARRAYS = 4_096
"""With a value for each row, in one piece of work. It bounds what a small, damaged file can inflate to."""


class Table(Protocol):
    @property
    def columns(self) -> tuple[str, ...] | None: ...
    def find_in(self, source: Source) -> Match: ...


@dataclass(frozen=True, eq=False)
class Reopened:
    run: Run
    calls: tuple[Call, ...] = ()
    is_whole: bool = True
    """Whether all of the work came back, so that the file need not keep it as it was."""


@dataclass(frozen=True, eq=False)
class Saved:
    """Some saved work, as it meets one explorer. Its methods raise ValueError if it is damaged."""

    work: Work
    table: Table
    start: Run
    """What the constructor's arguments alone give."""

    @property
    def fit(self) -> tuple[bool, ...]:
        """How well it suits the explorer. Greater is better."""
        rows, has_header = self._follower, self.work.header == digest_header(self._data.source)
        is_on_canvas = not self.work.painting or bool(self._data.canvas)
        return is_on_canvas, rows.covers_the_table, rows.is_recognised, has_header, not self._edited

    def reopen(self, lent: Mapping[str, Any]) -> Reopened:
        """``lent`` are settings that later cells have assigned, which may be objects that no file holds."""
        work, rows, losses = self.work, self._follower, _Losses()
        if work.painting and not self._data.canvas:
            losses.say("The session's points were painted on another table, so they are left out.")
        try:
            run = self._with_settings(lent, losses)
        except Inapplicable as problem:
            remark = f"The session was not restored. {problem}"
            return Reopened(replace(self.start, remarks=(remark,)), is_whole=False)
        of_settings = [*losses.remarks]
        run = self._with_edits(self._with_names(self._with_choices(run, losses), losses), losses)
        if work.coloring and rows.saved is not None:
            labels = rows.labels(run.space.prepared.rows)
            known = rows.match.follow(rows.saved, -1) if labels is None else labels
            run = replace(run, first_coloring=Coloring(known, work.coloring.colors))
        into = self._reopening(lent, lambda _: None)
        calls = [rows.call(call, lambda forms: _moved(forms, into)) for call in work.calls]
        # On another table, it is no news that the work on rows is missing.
        remarks = (*self._describe_match(), *(losses.remarks if rows.is_recognised else of_settings))
        return Reopened(
            replace(run, remarks=remarks),
            losses.flag(calls) if rows.is_recognised else (),
            not losses.remarks and rows.covers_the_work,
        )

    @cached
    def _data(self) -> Data:
        """The table that was passed, unless the user went on to another example or to painted points."""
        data, example, painting = self.start.space.data, self.work.example, self.work.painting
        if data.example and example in EXAMPLES and example != data.example:
            data = read_data(None, example=example)
        is_canvas = painting and painting.canvas == ("" if data.example else digest_rows(data.source))
        return paint(data, painting.strokes) if painting and is_canvas else data

    @cached
    def _follower(self) -> Follower:
        return find_rows(self.work, self.table.find_in(self._data.source), self._data.source)

    @cached
    def _edited(self) -> set[str]:
        """The arguments that the user has changed since, which win over the file."""
        now, then = describe_arguments(self.start), self.work.arguments
        is_own_table = self._data is self.start.space.data and not self.work.painting
        then = {name: self._follower.given(each) if is_own_table else each for name, each in then.items()}
        edited = {n for n in {*now, *then} if not (n in now and n in then and now[n].is_same(then[n]))}
        return _with_choosers(edited)

    def _reopening(self, lent: Mapping[str, Any], remark: Any) -> Reopening:
        match, start = self._follower.match, self.start
        run = start
        if self._data is not start.space.data:
            state = replace(start.state, space=type(start.state.space)(self._data))
            run = Run(state, state.space.fit())
        return Reopening(
            run, {**start.state.settings, **lent}, match.follow, MOST_ARRAYS * match.n_saved, remark
        )

    def _with_settings(self, lent: Mapping[str, Any], losses: "_Losses") -> Run:
        into, settings, problems = self._reopening(lent, losses.say), {}, {}
        for name, form in self.work.now.settings.items():
            try:
                if name not in SETTINGS:
                    raise Inapplicable("There is no such setting.")
                if name not in self._edited:
                    with within("settings", name):
                        settings[name] = KINDS[name].load(name, form, into)
            except Inapplicable as problem:
                problems[name] = str(problem)
        # What was lost has its remark, and the choice of it needs no second one.
        moot = [KINDS[name].chosen_by for name in problems]
        settings = {n: each for n, each in settings.items() if not (type(each) is str and (n, each) in moot)}
        state = replace(self.start.state, space=replace(self.start.state.space, data=self._data))
        state, obstacles = with_what_applies(state, settings)
        for name, why in (problems | obstacles).items():
            losses.say(
                Remark(f"The session's {quote(name)} was not restored. {why}", GIVEN_AS.get(name, name))
            )
            losses.settings.add(name)
        try:
            return Run(state, resolve(state).space)
        except (ValueError, TypeError) as problem:  # The arguments were for the table before it was swapped.
            raise Inapplicable(str(problem)) from None

    def _with_choices(self, run: Run, losses: "_Losses") -> Run:
        into, choices = self._reopening({}, losses.say), {}
        for name in self.work.choices.keys() & CHOICES.keys():
            with within("choices", name):
                saved = into.unpack(self.work.choices[name], CHOICES[name])
                choices[name] = self._follower.choice(saved)
            if choices[name] is None and choices.pop(name) is not saved:
                losses.say(Remark(f"The rows of the session's {quote(name)} were not found.", name))
        run = run.having(**choices)
        overrides = run.state.borrowed.items()
        return run.having(borrowed={n: each for n, each in overrides if n in SETTINGS.keys() - self._edited})

    def _with_names(self, run: Run, losses: "_Losses") -> Run:
        """Those that came with given labels are adopted afresh, unless the labels are just the same."""
        is_same = self._follower.match.by == "values" and not self._changes_the_fit(run, losses)
        names = [name for name in self._follower.names(self.work.now.names) if is_same or not name.is_adopted]
        if lost := [name.text for name in names if not name.members.mask.any()]:
            losses.say(f"None of the rows named {quoted_listing(lost)} is left.")
        run = run.having(names=tuple(name for name in names if name.members.mask.any()))
        return run if is_same else with_given_names(run)

    def _with_edits(self, run: Run, losses: "_Losses") -> Run:
        work, rows = self.work, self._follower
        edits, is_same_fit = (*map(rows.edit, work.now.edits),), not self._changes_the_fit(run, losses)
        if is_same_fit and rows.match.is_identical and work.release == RELEASE:
            return run.having(edits=edits)
        # Clusters that nobody has worked on are found afresh for new rows.
        is_kept = (
            edits
            or run.state.groups
            or run.state.group_names
            or rows.match.by == "values"
            or any(not name.is_adopted for name in work.now.names)
        )
        is_kept = is_kept and is_same_fit and work.is_settled and not run.plan.requested.keeps_numbers
        labels = rows.labels(run.space.prepared.rows) if is_kept else None
        remade, lost = remake(run, edits)
        if labels is not None and labels[run.space.prepared.rows].max() >= 0:
            with suppress(Exception):  # If the method fails, the worker reports that.
                remade = run.having(edits=editing.by_hand(edits)) if lost else remade
                return run.having(edits=editing.carry(settle(remade), labels).state.edits)
            remade, lost = remake(run, edits)
        losses.lose(lost)
        return remade

    def _changes_the_fit(self, run: Run, losses: "_Losses") -> bool:
        deciding = {
            "method",
            *defaults_of(run.state.space),
            *run.state.keyed(defaults_of(run.plan.requested)),
        }
        has_other_columns = record_table(run.space).columns != self.table.columns
        return has_other_columns or bool(deciding & (self._edited | _with_choosers(losses.settings)))

    def _describe_match(self) -> list[str]:
        rows, match = self._follower, self._follower.match
        if match.by == "values" or (self.work.is_empty and not self.work.calls):
            return []
        if not rows.is_recognised:
            return ["This is not the table that the session was saved on. The file keeps that work."]
        opening, n_found = "The table has changed since the session was saved", (match.origins >= 0).sum()
        if match.by == "nothing":
            why = "Its ids no longer fit their rows" if rows.has_false_ids else "It has no ids"
            return [f"{opening}. {why}, so each row goes with the saved cluster that it is most like."]
        n_new, found = len(match.origins) - n_found, f"{n_found:,} of its {count(match.n_saved, 'row')}"
        if n_found == match.n_saved and not n_new:
            return [f"{opening}: it has the same rows, with other values."]
        return [
            f"{opening}: {found} were found again"
            + (f", and it has {count(n_new, 'new row')}." if n_new else ".")
        ]


@dataclass
class _Losses:
    remarks: list[str] = field(default_factory=list)
    settings: set[str] = field(default_factory=set)
    calls: set[str | None] = field(default_factory=set)

    def say(self, remark: str) -> None:
        self.remarks.append(remark)

    def lose(self, edits: list[Edit]) -> None:
        self.calls |= {edit.call for edit in edits}
        self.remarks += describe_lost_edits(edits)

    def flag(self, calls: list[Call]) -> tuple[Call, ...]:
        """Of the calls that assigned a lost setting, only the last had a say."""
        last = {name: call.id for call in calls for name in call.kind.split()}
        lost = self.calls | {last.get(GIVEN_AS.get(name, name)) for name in self.settings}
        return tuple(replace(call, is_lost=True) if call.id in lost else call for call in calls)


def describe_lost_edits(edits: list[Edit]) -> list[str]:
    text = f"The clusters are not those that you edited, so the session's {count(len(edits), 'edit')}"
    return [f"{text} cannot be made."] if edits else []


def _with_choosers(names: set[str]) -> set[str]:
    return names | {choice[0] for name in names if (choice := KINDS[name].chosen_by)}


def _moved(forms: dict[str, object], into: Reopening) -> dict[str, object]:
    """One that cannot be had stays as it is, since a later cell may lend what it needs."""
    moved = dict(forms)
    for name in forms.keys() & SETTINGS.keys():
        with suppress(Inapplicable):
            moved[name] = form_of(name, KINDS[name].load(name, forms[name], into), into.run.space.source)
    return moved
