"""The status line: what the worker is doing, how far it is, and what went wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Lock
from time import monotonic
from typing import Any

_SECONDS_BETWEEN_REPORTS = 0.15
_SECONDS_TO_JUDGE_PACE = 2.0


@dataclass(frozen=True)
class Status:
    stage: str | None = None
    progress: float | None = None
    secondsLeft: int | None = None
    compiling: bool = False
    stopped: bool = False
    error: str | None = None


class StatusLine:
    def __init__(self, publish: Callable[[Status], None]) -> None:
        self._publish = publish
        self._lock = Lock()
        self._reported_at = 0.0
        self._first_report: tuple[float, float] | None = None
        self.now = Status()

    def begin(self, stage: str | None) -> None:
        self._first_report = None
        compiling = stage is not None and self.now.compiling
        self.update(stage=stage, progress=None, secondsLeft=None, compiling=compiling)

    def progress(self, fraction: float) -> None:
        if monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self.update(progress=round(fraction, 2), secondsLeft=self._estimate(fraction))

    def _estimate(self, fraction: float) -> int | None:
        """At the pace since the stage first made progress, which leaves out its preparations."""
        if not self._first_report or not 0 < self._first_report[1] <= fraction:
            self._first_report = monotonic(), fraction
        seconds, done = monotonic() - self._first_report[0], fraction - self._first_report[1]
        return round(seconds / done * (1 - fraction)) if done and seconds > _SECONDS_TO_JUDGE_PACE else None

    def show_error(self, error: BaseException | None, preface: str = "") -> None:
        """One that is raised on a thread would reach no one."""
        self.update(error=error and preface + (str(error) or type(error).__name__))

    def update(self, **changes: Any) -> None:
        with self._lock:
            if (status := replace(self.now, **changes)) != self.now:
                self.now, self._reported_at = status, monotonic()
                self._publish(status)
