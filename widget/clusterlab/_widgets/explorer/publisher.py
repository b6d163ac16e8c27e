"""Sends each view's snapshot, unless the browser has it already. Only the worker's thread uses this."""

from collections.abc import Callable, Hashable
from time import monotonic
from typing import Any

from clusterlab._analysis.core.stages import if_ready, keys_of
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.view import View

_FIRST_STREAM_SECONDS = 0.25
"""Work that ends sooner is sent once, whole."""


class Publisher:
    def __init__(self, publish: Callable[[str, Any], None]) -> None:
        self._publish = publish
        self.sent: dict[str, Hashable] = {}
        self._shown: dict[str, Any] = {}
        self.begin_stage()

    def show(self, view: View, run: Run) -> None:
        inputs = view.inputs(run)
        if self.sent.get(view.name) != (key := keys_of(*inputs)):
            self._shown[view.name] = view.build(*inputs)
            self._publish(view.name, self._shown[view.name])
            self.sent[view.name] = key

    def snapshot(self, view: View, run: Run) -> Any:
        """The one that was sent, if that is still true. Nothing is sent."""
        inputs = view.inputs(run)
        return self._shown[view.name] if self.sent.get(view.name) == keys_of(*inputs) else view.build(*inputs)

    def withdraw_if_stale(self, view: View, run: Run) -> None:
        """A closed view keeps its snapshot while that is true, for when it is opened with no kernel."""
        if (key := self.sent.get(view.name)) and key != if_ready(lambda: keys_of(*view.inputs(run))):
            self._publish(view.name, None)
            self.sent[view.name] = self._shown[view.name] = None

    def begin_stage(self) -> None:
        self._began_at, self._due_after = monotonic(), _FIRST_STREAM_SECONDS

    def show_growing(self, view: View, run: Run, partial: Any) -> None:
        if (
            view.growing
            and isinstance(partial, view.growing[0])
            and monotonic() - self._began_at > self._due_after
        ):
            self._publish(view.name, view.growing[1](run, partial))
            self.sent[view.name] = None
            # Where each snapshot repeats the last, doubling the wait keeps the total traffic linear.
            elapsed = monotonic() - self._began_at
            self._due_after = elapsed + (view.pause(run) if view.pause else elapsed)
