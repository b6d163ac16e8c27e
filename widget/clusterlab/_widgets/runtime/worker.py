"""One background thread for a widget, on which the latest request wins."""

import atexit
import os
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, suppress
from threading import RLock, Thread, current_thread
from typing import Any
from weakref import WeakSet

from clusterlab._analysis.choose.warming import warm_elsewhere
from clusterlab._analysis.core.stages import NotReady
from clusterlab._kernels.jit import on_compile
from clusterlab._kernels.progress import watching
from clusterlab._widgets.runtime.status import StatusLine

STOPPED = "The work was stopped before this result was ready. Ask for it again to resume."
_FORK_PATIENCE_SECONDS = 60
_EXIT_PATIENCE_SECONDS = 10

WORKERS: "WeakSet[Worker]" = WeakSet()


class Cancelled(BaseException):
    """Unwinds a job that is no longer wanted. Not an Exception, so that no error handler stops it."""


class Worker:
    """Runs the widget's one job whenever it is due. The thread lives only while there is work.

    ``side_task`` is quick work that must not wait for the job, and so runs at its next checkpoint.
    ``idle_task`` follows a finished job in the background. Nobody waits for it, and anything cancels it.
    If it ``is_lazy``, the job runs only once somebody waits for it.
    """

    def __init__(
        self,
        job: Callable[[], None],
        side_task: Callable[[], None],
        status: StatusLine,
        *,
        background: bool,
        idle_task: Callable[[], None] = lambda: None,
        is_lazy: bool = False,
    ) -> None:
        self._job, self._side_task, self._status, self._background = job, side_task, status, background
        self._idle_task, self._is_idle, self._is_lazy = idle_task, False, is_lazy
        self._lock = RLock()
        self._thread: Thread | None = None
        self._is_due = self._is_side_task_due = self._is_cancelled = self._is_paused = False
        self._readers: dict[Future[Any], Callable[[], Any]] = {}
        self._end: Future[None] = Future()
        self._end.set_result(None)
        WORKERS.add(self)

    @property
    def is_current_thread(self) -> bool:
        return self._thread is current_thread()

    @property
    def is_awaited(self) -> bool:
        """Whether a program is blocked until a result is ready."""
        return bool(self._readers) or not self._background

    @property
    def held(self) -> AbstractContextManager[Any]:
        """Within this, no job begins or ends."""
        return self._lock

    def request(self, *, cancels: bool = False, resumes: bool = False) -> None:
        """Make the job due, unless it was stopped. Nothing runs before ``start``, so a lock may be held."""
        with self._lock:
            self._is_side_task_due, self._is_idle = True, False
            self._is_cancelled |= cancels
            if cancels or resumes:
                self._status.update(stopped=False)
            if not self._status.now.stopped:
                self._is_due, self._end = True, Future() if self._end.done() else self._end

    def start(self) -> None:
        if not self._is_lazy:
            self._start()

    def _start(self) -> None:
        with self._lock:
            if self._thread or self._is_paused or not (self._is_due or self._is_side_task_due):
                return
            if self._background:
                self._thread = Thread(target=self._work, name="clusterlab-worker", daemon=True)
                self._thread.start()
                return
            self._thread = current_thread()
        self._work()

    def stop(self) -> None:
        with self._lock:
            self._is_idle = False
            if not self._end.done():
                self._is_due, self._is_cancelled = False, True
                self._status.update(stopped=True)
                self._settle(RuntimeError(STOPPED))

    def join(self, timeout: float | None = None) -> None:
        thread = self._thread
        if self._background and thread and thread is not current_thread():
            thread.join(timeout)

    def finish(self) -> Future[None]:
        """Done once the job has run to its end with no newer request. It holds the job's error, if any."""
        with self._lock:
            if self._status.now.stopped:
                self.request(resumes=True)
            end = self._end
        self._start()
        return end

    def ask(self, read: Callable[[], Any]) -> Future[Any]:
        """Have the worker call this between the parts of its job, until it no longer raises ``NotReady``."""
        future: Future[Any] = Future()
        with self._lock:
            self._readers[future] = read
            self.request(resumes=True)
        self._start()
        return future

    def result_of(self, future: Future[Any], timeout: float = float("inf")) -> Any:
        """Block for an answer, or give None once the time is up. An interrupt stops the work."""
        try:
            while not future.done() and (timeout := timeout - 0.1) > 0:
                wait([future], 0.1)  # An endless wait could not be interrupted on Windows.
        except KeyboardInterrupt:
            self.stop()
            raise
        return future.result() if future.done() else None

    def answer_readers(self) -> None:
        for future, read in self._readers.copy().items():
            try:
                answer, error = read(), None
            except NotReady:
                continue
            except Exception as failure:
                answer, error = None, failure
            with self._lock:
                if self._readers.pop(future, None):
                    future.set_exception(error) if error else future.set_result(answer)

    def _checkpoint(self, fraction: float | None) -> None:
        if self._is_cancelled:
            raise Cancelled
        if fraction is not None:
            self._status.progress(fraction)
        self._run_side_task()

    def _compiling(self) -> None:
        self._status.update(compiling=not self._is_idle)
        warm_elsewhere()

    def _work(self) -> None:
        try:
            with on_compile(self._compiling):
                while self._take_turn():
                    pass
        except BaseException:  # Such as Ctrl-C, when the job runs on the user's own thread.
            with self._lock:
                self.stop()
                self._thread = None
            raise

    def _take_turn(self) -> bool:
        with self._lock:
            if self._is_paused or not (self._is_due or self._is_side_task_due):
                self._thread = None  # Under the lock that saw no work, so that no request slips between.
                return False
            is_due, self._is_due, self._is_cancelled = self._is_due, False, False
        self._run_side_task()
        error = None
        try:
            if is_due:
                with watching(self._checkpoint):
                    self._job()
                    self.answer_readers()
        except Cancelled:
            return True
        except Exception as failure:
            error = failure
        with self._lock:
            if is_due and not (self._is_due or self._end.done()):
                if error:
                    self._status.show_error(error)
                self._settle(error)
                self._is_idle = self._background
        self._use_idle_time()
        return True

    def _use_idle_time(self) -> None:
        def give_way(_: float | None) -> None:
            if not self._is_idle or self._is_cancelled:
                raise Cancelled

        # A failure here concerns settings that nobody has chosen, and shows once somebody does.
        with suppress(Cancelled, Exception), watching(give_way):
            give_way(None)
            self._idle_task()
        self._is_idle = False

    def _settle(self, error: Exception | None) -> None:
        self._status.begin(None)
        self._end.set_exception(error) if error else self._end.set_result(None)
        while self._readers:
            self._readers.popitem()[0].set_exception(error or RuntimeError("This result cannot be computed."))

    def _run_side_task(self) -> None:
        if self._is_side_task_due:
            self._is_side_task_due = False
            try:
                with watching(lambda _: None):
                    self._side_task()
            except Exception as error:
                self._status.show_error(error)

    def pause_for_fork(self) -> None:
        """A child gets every lock that this thread holds, but not the thread that would release it."""
        with self._lock:
            if not self._background or not self._thread:
                return
            self._is_paused = self._is_cancelled = True
            self._is_due = not self._end.done()
        self.join(_FORK_PATIENCE_SECONDS)

    def resume_in_parent(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self.start()

    def reset_in_child(self) -> None:
        """Here the work goes on only when a result is read."""
        if not self.is_current_thread:
            self._lock, self._thread, self._readers, self._is_paused = RLock(), None, {}, False
            self._is_due = not self._end.done()


def is_worker_thread() -> bool:
    return current_thread().name == "clusterlab-worker"


def _for_each_worker(method: Callable[[Worker], None]) -> Callable[[], None]:
    def call() -> None:
        # An estimator or an observer that forks would cancel itself, again and again.
        if not current_thread().name.startswith("clusterlab"):
            for worker in list(WORKERS):
                method(worker)

    return call


@atexit.register
def _end_workers() -> None:
    """Python ends a thread that outlives it wherever it is, and inside C++ code that aborts the process."""
    for worker in (workers := list(WORKERS)):
        worker.stop()
    for worker in workers:
        worker.join(_EXIT_PATIENCE_SECONDS)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_for_each_worker(Worker.pause_for_fork),
        after_in_parent=_for_each_worker(Worker.resume_in_parent),
        after_in_child=_for_each_worker(Worker.reset_in_child),
    )
