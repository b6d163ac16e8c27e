"""The status line: what the worker is doing, how far it is, and what went wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from clusterlab._kernels.jit import on_compile
from clusterlab._widgets.wire import Snapshot

_SECONDS_BETWEEN_REPORTS = 0.15


class Status:
    def __init__(self, publish: Callable[[Snapshot], None]) -> None:
        self._publish = publish
        self._state: Snapshot = {}
        self._reported_at = 0.0
        self.error: Exception | None = None
        self.is_stopped = False

    @contextmanager
    def job(self) -> Iterator[None]:
        """Wrap a job. Its error is shown and kept, since one raised on a thread would reach no one."""
        self.error, self.is_stopped = None, False
        self._state = {"stage": None, "progress": None, "compiling": False, "error": None, "stopped": False}
        try:
            with on_compile(lambda: self._report(compiling=True)):
                yield
        except Exception as error:
            self.error = error
        error_text = None if self.error is None else str(self.error) or type(self.error).__name__
        self._report(stage=None, progress=None, compiling=False, error=error_text, force=True)

    def begin(self, stage: str) -> None:
        self._report(stage=stage, progress=None)

    def progress(self, fraction: float) -> None:
        if monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._report(progress=round(fraction, 2))

    def stopped(self) -> None:
        self.is_stopped = True
        self._report(stage=None, progress=None, compiling=False, error=None, stopped=True)

    def _report(self, *, force: bool = False, **changes: Any) -> None:
        state = self._state | changes
        if force or state != self._state:
            self._state, self._reported_at = state, monotonic()
            self._publish(state)
