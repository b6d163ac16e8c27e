"""Sends changed traits together, and no faster than a Jupyter server will pass them on."""

import os
from collections.abc import Callable
from threading import RLock, Timer
from time import monotonic, sleep

MESSAGES_PER_SECOND = 30
BURST = 20
"""Messages that may go at once after a quiet spell, so that one refit never waits."""

_GATHERING_SECONDS = 0.03
"""How long a change waits for others. The browser draws once for each message."""
_HANDOVER_SECONDS = 0.002
"""The kernel's sending thread needs the GIL for each part of a message, and a busy one yields it slowly."""


class Outbox:
    """Holds names, not values: a trait that changes again before its turn is sent once, as it then is."""

    def __init__(self, send: Callable[[list[str]], None], *, may_delay: bool) -> None:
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
            if not self._may_delay:
                self.flush()
            elif self._timer is None:
                self._timer = Timer(max(self._seconds_to_wait, _GATHERING_SECONDS), self.flush)
                self._timer.daemon = True
                self._timer.start()

    def hurry(self) -> None:
        """Nothing more will come for a while, so send what waits if the rate allows."""
        if self._waiting and self._seconds_to_wait <= 0:
            self.flush()
            sleep(_HANDOVER_SECONDS)

    def flush(self) -> None:
        if os.getpid() != self._process:
            return
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            names, self._waiting, self._timer = list(self._waiting), {}, None
            if names:
                self._paid_until = max(self._paid_until, monotonic()) + 1 / MESSAGES_PER_SECOND
                self._send(names)

    @property
    def _seconds_to_wait(self) -> float:
        return self._paid_until - monotonic() - BURST / MESSAGES_PER_SECOND
