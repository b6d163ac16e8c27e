"""Sends each of a run's snapshots, unless the browser has it already."""

from collections.abc import Callable, Hashable, Sequence
from time import monotonic

import numpy as np

from clusterlab._analysis.notices import collect_notices, collect_warnings
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings import Settings
from clusterlab._analysis.workspace import Workspace
from clusterlab._methods.sweep import SweepResult
from clusterlab._methods.trace import Step, replay
from clusterlab._widgets.explorer import snapshots
from clusterlab._widgets.explorer.identity import Identity
from clusterlab._widgets.explorer.trace import trace_snapshot
from clusterlab._widgets.wire import Snapshot, identify

_FIRST_STREAM_SECONDS = 0.25
"""A run that ends sooner is sent once, whole."""


class Publisher:
    def __init__(self, publish: Callable[[str, Snapshot | None], None], identity: Identity) -> None:
        self._publish = publish
        self._identity = identity
        self._sent: dict[str, Hashable] = {}

    def show(self, name: str, key: Hashable, build: Callable[[], Snapshot | None]) -> None:
        """Build and send a snapshot, if the last one of that name had another key."""
        if name not in self._sent or self._sent[name] != key:
            self._publish(name, build())
            self._sent[name] = key

    def show_points(self, run: Run) -> None:
        _ = run.projection
        self.show("_projection", (run.space_key, run.axes), lambda: snapshots.projection(run))
        self.show("_values", run.space_key, lambda: snapshots.values(run))
        self.show("_coloring", (run.space_key, run.settings.color_by), lambda: snapshots.coloring(run))
        self.show("_components", (run.space_key, run.axes), lambda: snapshots.components(run))

    def show_steps(self, run: Run, steps: Sequence[Step]) -> None:
        """Show a run that is still going."""
        count = max(len(step.centers) for step in steps)
        labels = run.for_input_rows(replay(steps, run.prepared.n_rows), np.int16(-1))
        colors = self._identity.colors_for(labels, count)
        self.show("_trace", object(), lambda: trace_snapshot(run, colors, partial_steps=steps))

    def show_trace(self, run: Run) -> None:
        key = run.clustering_key, run.axes, tuple(self._identity.colors)
        self.show("_trace", key, lambda: trace_snapshot(run, self._identity.colors))

    def show_silhouettes(self, run: Run) -> None:
        _ = run.silhouettes
        colors = self._identity.colors
        self.show(
            "_silhouettes", (run.silhouettes_key, tuple(colors)), lambda: snapshots.silhouettes(run, colors)
        )

    def shows_tree_of(self, run: Run) -> bool:
        return self._sent.get("_tree") == run.tree_key

    def show_tree(self, run: Run) -> None:
        _ = run.tree
        self.show("_tree", run.tree_key, lambda: snapshots.tree(run))
        colors = self._identity.cut_colors(run)
        snapshot = {"tree": identify(run.tree_key), "colors": colors}
        self.show("_cut_colors", (run.tree_key, tuple(colors)), lambda: snapshot)

    def show_sweep(self, run: Run, partial: SweepResult | None = None) -> None:
        sweep = run.sweep if partial is None else partial
        key = run.sweep_key if partial is None else object()
        self.show("_sweep", key, lambda: snapshots.sweep(run, sweep, is_complete=partial is None))

    def show_notices(self, run: Run) -> None:
        notices, warnings = collect_notices(run), collect_warnings(run)
        self.show("_notices", tuple(notices), lambda: {"all": notices, "warnings": warnings})


class StreamingRun(Run):
    """A run that shows its steps and its sweep while they grow."""

    def __init__(self, workspace: Workspace, settings: Settings, publisher: Publisher) -> None:
        super().__init__(workspace, settings)
        self._publisher = publisher
        self._started_at: float | None = None
        self._due_after = _FIRST_STREAM_SECONDS

    def on_steps(self, steps: Sequence[Step]) -> None:
        self._started_at = self._started_at or monotonic()
        if monotonic() - self._started_at > self._due_after:
            self._publisher.show_steps(self, steps)
            # Each snapshot repeats the last, so doubling the wait keeps the total traffic linear.
            self._due_after = 2 * (monotonic() - self._started_at)

    def on_sweep(self, sweep: SweepResult) -> None:
        self._publisher.show_sweep(self, sweep)
