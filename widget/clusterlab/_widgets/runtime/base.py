"""The base of the widgets: snapshots go out as traits, and requests come in as messages."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Lock, get_ident
from typing import Any, ClassVar, NoReturn, Self
from uuid import uuid4

import numpy as np
from anywidget import AnyWidget
from traitlets import Bunch, TraitError, Unicode

from clusterlab._kernels.progress import watching
from clusterlab._widgets.export.html import SCRIPT, STYLES, offline_page
from clusterlab._widgets.runtime import kernel
from clusterlab._widgets.runtime.outbox import Outbox
from clusterlab._widgets.runtime.requests import Handler, Refusal, read_request
from clusterlab._widgets.runtime.status import Status, StatusLine
from clusterlab._widgets.runtime.traits import SnapshotTrait
from clusterlab._widgets.runtime.wire import pack_as_text
from clusterlab._widgets.runtime.worker import Worker

_KEPT_RECEIPTS = 16
_PATIENCE_SECONDS = 0.5
"""How long a person's cell stays open for its results. Until it ends, no click is answered, not even Stop."""

is_guest: ContextVar[bool] = ContextVar("is_guest", default=False)
"""Whether a new widget will be drawn by another one's script, as a scene is, and so needs none of its own."""
is_unseen: ContextVar[bool] = ContextVar("is_unseen", default=False)
"""Whether a new widget is only recorded for a saved page. It sends nothing, and computes only when read."""
_NO_FRONT_END = {"_esm": "export default {}", "_css": ""}


class LiveWidget(AnyWidget):
    """The browser never writes a trait. It sends a request, and gets a receipt once that is accepted.

    That leaves Python the only judge of a setting, and avoids trait sync, which ipykernel can leave
    stuck after a cell that awaits.
    """

    # As text, not paths: anywidget ties each widget for good to a file that it watches.
    _esm = Unicode(SCRIPT).tag(sync=True)
    _css = Unicode(STYLES).tag(sync=True)

    _app = Unicode(read_only=True).tag(sync=True)
    """Which front end to mount."""
    _id = Unicode(read_only=True).tag(sync=True)
    """The model's id, by which the browser can reach past anywidget's stand-in for it."""
    _status = SnapshotTrait(Status)
    _receipts = SnapshotTrait(dict[str, str | None])
    """By id, the refusal or None for each recent request. Several views may be waiting for theirs."""
    _embedded = SnapshotTrait(str)
    """Only in a saved page: which of the user's values it holds."""

    _never_held: ClassVar[set[str]] = set()
    """Traits that depend on no other, and so take effect at once."""

    _is_displayed = False

    def _stop(self) -> None:
        self._worker.stop()

    def _resume(self) -> None:
        self._worker.finish()

    _requests: ClassVar[dict[str, Handler]] = {"stop": _stop, "resume": _resume}

    def __init__(self, values: Mapping[str, Any], *, background: bool) -> None:
        if not isinstance(background, bool):
            raise TypeError(f"background must be True or False, not {background!r}.")
        background = background and kernel.shows_updates_from_threads()
        self._trait_values.update({**values, **(_NO_FRONT_END if is_guest.get() else {})})
        self._held: dict[int, dict[str, Any]] = {}
        self._outbox = Outbox((lambda _: None) if is_unseen.get() else self.send_state, may_delay=background)
        self._status_line = StatusLine(partial(self._publish, "_status"))
        self._worker = Worker(
            self._compute,
            self._catch_up,
            self._status_line,
            background=background,
            idle_task=self._rest,
            is_lazy=is_unseen.get(),
        )
        self._receipts_lock, self._ends_cell = Lock(), False
        self._sends_text = kernel.mishandles_buffers()
        self._trait_values["_id"] = uuid4().hex
        super().__init__(model_id=self._id)
        self.on_msg(LiveWidget._receive)
        kernel.stop_on_interrupt()

    def wait(self) -> Self:
        """Block until every plot is current. Raises the error, if the work failed."""
        self._check_open()
        if not self._worker.is_current_thread:
            self._worker.result_of(self._worker.finish())
            self._outbox.flush()
        return self

    def save_html(self, path: str | PathLike[str]) -> None:
        """Write one HTML file that works offline, with no kernel. It says which values it embeds."""
        Path(path).write_text(offline_page(type(self).__name__, self._saved_page()), encoding="utf-8")

    def close(self) -> None:
        """Stop the work, free the data and remove the widget's views."""
        if self.comm is None:
            return
        self._worker.stop()
        self._worker.join()
        self._outbox.flush()
        self.layout.close()
        super().close()
        self._trait_values.update(dict.fromkeys(self._snapshots()))
        self._release()

    def __reduce_ex__(self, _: Any) -> NoReturn:
        raise TypeError(
            "A widget belongs to its kernel, and cannot be pickled. Its results can, such as to_frame(), "
            "labels_ or result_, and an explorer's to_code() rebuilds it."
        )

    def _send_front_end(self) -> None:
        """Let a guest be shown on its own too."""
        if self._esm != SCRIPT:
            self._trait_values.update(_esm=SCRIPT, _css=STYLES)
            self.send_state(["_esm", "_css"])

    def _compute(self) -> None:
        """The worker's job: bring every snapshot up to date with the settings."""

    def _catch_up(self) -> None:
        """The worker's side task: send what is ready, without computing."""

    def _rest(self) -> None:
        """The worker's idle task."""
        self._outbox.hurry()

    def _assign(self, changes: dict[str, Any]) -> None:
        """Accept all of these traits' values, or raise a ``Refusal`` and change nothing."""

    def _settings_on_show(self) -> dict[str, Any]:
        """The value of each setting that the browser has a control for."""
        raise NotImplementedError

    def _bookmark(self) -> Callable[[], None]:
        """A way back to the present choices."""
        raise NotImplementedError

    def _release(self) -> None:
        """Let go of the data, on closing."""

    def _snapshots(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name, trait in self.traits().items()
            if isinstance(trait, SnapshotTrait)
        }

    def _saved_state(self) -> dict[str, Any]:
        """The snapshots that an offline page needs."""
        return self.wait()._snapshots() | {"_receipts": None, "_status": None}

    def _saved_page(self, **changes: Any) -> dict[str, Any]:
        return {"_app": self._app} | {
            name: pack_as_text(each) for name, each in (self._saved_state() | changes).items()
        }

    def _check_open(self) -> None:
        if self.comm is None:
            raise RuntimeError(f"This {type(self).__name__} is closed. Make a new one.")

    def _publish(self, name: str, snapshot: Any) -> None:
        # Not through traitlets, which would compare the bytes and, under hold_sync, merge the states.
        self._trait_values[name] = snapshot
        self._outbox.add(name)

    def _read(self, name: str) -> Any:
        return self._held.get(get_ident(), {}).get(name, self._trait_values[name])

    def _write(self, changes: dict[str, Any]) -> None:
        self._check_open()
        if get_ident() in self._held and not changes.keys() & self._never_held:
            self._held[get_ident()] |= changes
            return
        self._finish_if_unattended()
        self._assign(changes)

    @contextmanager
    def hold_trait_notifications(self) -> Iterator[None]:
        """Settings that are assigned within this are checked together, and start one run."""
        is_outermost = get_ident() not in self._held
        held = self._held.setdefault(get_ident(), {})
        try:
            with super().hold_trait_notifications():
                yield
        except TraitError:
            held.clear()
            raise
        finally:
            if is_outermost and self._held.pop(get_ident()):
                self._write(held)

    def _store(self, values: Mapping[str, Any]) -> list[Bunch]:
        """Make these the public traits' values. Returns the changes, for ``_notify``."""
        changed = {name: new for name, new in values.items() if not _is_same(self._trait_values[name], new)}
        changes = [
            Bunch(name=n, old=self._trait_values[n], new=changed[n], owner=self, type="change")
            for n in changed
        ]
        self._trait_values.update(changed)
        return changes

    def _notify(self, changes: list[Bunch], *, raises: bool) -> None:
        """Call the user's observers. An error reaches whoever assigned, or else shows in the widget."""
        for change in changes:
            if self._trait_values[change.name] is not change.new:  # An earlier observer has assigned it anew.
                continue
            try:
                with watching(lambda _: None):  # An observer is never cancelled halfway.
                    # A hold replaces the instance's method, and must not catch another thread's changes.
                    self.notify_change(change) if raises else type(self).notify_change(self, change)
            except Exception as error:
                if raises:
                    raise
                self._status_line.show_error(error, f"An observer of {change.name} failed: ")

    def _receive(self, message: Any, buffers: list[Any]) -> None:
        if not isinstance(message, dict) or not isinstance(message.get("id"), str):
            return
        answer = None
        if message["id"] in (
            self._receipts or {}
        ):  # The browser sends a request again when no receipt comes.
            self._publish("_receipts", self._receipts)
            return
        try:
            handler, fields = read_request(self._requests, message, buffers)
            self._serve(handler, fields)
        except Refusal as refusal:
            answer = str(refusal)
        except Exception as fault:
            answer = f"clusterlab failed at this, through no fault of yours. {type(fault).__name__}: {fault}"
            self.log.exception("The request %r failed.", message["type"])
        finally:
            with self._receipts_lock:  # With subshells, handlers run on several threads.
                kept = [*(self._receipts or {}).items(), (message["id"], answer)][-_KEPT_RECEIPTS:]
                self._publish("_receipts", dict(kept))

    def _serve(self, handler: Handler, fields: dict[str, Any]) -> None:
        handler(self, **fields)

    def set_state(self, sync_data: Any) -> None:
        """Answer a write from the browser with the true state."""
        if isinstance(sync_data, dict):
            self.send_state([name for name in sync_data if name in self.keys])

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        self._is_displayed = True
        self._finish_with_cell()
        return super()._repr_mimebundle_(**kwargs)

    def _handle_displayed(self, **kwargs: Any) -> None:
        """ipywidgets 7 shows a widget without ``_repr_mimebundle_``, and calls this."""
        self._is_displayed = True
        self._finish_with_cell()
        super()._handle_displayed(**kwargs)

    def _finish_if_unattended(self) -> None:
        if kernel.is_unattended():
            self._finish_with_cell()

    def _finish_with_cell(self) -> None:
        if not self._ends_cell:
            self._ends_cell = True
            kernel.at_end_of_cell(self._finish_cell)

    def _finish_cell(self) -> None:
        """A notebook that is executed and saved keeps only the state that was sent while cells ran."""
        with suppress(Exception, KeyboardInterrupt):  # The widget shows its own errors.
            patience = float("inf") if kernel.is_unattended() else _PATIENCE_SECONDS
            if not self._status_line.now.stopped:
                self._worker.result_of(self._worker.finish(), patience)
        self._ends_cell = False
        self._outbox.flush()


def _is_same(old: Any, new: Any) -> bool:
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        return old is new or np.array_equal(old, new)
    return old is new or (type(old) is type(new) and isinstance(same := old == new, bool) and same)
