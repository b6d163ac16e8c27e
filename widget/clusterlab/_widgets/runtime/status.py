"""The status line: what the worker is doing, how far it is, and what went wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Lock
from time import monotonic
from typing import Any

_SECONDS_BETWEEN_REPORTS = 0.15


@dataclass(frozen=True)
class Status:
    stage: str | None = None
    progress: float | None = None
    compiling: bool = False
    stopped: bool = False
    error: str | None = None


class StatusLine:
    def __init__(self, publish: Callable[[Status], None]) -> None:
        self._publish = publish
        self._lock = Lock()
        self._reported_at = 0.0
        self.now = Status()

    def begin(self, stage: str | None) -> None:
        self.update(stage=stage, progress=None, compiling=stage is not None and self.now.compiling)

    def progress(self, fraction: float) -> None:
        if monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self.update(progress=round(fraction, 2))

    def show_error(self, error: BaseException | None, preface: str = "") -> None:
        """One that is raised on a thread would reach no one."""
        self.update(error=error and preface + (str(error) or type(error).__name__))

    def update(self, **changes: Any) -> None:
        with self._lock:
            if (status := replace(self.now, **changes)) != self.now:
                self.now, self._reported_at = status, monotonic()
                self._publish(status)
