"""One background thread a widget, on which the latest request wins."""

from collections.abc import Callable
from threading import Condition, Thread, current_thread
from time import monotonic

from clusterlab._kernels.progress import watching

Job = Callable[[], None]


class Cancelled(BaseException):
    """Unwinds a job that is no longer wanted. Not an Exception, so that no error handler stops it."""


class Worker:
    """Runs one job at a time. The thread lives only while there is work, so an idle widget holds none.

    Jobs and errands report their own errors; ``on_progress`` hears the running job's checkpoints.
    """

    def __init__(self, on_progress: Callable[[float], None], *, background: bool) -> None:
        self._on_progress = on_progress
        self._background = background
        self._changed = Condition()
        self._thread: Thread | None = None
        self._next_job: Job | None = None
        self._errands: dict[str, Job] = {}
        self._is_cancelled = False

    def submit(self, job: Job) -> None:
        """Cancel the running job at its next checkpoint, and run this one instead of any that waits."""
        with self._changed:
            self._next_job, self._is_cancelled = job, True
        self._start()

    def interject(self, name: str, errand: Job) -> None:
        """Run a short errand at the job's next checkpoint, in place of a waiting one of that name."""
        with self._changed:
            self._errands[name] = errand
        self._start()

    def cancel(self) -> None:
        with self._changed:
            self._next_job, self._is_cancelled = None, True

    def is_current_thread(self) -> bool:
        return self._thread is current_thread()

    def is_busy(self) -> bool:
        return self._thread is not None

    def wait(self, until: Callable[[], bool] = lambda: False, timeout: float = float("inf")) -> None:
        """Block until the condition holds or the work ends. The condition is checked at each ``step``."""
        deadline = monotonic() + timeout
        with self._changed:
            while self.is_busy() and not self.is_current_thread() and not until() and monotonic() < deadline:
                self._changed.wait(0.1)  # An endless wait could not be interrupted on Windows.

    def step(self, fraction: float | None = None) -> None:
        """The job's checkpoint: wake those who wait, run errands, and stop if cancelled."""
        if fraction is not None:
            self._on_progress(fraction)
        else:
            with self._changed:
                self._changed.notify_all()
        if self._is_cancelled:
            raise Cancelled
        self._run_errands()

    def _start(self) -> None:
        with self._changed:
            if self._thread is not None:
                return
            if self._background:
                self._thread = Thread(target=self._work, name="clusterlab-worker", daemon=True)
                self._thread.start()
                return
            self._thread = current_thread()
        self._work()

    def _work(self) -> None:
        try:
            while self._take_turn():
                pass
        finally:
            self._retire()

    def _take_turn(self) -> bool:
        with self._changed:
            job, self._next_job, self._is_cancelled = self._next_job, None, False
            if job is None and not self._errands:
                self._retire()  # Under the lock that saw no work, so that no request slips between.
                return False
        try:
            if job is not None:
                with watching(self.step):
                    job()
        except Cancelled:
            pass
        self._run_errands()
        return True

    def _retire(self) -> None:
        with self._changed:
            if self.is_current_thread():
                self._thread = None
                self._changed.notify_all()

    def _run_errands(self) -> None:
        while self._errands:
            with self._changed:
                errand = self._errands.pop(next(iter(self._errands)))
            with watching(lambda _: None):
                errand()
