"""An explorer's session file: opening it, saving at each change, and saying when that fails."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike, getpid
from threading import Lock
from time import time_ns
from typing import Any

from clusterlab._analysis.document.session.journal import Journal, Site
from clusterlab._analysis.document.session.reopening import Reopened
from clusterlab._analysis.document.session.shelf import FORMAT, Shelf, read_shelf
from clusterlab._analysis.document.session.work import Recorder
from clusterlab._analysis.run import Run
from clusterlab._files.disk import Document, Refused, locate
from clusterlab._kernels.progress import watching
from clusterlab._widgets.explorer.tools import TOOLS


class Superseded(Exception):
    """A newer explorer has opened the file."""


class Keeper:
    def __init__(self, path: str | PathLike[str], start: Run, site: Site | None) -> None:
        """``start`` is what the constructor's arguments alone give, and ``site`` is where it ran."""
        if not isinstance(path, str | PathLike):
            raise TypeError(f"session must be the path of a file, such as 'work.json', not {path!r}.")
        self._path, self._process, self._lock = locate(path), getpid(), Lock()
        self.start, self.recorder, self._cell = start, Recorder(start), site.cell if site else None
        self._opened, self._shelf = time_ns() // 1000, Shelf()
        self._saved: object = None
        self.problem: str | None = None
        try:
            if self._path.exists():
                document = FORMAT.read(self._path)
                self._opened = max(self._opened, _opened(document) + 1)
                self._shelf = read_shelf(document, start, self._path.stat().st_size)
            self.reopen({})
        except (ValueError, RecursionError) as damage:
            why = damage.why if isinstance(damage, Refused) else f"It is damaged: {str(damage).rstrip('.')}."
            raise ValueError(
                f"{self._path} cannot be read as a session, and is left as it is. {why} "
                "Name another file, or remove this one to start afresh."
            ) from None
        calls, chosen = self.reopened.calls, self._shelf.chosen
        # A notebook in an old format gets new ids each time that it is opened.
        has_same_ids = chosen and chosen.work.cell == self._cell
        self.journal = Journal(calls if has_same_ids else (replace(call, cell=None) for call in calls))
        self._first_calls = {call.id for call in calls}

    def reopen(self, lent: Mapping[str, Any]) -> Run:
        reopened = self._shelf.reopen(lent) or Reopened(self.start)
        if (run := reopened.run).state.tool not in (None, *TOOLS):
            raise ValueError(f"there is no tool {run.state.tool!r}")
        self.reopened = reopened
        return run

    def is_untouched(self, run: Run) -> bool:
        return (
            run.state is self.reopened.run.state and {c.id for c in self.journal.calls} <= self._first_calls
        )

    def save(self, latest: Callable[[], Run], tell: Callable[[str | None], None]) -> None:
        """The run is fetched under the lock, so that a slow thread cannot write an older one over a newer."""
        if getpid() != self._process:  # A forked child has a copy of the widget, and no say in the file.
            return
        with self._lock, watching(lambda _: None):  # A save is never cancelled halfway.
            run, name, problem = latest(), self._path.name, None
            if (content := (run.state, run.committed, self.journal.calls)) == self._saved:
                return
            try:
                FORMAT.write(self._path, {"opened": self._opened} | self._body(run), self._check_owner)
                self._saved = content
            except Superseded:
                problem = f"A newer explorer has opened {name}, so changes made here are not saved."
            except OSError as error:
                problem = f"Your changes could not be saved to {name}: {error.strerror or error}."
            except (ValueError, TypeError) as error:
                problem = f"Your changes could not be saved. {error}"
            if problem != self.problem:
                self.problem = problem
                tell(problem)

    def _body(self, run: Run) -> Document:
        """What did not come back whole stays the present work until a change, and is then kept beside it."""
        chosen = self._shelf.chosen
        is_whole = self.reopened.is_whole or not chosen or chosen.work.is_empty
        if chosen and self.is_untouched(run) and not (is_whole and run.committed):
            return self._shelf.write(self._shelf.as_found, keeps_chosen=False)
        work = self.recorder.write(run, self.journal.calls, self._cell)
        return self._shelf.write(work, keeps_chosen=not is_whole)

    def _check_owner(self, found: Document) -> None:
        if _opened(found) > self._opened:
            raise Superseded


def _opened(document: Document) -> int:
    if type(document.get("opened")) is not int:
        raise Refused("Its heading is damaged.")
    return document["opened"]
