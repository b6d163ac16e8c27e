"""Saves an explorer's run whenever it has changed, and says when that fails."""

from collections.abc import Callable
from os import PathLike, getpid
from threading import Lock

from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.saving.document import Scribe
from clusterlab._widgets.explorer.saving.file import SessionFile, Superseded
from clusterlab._widgets.explorer.saving.restore import restore


class Keeper:
    def __init__(self, path: str | PathLike[str], start: Run) -> None:
        """``start`` is what the constructor's arguments alone give."""
        self._file, self._scribe, self._lock = SessionFile(path), Scribe(start), Lock()
        self._process = getpid()
        self._saved: tuple[object, object] | None = None
        self.problem: str | None = None
        self.first_run, self._found = start, self._file.open()
        if self._found:
            try:
                self.first_run = restore(self._found, start, self._scribe.arguments)
            except (ValueError, RecursionError) as damage:
                raise self._file.refusal(str(damage)) from None

    def save(self, latest: Callable[[], Run], tell: Callable[[str | None], None]) -> None:
        """The run is fetched under the lock, so that a slow thread cannot write an older one over a newer."""
        if getpid() != self._process:  # A forked child has a copy of the widget, and no say in the file.
            return
        with self._lock:
            run, name, problem = latest(), self._file.path.name, None
            if (run.state, run.committed) == self._saved:
                return
            # Opening it on the wrong table must lose nothing, so what was left out stays until a new choice.
            if run.state is not self.first_run.state or not run.remarks:
                self._found = None
            try:
                self._file.write(self._found or self._scribe.describe(run))
            except Superseded:
                problem = f"A newer explorer has opened {name}, so changes made here are not saved."
            except OSError as error:
                problem = f"Your changes could not be saved to {name}: {error.strerror or error}."
            except (ValueError, TypeError) as error:
                problem = f"Your changes could not be saved. {error}"
            self._saved = run.state, run.committed
            if problem != self.problem:
                self.problem = problem
                tell(problem)
