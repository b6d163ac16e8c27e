"""The Python calls that a session has absorbed, so that a notebook can be run again and change nothing.

The explorer opens as it was left, with every call *pending*. One that comes again is then skipped, and one
that has changed takes the place of its earlier self.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace

from clusterlab._analysis.document.session.work import Call, Given

_MOST_CALLS = 500
"""Only a long loop makes more, and its early turns have left nothing behind."""


@dataclass(frozen=True)
class Site:
    """Where in the user's program something happens."""

    turn: Hashable
    """Differs for each run of a cell."""
    cell: str | None = None
    """Its id, if the notebook gives one."""
    line: str | None = None
    """A digest of the line without its literals, so that it outlasts a change of numbers or names."""

    def may_be_in(self, call: Call) -> bool:
        return self.cell is None or call.cell is None or self.cell == call.cell


class Journal:
    def __init__(self, calls: Iterable[Call] = ()) -> None:
        self.calls = tuple(calls)
        self._pending = {call.id for call in self.calls}
        self._displaced: list[Call] = []
        """They seemed to have changed. But a new call may just have been put before them."""
        self._latest: Call | None = None
        self._turn: Hashable = None
        self._turn_of_latest: Hashable = None
        self._reads: list[str] = []
        self._lines_in_the_past: set[str | None] = set()

    def enter(self, site: Site) -> None:
        """A cell that is run again by itself makes its assignments afresh, but does not repeat its edits."""
        if site.turn == self._turn:
            return
        self._turn, self._reads, self._lines_in_the_past = site.turn, [], set()
        self._displaced = [call for call in self._displaced if site.cell is None and call.clusters is None]
        again = [c for c in self.calls if site.cell and c.cell == site.cell and c.id not in self._pending]
        kept = (call for call in self.calls if call not in again or call.clusters is not None)
        self.calls = tuple(replace(call, is_lost=True) if call in again else call for call in kept)
        self._pending |= {call.id for call in again}

    def find_repeat(self, kind: str, given: Given, site: Site) -> Call | None:
        """An edit is recognised in any cell, since making it twice would do harm."""
        is_looping = self._latest is not None and self._latest.line == site.line
        for call in (*self._waiting(), *self._displaced):
            is_near = site.may_be_in(call) and not (is_looping and call.line != site.line)
            is_near = is_near or call.clusters is not None
            if call.kind == kind and is_near and call.given.is_same(given):
                return call
        return None

    def find_earlier(self, kind: str, site: Site) -> Call | None:
        """The call of which this may be a changed self."""
        alike = [call for call in self._waiting() if call.kind == kind and site.may_be_in(call)]
        return next((call for call in alike if call.line == site.line), next(iter(alike), None))

    def note(self, call: Call, site: Site, instead_of: Call | None = None) -> None:
        """``instead_of`` is its earlier self, whether that was the same or not."""
        reads = tuple(dict.fromkeys(self._reads))
        if (call.cell, call.line, call.reads) != (site.cell, site.line, reads):
            call = replace(call, cell=site.cell, line=site.line, reads=reads)
        calls, ids = list(self.calls), [each.id for each in self.calls]
        place = self._place_of_latest() + 1
        if instead_of and instead_of.id in ids[place:]:
            calls[ids.index(instead_of.id)] = call
        else:  # The journal keeps the order in which the calls last came.
            calls.insert(place if self._latest else len(calls), call)
            calls = [each for each in calls if each is call or not (instead_of and each.id == instead_of.id)]
        self._displaced = [each for each in self._displaced if each is not instead_of]
        if instead_of and instead_of.id != call.id:
            self._displaced.append(replace(instead_of, is_lost=True))
        self._pending.discard(call.id)
        self.calls, self._latest, self._turn_of_latest = tuple(calls[-_MOST_CALLS:]), call, site.turn
        self._reads = []

    def revise(self, change: Callable[[Call], Call]) -> None:
        self.calls = tuple(map(change, self.calls))

    def below(self, earlier: Call | None, site: Site) -> list[Call]:
        """The calls that may yet come after one at this site, which takes the place of ``earlier``."""
        ids = [each.id for each in self.calls]
        if earlier is None or earlier.id not in ids:
            found = self._upcoming() if self._latest else []
        else:  # From another line, it may well be no earlier self, and still to come.
            start = ids.index(earlier.id) + (earlier.line == site.line)
            found = [each for each in self.calls[start:] if each.id in self._pending]
        return [*(each for each in self._displaced if each.line != site.line), *found]

    def is_overtaken(self, call: Call) -> bool:
        """Whether a call that came after it, and so overruled it, has now come before it."""
        later = (
            self.calls[[each.id for each in self.calls].index(call.id) + 1 :] if call in self.calls else ()
        )
        return any(
            each.id not in self._pending and {*each.kind.split()} & {*call.kind.split()} for each in later
        )

    def is_pending(self, call_id: str) -> bool:
        return call_id in self._pending and any(call.id == call_id for call in self.calls)

    def latest_id(self, kind: str) -> str | None:
        return next(
            (c.id for c in reversed(self.calls) if c.kind == kind and c.id not in self._pending), None
        )

    def read(self, site: Site) -> Call | None:
        """Note a read. If it must see the past, the call of that time.

        A cell that reads a result and then makes a call, as a loop over k does, must read what it did then.
        """
        if site.line is None:
            return None
        self._reads.append(site.line)
        is_under_way = self._latest is not None and self._turn_of_latest == site.turn
        waiting = [call for call in self._waiting() if site.may_be_in(call)]
        for at, call in enumerate(waiting):
            is_next = at == 0 and (is_under_way or (site.cell is not None and site.cell == call.cell))
            if call.reads and (is_next or site.line in call.reads):
                self._lines_in_the_past.add(site.line)
                return call
        # The last turn of a loop has no call after it.
        is_last_turn = is_under_way and site.line in self._lines_in_the_past and self._is_in_a_loop()
        return self._latest if is_last_turn else None

    def has_read_the_present(self, site: Site) -> bool:
        """Whether this very line has, so that its numbers are those of the clusters on screen."""
        return site.line in self._reads and site.line not in self._lines_in_the_past

    def _upcoming(self) -> list[Call]:
        return [call for call in self.calls[self._place_of_latest() + 1 :] if call.id in self._pending]

    def _waiting(self) -> list[Call]:
        upcoming = self._upcoming()
        return upcoming + [call for call in self.calls if call.id in self._pending and call not in upcoming]

    def _place_of_latest(self) -> int:
        ids = [call.id for call in self.calls]
        return ids.index(self._latest.id) if self._latest and self._latest.id in ids else -1

    def _is_in_a_loop(self) -> bool:
        at = self._place_of_latest()
        return any(call.line == self.calls[at].line for call in self.calls[: max(0, at)])
