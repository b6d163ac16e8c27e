"""Sends changed traits no faster than a Jupyter server will pass them on."""

import os
from collections.abc import Callable
from threading import RLock, Timer
from time import monotonic

MESSAGES_PER_SECOND = 30
BURST = 20
"""Messages that may go at once after a quiet spell, so that one refit never waits."""


class Outbox:
    """Holds names, not values: a trait that changes again before its turn is sent once, as it then is."""

    def __init__(self, send: Callable[[str], None], *, may_delay: bool) -> None:
        self._send = send
        self._may_delay = may_delay
        self._lock = RLock()
        self._waiting: dict[str, None] = {}
        self._timer: Timer | None = None
        self._paid_until = 0.0
        self._process = os.getpid()

    def add(self, name: str) -> None:
        if os.getpid() != self._process:  # The browser belongs to the parent of a forked child.
            return
        with self._lock:
            self._waiting.pop(name, None)  # Traits go out in the order of their last changes.
            self._waiting[name] = None
            delay = self._paid_until - monotonic() - BURST / MESSAGES_PER_SECOND
            if delay <= 0 or not self._may_delay:
                self.flush()
            elif self._timer is None:
                self._timer = Timer(delay, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        if os.getpid() != self._process:
            return
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            names, self._waiting, self._timer = self._waiting, {}, None
            self._paid_until = max(self._paid_until, monotonic()) + len(names) / MESSAGES_PER_SECOND
            for name in names:
                self._send(name)
