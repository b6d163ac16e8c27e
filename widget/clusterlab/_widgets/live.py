"""The base of the widgets: snapshots go out as traits, requests come in as messages."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from anywidget import AnyWidget
from traitlets import Bunch, TraitError, Unicode

from clusterlab._kernels.progress import watching
from clusterlab._widgets import kernel
from clusterlab._widgets.offline import SCRIPT, STYLES, offline_page
from clusterlab._widgets.outbox import Outbox
from clusterlab._widgets.status import Status
from clusterlab._widgets.traits import SnapshotTrait
from clusterlab._widgets.wire import Snapshot
from clusterlab._widgets.worker import Worker

_KEPT_RECEIPTS = 8
_PATIENCE_SECONDS = 3.0
"""How long a cell that has its first result stays open for the rest."""


class LiveWidget(AnyWidget):
    """The browser never writes a trait. It sends a request, and gets a receipt after its effects.

    That leaves Python the only judge of a setting, and avoids trait sync, which ipykernel can leave
    stuck after a cell that awaits.
    """

    _esm = SCRIPT
    _css = STYLES

    _app = Unicode(read_only=True).tag(sync=True)
    """Which front end to mount."""
    _status = SnapshotTrait()
    _receipts = SnapshotTrait()
    """By id, the refusal or None for each recent request. Several views may be waiting for theirs."""

    def __init__(self, *, background: bool) -> None:
        if not isinstance(background, bool):
            raise TypeError(f"background must be True or False, not {background!r}.")
        background = background and kernel.shows_updates_from_threads()
        self._outbox = Outbox(self.send_state, may_delay=background)
        self._status_line = Status(partial(self._publish, "_status"))
        self._worker = Worker(self._status_line.progress, background=background)
        super().__init__()
        self.on_msg(LiveWidget._receive)
        kernel.stop_on_interrupt(self)

    def wait(self) -> Self:
        """Block until every plot is current. Raises the error, if the work failed."""
        self._wait_until(lambda: False)
        return self

    def save_html(self, path: str | PathLike[str]) -> None:
        """Write one HTML file that works offline, with no kernel. It says which values it embeds."""
        self.wait()
        Path(path).write_text(offline_page(type(self).__name__, self._saved_state()), encoding="utf-8")

    def close(self) -> None:
        """Stop the work, free the data and remove the widget's views."""
        if self.comm is None:
            return
        self._worker.cancel()
        self._worker.wait()
        self._outbox.flush()
        self.layout.close()
        super().close()
        self._trait_values.update(dict.fromkeys(self._snapshot_names()))
        self._release()

    def _compute(self) -> None:
        """The worker's job: bring every snapshot up to date with the settings."""
        raise NotImplementedError

    def _handler(self, request_type: str) -> Callable[..., None]:
        """What serves a request. It takes the buffers, then the request's fields by name."""
        return {"stop": self._stop, "resume": self._restart}[request_type]

    def _has_first_result(self) -> bool:
        """Whether a saved notebook would show something of use."""
        return False

    def _release(self) -> None:
        """Let go of the data, on closing."""

    def _normalise(self, name: str, value: Any) -> Any:
        """The form in which a ``Setting`` is kept. May raise ValueError or TypeError."""
        return value

    def _saved_state(self) -> Snapshot:
        """What an offline page needs."""
        return {name: getattr(self, name) for name in ("_app", *self._snapshot_names())} | {"_receipts": None}

    def _snapshot_names(self) -> list[str]:
        return [name for name, trait in self.traits().items() if isinstance(trait, SnapshotTrait)]

    def _restart(self) -> None:
        def job() -> None:
            with self._status_line.job():
                self._compute()

        self._status_line.is_stopped = False
        self._worker.submit(job)

    def _stop(self) -> None:
        if self._worker.is_busy():
            self._status_line.is_stopped = True
            self._worker.cancel()
            self._worker.interject("stop", self._show_stopped)

    def _show_stopped(self) -> None:
        if self._status_line.is_stopped:
            self._status_line.stopped()

    def _check_open(self) -> None:
        if self.comm is None:
            raise RuntimeError(f"This {type(self).__name__} is closed. Make a new one.")

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        self._check_open()
        if is_ready() or self._worker.is_current_thread():
            return
        if self._status_line.is_stopped:
            self._restart()
        try:
            self._worker.wait(is_ready)
        except KeyboardInterrupt:
            self._stop()
            raise
        self._outbox.flush()
        if not is_ready() and self._status_line.error:
            raise self._status_line.error

    def _publish(self, name: str, snapshot: Snapshot | None) -> None:
        # Not through traitlets, which would compare the bytes and, under hold_sync, merge the states.
        self._trait_values[name] = snapshot
        self._outbox.add(name)

    def _report(self, name: str, value: Any) -> None:
        """Change a public trait because of a result, without treating that as the user's request."""
        old, self._trait_values[name] = self._trait_values.get(name), value
        self._announce(name, old, value)

    def _announce(self, name: str, old: Any, new: Any) -> None:
        if not (np.array_equal(old, new) if isinstance(old, np.ndarray) else old == new):
            change = Bunch(name=name, old=old, new=new, owner=self, type="change")
            with watching(lambda _: None):  # A user's observer is never cancelled halfway.
                AnyWidget.notify_change(self, change)

    def _receive(self, request: Any, buffers: list[Any]) -> None:
        if not isinstance(request, dict) or not isinstance(request.get("id"), str):
            return
        receipts, error = self._receipts or {}, None
        if request["id"] in receipts:  # The browser sends a request again when no receipt comes.
            self._publish("_receipts", receipts)
            return
        try:
            fields = {name: value for name, value in request.items() if name not in ("id", "type")}
            self._handler(request["type"])(*buffers, **fields)
        except (TraitError, ValueError) as refusal:
            error = str(refusal)
        except (TypeError, LookupError, AttributeError, OverflowError) as fault:
            error = f"The request could not be understood: {fault}"
        finally:
            self._publish("_receipts", dict([*receipts.items(), (request["id"], error)][-_KEPT_RECEIPTS:]))

    def set_state(self, sync_data: Any) -> None:
        """Answer a write from the browser with the true state."""
        if isinstance(sync_data, dict):
            self.send_state([name for name in sync_data if name in self.keys])

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        kernel.at_end_of_cell(self._finish_cell)
        return super()._repr_mimebundle_(**kwargs)

    def _finish_cell(self) -> None:
        # A notebook that is executed and saved keeps only the state that was sent while cells ran.
        try:
            self._worker.wait(self._has_first_result)
            self._worker.wait(timeout=_PATIENCE_SECONDS)
        except KeyboardInterrupt:
            self._stop()
        self._outbox.flush()
