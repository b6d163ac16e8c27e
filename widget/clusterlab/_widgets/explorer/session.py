"""An open explorer: its current ``Run``, the way back, and the worker's job of catching up with it."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any, Protocol, TypeVar

import numpy as np

from clusterlab._analysis.clusterers.tree import TreeCut
from clusterlab._analysis.core.clustering import from_labels
from clusterlab._analysis.core.stages import NotReady, if_ready, listening, peeking, quietly
from clusterlab._analysis.identity.outcome import Outcome, choose_colors
from clusterlab._analysis.run import Run
from clusterlab._analysis.state import State
from clusterlab._widgets.explorer.publisher import Publisher
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.outbox import Outbox
from clusterlab._widgets.runtime.status import StatusLine
from clusterlab._widgets.runtime.worker import Worker, is_worker_thread

Result = TypeVar("Result")

FEWEST_UNDOS, MOST_UNDOS, UNDO_ROWS = 10, 200, 20_000_000
"""A state may hold labels for every row, so large data gets a shorter history."""


_is_request = ContextVar("is_request", default=False)


@contextmanager
def serving() -> Iterator[None]:
    """Within this, a change is the user's own doing in the browser."""
    token = _is_request.set(True)
    try:
        yield
    finally:
        _is_request.reset(token)


class Host(Protocol):
    """All that a session knows of its widget."""

    _worker: Worker
    _outbox: Outbox
    _status_line: StatusLine

    def _publish(self, name: str, snapshot: Any) -> None: ...
    def _reflect(self, run: Run, earlier: Run, can_undo: bool) -> list[Any]: ...
    def _notify(self, changes: list[Any], *, raises: bool) -> None: ...
    def _open_panels(self, run: Run) -> Collection[str]: ...
    def _save(self) -> None: ...


@dataclass(frozen=True)
class _Earlier:
    state: State
    colors: dict[str, list[int]]
    """Of the outcome that was on screen, by its id, so that undo brings back the same picture."""


class Session:
    """``run`` is one frozen value. Any thread may read it, and it is replaced only under the lock."""

    def __init__(self, run: Run, views: Sequence[View], host: Host) -> None:
        self.run, self._views, self._host = run, views, host
        self._worker, self._status = host._worker, host._status_line
        self._publisher = Publisher(host._publish)
        self._lock = RLock()
        n_undos = min(MOST_UNDOS, max(FEWEST_UNDOS, UNDO_ROWS // run.space.n_rows))
        self._history: deque[_Earlier] = deque(maxlen=n_undos)
        self._restored_colors: dict[str, list[int]] = {}
        self._gesture: str | None = None
        self._is_giving_way = False
        self._has_moved = False
        """Whether the run has changed since the job began, which may outdate a view that it passed."""

    def change(self, edit: Callable[[Run], Run], *, gesture: str | None = None, raises: bool = False) -> None:
        """Make an edit, which may raise to refuse. Those of one gesture, like a drag, are undone as one.

        An edit never computes: if it reads a result that is not ready, it is refused.
        """
        with self._lock:
            with peeking():
                earlier = self.run
                run = _touch(earlier, edit) if _is_request.get() else edit(earlier)
            if run.state is not earlier.state:
                if gesture is None or gesture != self._gesture:
                    shown = earlier.committed
                    self._history.append(_Earlier(earlier.state, {shown.id: shown.colors} if shown else {}))
                self._gesture, self._restored_colors = gesture, {}
            changes = self._move_to(run)
        self._follow_up(changes, raises)

    def undo(self, *, raises: bool = False) -> bool:
        with self._lock:
            if not self._history:
                return False
            state = self._history[-1].state  # As it was, with the edits that ``at`` would discard.
            run = replace(self.run.at(state), state=state).querying("_selection", None)
            self._gesture, self._restored_colors = None, self._history.pop().colors
            changes = self._move_to(run)
        self._follow_up(changes, raises)
        return True

    def _move_to(self, run: Run) -> list[Any]:
        earlier, self.run, self._has_moved = self.run, run, True
        is_other_work = _work_of(run) != _work_of(earlier)
        is_other_extra = _extras_of(run) != _extras_of(earlier)
        outcome = if_ready(lambda: run.outcome) if run.state is not earlier.state else None
        with self._worker.held:  # Or a job that ends in between would write over the new status.
            if run.state is not earlier.state:
                self._status.show_error(outcome.error if outcome else None)
                if is_other_work:
                    self._status.begin("Clustering")
            cancels = is_other_work or (is_other_extra and self._is_giving_way)
            self._worker.request(cancels=cancels, resumes=is_other_extra)
        return self._host._reflect(run, earlier, bool(self._history))

    def _follow_up(self, changes: list[Any], raises: bool) -> None:
        try:
            self._host._save()
            self._worker.start()
        finally:
            self._host._notify(changes, raises=raises)

    def read(self, read: Callable[[Run], Result], *, needs_success: bool = True) -> Result:
        """Wait for the current settings' outcome, and read their run. Any computing is left to the worker."""

        def read_current() -> Result:
            with self._lock:  # Traits such as names follow a new run only by the end of its commit.
                run = self.run
            if run.outcome.error and needs_success:
                raise run.outcome.error
            return read(run)

        # An observer is asking, of this widget or another, and this worker may be waiting for it.
        while self._worker.is_current_thread or is_worker_thread():
            with suppress(NotReady), quietly():
                self._commit()
                return read_current()
        with suppress(NotReady), peeking():
            return read_current()
        answer = self._worker.ask(read_current)
        self._take_the_way()
        return self._worker.result_of(answer)

    def compute(self) -> None:
        """The worker's job. A view that fails does not hold up the others."""
        errors: list[Exception] = []
        self._has_moved = False
        with listening(self._hear):
            self._show_views(errors)
            self._show_provisional()
            self._commit()
            self._show_views(errors)
        self.show_ready()
        if error := next(iter(errors), None) or (self.run.committed and self.run.committed.error):
            self._worker.answer_readers()
            raise error

    def _show_views(self, errors: list[Exception]) -> None:
        """In order, up to the first that needs an outcome which is yet to be committed."""
        for view in self._views:
            self._worker.answer_readers()
            try:
                self._is_giving_way = view.gives_way
                if self._is_open(view):
                    self._publisher.show(view, self.run)
            except NotReady:
                return
            except Exception as error:
                errors.append(error)
            finally:
                self._is_giving_way = False

    def _show_provisional(self) -> None:
        """The first picture does not wait for the choice of method. A program that waits needs none."""
        run = self.run
        if run.committed or run.first_coloring or self._worker.is_awaited:
            return
        if not (plan := run.plan.provisional):
            return
        clustering = plan.find_clusters()
        colors = [*range(clustering.count)]
        outcome = Outcome(plan.id, plan.title, run.space, clustering, colors, is_provisional=True)
        with self._lock:
            if self.run.state is not run.state or self.run.committed:
                return
            self.run = replace(self.run, committed=outcome)
            self._host._reflect(self.run, self.run, bool(self._history))
        for view in self._views:
            if view.shows_provisional:
                self._publisher.show(view, replace(self.run, state=plan.state))
        self.show_ready()

    def _take_the_way(self) -> None:
        if self._is_giving_way:
            self._worker.request(cancels=True)

    def show_ready(self) -> None:
        """The worker's side task."""
        for view in self._views:
            with suppress(Exception), peeking():  # The job comes to the same view, and reports its error.
                show = self._publisher.show if self._is_open(view) else self._publisher.withdraw_if_stale
                try:
                    show(view, self.run)
                except NotReady:
                    if self._has_moved and not view.gives_way:
                        self._take_the_way()

    def saved_snapshots(self, run: Run, panels: Collection[str]) -> dict[str, Any]:
        """For an offline page, in which these panels can be opened."""
        saved = {}
        for view in self._views:
            is_wanted = view.is_saved == "always" or (
                view.is_saved == "if opened" and view.name in self._publisher.sent
            )
            is_wanted &= view.panel is None or view.panel in panels
            saved[view.name] = self._publisher.snapshot(view, run) if is_wanted else None
        return saved

    def _is_open(self, view: View) -> bool:
        return view.panel is None or view.panel in self._host._open_panels(self.run)

    def _hear(self, news: Any) -> None:
        if isinstance(news, str):
            self.show_ready()
            self._publisher.begin_stage()
            self._status.begin(news)
            self._host._outbox.hurry()
            return
        for view in filter(self._is_open, self._views):
            with suppress(NotReady), peeking():
                self._publisher.show_growing(view, self.run, news)

    def _commit(self) -> None:
        """The one point at which the worker changes the session."""
        run = self.run
        before = run.settled
        if before and before.id == run.plan.id:
            return
        try:
            clustering, error = run.plan.find_clusters(), None
        except Exception as failure:
            clustering, error = from_labels(run.space, np.full(run.space.n_rows, -1)), failure
        colors, cut_colors = choose_colors(before, run.space, clustering)
        if run.first_coloring and not before:
            colors = run.first_coloring.colors_for(run.space, clustering)
        restored = self._restored_colors.get(run.plan.id, colors)
        if restored != colors and len(restored) == len(colors):
            colors, cut_colors = restored, None
        outcome = Outcome(run.plan.id, run.plan.title, run.space, clustering, colors, cut_colors, error)
        outcome = outcome.following(before)
        with self._lock:
            if self.run.plan.request_id != run.plan.request_id or self.run.committed is not run.committed:
                return
            earlier, self.run = self.run, replace(self.run, committed=outcome)
            if error:
                self._status.show_error(error)
            changes = self._host._reflect(self.run, earlier, bool(self._history))
        self._host._save()
        if self._worker.is_current_thread:  # An observer may block, so those who wait come first.
            self.show_ready()
            with peeking():
                self._worker.answer_readers()
        self._host._notify(changes, raises=False)


def _touch(run: Run, edit: Callable[[Run], Run]) -> Run:
    """Who works with the provisional picture keeps it. Looking, or changing the data, is no such work."""
    shown, plan = run.committed, run.plan.provisional
    if shown and plan and shown.is_provisional and shown.id == plan.id:
        kept = run.at(plan.state)
        edited = edit(kept)
        if edited.state is not kept.state and edited.space is kept.space:
            return edited
    return edit(run)


def _work_of(run: Run) -> tuple[Any, ...]:
    """What a job in progress depends on. Other changes, such as a selection, let it go on."""
    return run.plan.request_id, run.plan.quick_map.id, run.state.build(TreeCut).linkage, run.state.tool


def _extras_of(run: Run) -> tuple[Any, ...]:
    """What the views that give way depend on besides."""
    return run.state.map, run.state.compared_with
