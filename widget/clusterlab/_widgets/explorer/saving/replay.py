"""Python's calls on an explorer that has a session file, which may have absorbed them already."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import local
from typing import Any, TypeVar
from uuid import uuid4

from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.core.stages import keys_of, quietly
from clusterlab._analysis.document.code.recall import Memory
from clusterlab._analysis.document.session import revising
from clusterlab._analysis.document.session.journal import Site
from clusterlab._analysis.document.session.work import Call, Given, describe_settings, form_of
from clusterlab._analysis.identity.marks import digest
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import read_names
from clusterlab._analysis.state import State
from clusterlab._widgets.explorer.calls import Calls, read_settings
from clusterlab._widgets.explorer.saving.keeper import Keeper
from clusterlab._widgets.explorer.saving.sites import Sites
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.runtime.requests import refusing

Result = TypeVar("Result")


@dataclass
class _Detour:
    """New assignments that calls below will overrule, as in a longer loop. The work is then as it was."""

    start: Run
    end: State | None = None
    names: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)

    def extend(self, end: State, settings: Mapping[str, Any], call: str) -> None:
        self.end = end
        self.names.update(settings)
        self.calls.add(call)


class Replay(Calls):
    def __init__(self, session: Session, keeper: Keeper, sites: Sites, save: Callable[[], None]) -> None:
        super().__init__(session)
        self._keeper, self._journal, self._sites, self._save = keeper, keeper.journal, sites, save
        self._assigned: dict[str, Any] = {}
        """By Python so far in this run, which gives the past the objects that no file holds."""
        self._latest: tuple[Hashable, dict[str, Any]] = None, {}
        """The turn and the settings of the latest call, if that was an assignment."""
        self._detour: _Detour | None = None
        self._inside = local()
        self._data = session.run.space.data

    def read(self, read: Callable[[Run], Result], *, needs_success: bool = True) -> Result:
        if (past := self.past()) is None:
            return super().read(read, needs_success=needs_success)
        with quietly():
            return read(past)

    def past(self) -> Run | None:
        if not (site := self._site()) or not (call := self._journal.read(site)):
            return None
        turn, settings = self._latest
        return self._run_before(call, settings if turn == site.turn else {})

    def assign(self, traits: Mapping[str, Any]) -> None:
        if not (site := self._site()):
            return super().assign(traits)
        run = self.session.run
        with refusing():  # Read on their own, so that the same line always stands for the same.
            settings = read_settings(State(Space(run.space.data)), traits)
        kind, given = " ".join(sorted(traits)), describe_settings(settings, run.space.source)
        repeat = self._journal.find_repeat(kind, given, site)
        self._assigned |= settings
        with self._noting(kind, given, site, repeat) as call:
            below = self._journal.below(repeat or self._journal.find_earlier(kind, site), site)
            if not (repeat and self._absorbs(repeat, settings, below)):
                super().assign(traits)
                self._pass_on(settings, run, below, call["id"])
                self._withdraw(traits)
        self._latest = site.turn, settings
        return None

    def select(self, rows: RowSet) -> None:
        self._once("selection", _describe_rows(rows), lambda: Calls.select(self, rows))
        self._withdraw(["selection"] if self.session.run.state.selection else [])

    def name_groups(self, names: Any) -> None:
        self._once("group_names", Given(digest(repr(names)), {}), lambda: Calls.name_groups(self, names))

    def move(self, cluster: Any, group: Any) -> None:
        self._once(
            "move", Given(digest(repr((cluster, group))), {}), lambda: Calls.move(self, cluster, group)
        )

    def undo(self) -> None:
        self._once("undo", Given("undo", {}), super().undo)

    def restore(self, memory: Memory) -> None:
        self._once("restore", Given(digest(repr(memory)), {}), lambda: Calls.restore(self, memory))

    def name(self, names: Any) -> None:
        if not (site := self._site()):
            return super().name(names)
        with refusing():
            texts = read_names(names, MAX_CLUSTERS)
        given = Given(digest(repr(texts)), {})
        repeat = self._journal.find_repeat("names", given, site)
        earlier = repeat or self._journal.find_earlier("names", site)
        with self._noting("names", given, site, repeat, texts=texts) as call:
            if repeat and not repeat.is_lost:
                return None
            run = self._wait(needs_success=False)
            if earlier and (meant := self._meant(earlier, texts, site, texts)) is not None:
                call.update(before=earlier.before, clusters=meant)
                self._adopt(revising.rename(run, earlier, texts, meant))
            else:
                super().name(names)
                call.update(clusters=revising.rows_of(run, texts))
        return None

    def edit(self, kind: str, *arguments: Any, call: str | None = None) -> None:
        if not (site := self._site()):
            return super().edit(kind, *arguments)
        references = {"split": arguments[:1], "merge": arguments[0]}.get(kind, ())
        given = Given(digest(repr(keys_of(kind, *arguments))), {})
        if kind == "make_cluster":  # The selection is a new one only if the call that assigned it is.
            rows = arguments[0]
            given = _describe_rows(rows) if rows else Given(f"{self._journal.latest_id('selection')}", {})
        repeat = self._journal.find_repeat(kind, given, site)
        earlier = repeat or self._journal.find_earlier(kind, site)
        with self._noting(kind, given, site, repeat) as new:
            run = self.session.run
            # An edit stays discarded only if the assignment that discarded it is still to come.
            is_due = repeat and repeat.discarded_by and not self._journal.is_pending(repeat.discarded_by)
            if repeat and (
                not (repeat.is_lost or is_due) or any(e.call == repeat.id for e in run.state.edits)
            ):
                return None
            new.update(discarded_by=None)
            run = self._wait()
            if earlier and (meant := self._meant(earlier, references, site)) is not None:
                edit = revising.describe_edit(
                    run, kind, arguments, meant, earlier if repeat else None, new["id"]
                )
                revised, lost = revising.replace_edit(run, earlier, edit)
                self._adopt(revised)
                self._flag(lost)
                new.update(before=earlier.before, clusters=meant or {"rows": edit.rows}, is_lost=edit in lost)
            else:
                super().edit(kind, *arguments, call=new["id"])
                made = {"rows": arguments[0] or run.state.selection} if kind == "make_cluster" else {}
                new.update(clusters=revising.rows_of(run, references) | made)
            self._wait(needs_success=False)  # So that the file has the result, even if the program ends here.
        return None

    def _site(self) -> Site | None:
        """None also within another call, as for an observer's."""
        if getattr(self._inside, "call", False) or not (site := self._sites.here()):
            return None
        self.follow_data()
        self._journal.enter(site)
        return site

    def follow_data(self) -> None:
        """Painting, or another example, changes the rows that earlier calls spoke of."""
        if (data := self.session.run.space.data) is not (before := self._data):
            self._data = data
            self._journal.revise(lambda call: revising.on_other_data(call, before, data))

    def _once(self, kind: str, given: Given, act: Callable[[], None]) -> None:
        if not (site := self._site()):
            return act()
        repeat = self._journal.find_repeat(kind, given, site)
        with self._noting(kind, given, site, repeat):
            if not repeat or repeat.is_lost:
                act()
        return None

    @contextmanager
    def _noting(
        self, kind: str, given: Given, site: Site, repeat: Call | None, **rest: Any
    ) -> Iterator[dict[str, Any]]:
        """The call is noted unless it raises. It yields the call's fields, to be filled in."""
        earlier = repeat or self._journal.find_earlier(kind, site)
        before = self._keeper.recorder.moment(self.session.run)
        fields = {"id": uuid4().hex[:8], "kind": kind, "given": given, "before": before, **rest}
        fields = vars(repeat) | {"is_lost": False} if repeat else fields
        self._inside.call = True
        try:
            yield fields
        finally:
            self._inside.call = False
        self._journal.note(Call(**fields), site, earlier)
        self._latest = None, {}
        self._save()

    def _meant(
        self, earlier: Call, references: Sequence[Any] | Mapping[int, str], site: Site, texts: Any = None
    ) -> dict[str, RowSet] | None:
        """The rows of the clusters that a changed call speaks of. None if it means those on screen."""
        run = self.session.run
        if self._journal.has_read_the_present(site) or revising.agrees_with_screen(run, earlier, texts or {}):
            return None
        return revising.find_meant(run, earlier, [*references], lambda: self._run_before(earlier, {}))

    def _run_before(self, call: Call, settings: Mapping[str, Any]) -> Run:
        given = {**self._keeper.start.state.settings, **self.session.run.state.settings, **self._assigned}
        return revising.run_at(call.before, settings, self._keeper.start, self.session.run, given)

    def _absorbs(self, repeat: Call, settings: Mapping[str, Any], below: Sequence[Call]) -> bool:
        """Whether an assignment that comes again needs no making."""
        run, detour = self.session.run, self._detour
        if detour and detour.names & settings.keys():
            detour.names.difference_update(settings)
            if detour.names or run.state is not detour.end:
                return False
            self._adopt(detour.start)
            self._journal.revise(
                lambda c: replace(c, discarded_by=None) if c.discarded_by in detour.calls else c
            )
            return True
        if repeat.is_lost:
            return self._keeper.is_untouched(run) and self._reopen(repeat)
        if self._journal.is_overtaken(repeat):
            return False
        if not any(call.kind == repeat.kind for call in below):
            self._remark(revising.describe_skipped(run, settings))
        return True

    def _reopen(self, lost: Call) -> bool:
        """With the objects that cells have assigned by now. Returns whether that brings back the call's."""
        self._adopt(revising.settled_if_possible(self._keeper.reopen(self._assigned)))
        still = {call.id for call in self._keeper.reopened.calls if call.is_lost}
        self._journal.revise(lambda call: replace(call, is_lost=call.id in still))
        return lost.id not in still

    def _pass_on(self, settings: Mapping[str, Any], before: Run, below: Sequence[Call], call: str) -> None:
        """A new assignment in the midst of a notebook holds for the calls below it, whose edits are kept."""
        forms = {name: form_of(name, value, before.space.source) for name, value in settings.items()}
        patched, run = revising.with_settings(below, forms), self.session.run
        gone = {edit.call for edit in before.state.edits if not run.state.edits}
        self._journal.revise(lambda each: patched.get(each.id, each))
        self._journal.revise(lambda each: replace(each, discarded_by=call) if each.id in gone else each)
        if settings.keys() <= {name for each in below for name in each.kind.split()}:
            if not (self._detour and self._detour.names and self._detour.end is before.state):
                self._detour = _Detour(before)
            self._detour.extend(run.state, settings, call)
        elif gone & {each.id for each in below}:
            revised, lost = revising.remake_all(run, before.state.edits)
            self._adopt(revised)
            self._flag(lost)

    def _flag(self, lost: Sequence[Edit]) -> None:
        ids = {edit.call for edit in lost}
        self._journal.revise(lambda call: replace(call, is_lost=True) if call.id in ids else call)

    def _withdraw(self, traits: Collection[str]) -> None:
        remarks = self.session.run.remarks
        if (left := tuple(each for each in remarks if getattr(each, "about", None) not in traits)) != remarks:
            self.session.change(lambda run: replace(run, remarks=left))

    def _remark(self, remarks: Sequence[str]) -> None:
        if remarks:
            self.session.change(lambda run: revising.remarking(run, remarks))


def _describe_rows(rows: RowSet) -> Given:
    return Given(f"rows {digest(rows.mask)}", {"rows": rows.mask})
