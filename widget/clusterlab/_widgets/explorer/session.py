"""An open explorer's state: the settings asked for, the run shown, and the job between the two."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from clusterlab._analysis.notices import collect_notices
from clusterlab._analysis.projection import read_axes
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings import SETTING_NAMES, Settings
from clusterlab._analysis.workspace import Workspace
from clusterlab._widgets.explorer import snapshots, tools, values
from clusterlab._widgets.explorer.comparing import Comparing
from clusterlab._widgets.explorer.details import Details, RowsQuery, Selected
from clusterlab._widgets.explorer.identity import Identity
from clusterlab._widgets.explorer.material import Material
from clusterlab._widgets.explorer.publisher import Publisher, StreamingRun
from clusterlab._widgets.wire import identify

if TYPE_CHECKING:
    from clusterlab._widgets.explorer.widget import ClusterExplorer


class Session:
    def __init__(self, widget: "ClusterExplorer", material: Material) -> None:
        self.widget = widget
        self.material = material
        self.workspace = Workspace(material.source)
        self.identity = Identity()
        self.publisher = Publisher(widget._publish, self.identity)
        self.details = Details(self.publisher)
        self.comparing = Comparing(self.publisher)
        self.comparing.start_over(material.truth)
        self._selecting_view: str | None = None
        self.run: Run
        """The run of the latest settings."""
        self.shown: Run | None = None
        """The run whose clustering is on screen, which lags while the worker computes."""

    def accept(self, arguments: dict[str, Any]) -> None:
        """Check the constructor's arguments, before any widget is opened for them."""
        settings = {name: self.normalise(name, value) for name, value in arguments.items()}
        self._check(Settings(**settings), has_new_axes=True)
        untouched = {"selection": self.normalise("selection", None), "names": values.Names()}
        self.widget._trait_values.update(settings | untouched)

    def start(self) -> None:
        """Send the settings, and set the worker on them."""
        self.run = StreamingRun(self.workspace, self._read_settings(), self.publisher)
        self.widget._publish("_settings", snapshots.settings(self.run, self.material))
        self.widget._restart()

    def replace_data(self, material: Material, earlier_rows: np.ndarray | None, **changes: Any) -> None:
        """Go on with other rows. ``earlier_rows`` says where each was, so that colours and names follow."""
        workspace = Workspace(material.source)
        changes |= {"columns": list(workspace.default_columns), "color_by": None, "axes": None}
        workspace.check(self._read_settings(**changes))
        self.widget._worker.cancel()
        self.widget._worker.wait()  # No job on the old rows may touch what changes below.
        self.material, self.workspace, self.shown = material, workspace, None
        self.identity.move_to(earlier_rows)
        self.comparing.start_over(material.truth)
        changes["selection"] = self.normalise("selection", None)
        self.details.selected, self.details.query = Selected(changes["selection"]), RowsQuery()
        previous = {name: self.widget._trait_values[name] for name in changes}
        self.widget._trait_values.update(changes)
        self.start()
        for name, value in changes.items():
            self.widget._announce(name, previous[name], value)

    def normalise(self, name: str, value: Any) -> Any:
        if name == "selection":
            return values.read_selection(value, self.workspace.source.n_rows)
        if name == "names":
            return values.read_names(value, self.widget.n_clusters_)
        if name == "step":
            return values.read_step(value, self.widget._result().n_steps)
        return values.read_setting(name, value, self.workspace)

    def check(self, name: str, value: Any) -> None:
        changes = {name: value}
        if name == "labels":
            changes["method"] = self._method_for(value)
        self._check(self._read_settings(**changes), has_new_axes=name == "axes")

    def _check(self, settings: Settings, *, has_new_axes: bool) -> None:
        self.workspace.check(settings)
        if has_new_axes:
            read_axes(settings.axes, self.workspace.prepared(settings))

    def _read_settings(self, **changes: Any) -> Settings:
        return Settings(**{name: getattr(self.widget, name) for name in SETTING_NAMES} | changes)

    def _method_for(self, labels: Any) -> str:
        if labels is not None:
            return "labels"
        return "kmeans" if self.widget.method == "labels" else self.widget.method

    def react(self, name: str, value: Any) -> None:
        """Act on a trait that was assigned."""
        if name == "labels":
            self.widget.method = self._method_for(value)
        if name in SETTING_NAMES:
            # Settings that change together are announced one by one, but start one run.
            if getattr(self.run.settings, name) is not value:
                self.start()
        elif name == "selection":
            self.details.selected, self._selecting_view = Selected(value, self._selecting_view), None
            self.details.query = replace(self.details.query, page=0)
            self.refresh_details()
        elif name == "names":
            self.rename(value)
        elif name == "step":
            self.move_playhead(value)

    def select(self, run: Run, mask: np.ndarray, view: str | None = None) -> None:
        """Select among a run's prepared rows."""
        self._selecting_view = view
        self.widget.selection = run.prepared.rows[mask]
        self._selecting_view = None

    def resend_selection(self) -> None:
        self.details.selected = Selected(self.widget.selection)
        self.refresh_details()

    def shown_as(self, run_id: str) -> Run | None:
        """The run on screen, if the browser knows it by this id."""
        shown = self.shown
        return shown if shown and identify(shown.clustering_key) == run_id else None

    def rename(self, names: dict[int, str]) -> None:
        self.identity.rename(names)
        self._show_names()
        self.refresh_details()

    def move_playhead(self, step: int, view: str | None = None) -> None:
        assert self.shown is not None
        run_id = identify(self.shown.clustering_key)
        self.widget._publish("_playhead", {"run": run_id, "step": step, "origin": view})
        self.widget._report("step", step)

    def refresh_details(self) -> None:
        self.widget._worker.interject("details", self._show_details)

    def has(self, stage: str) -> bool:
        return self.shown is self.run and self.run.has(stage)

    def current_run(self) -> Run:
        """The latest run, with its clustering. Only an observer on the worker's thread finds it missing."""
        if self.shown is not self.run:
            self._show_clustering(self.run)
        return self.run

    def compute(self) -> None:
        """The worker's job. Results go out in the order in which people use them."""
        run, publisher = self.run, self.publisher
        self._begin("Placing the points", run)
        publisher.show_points(run)
        self._show_details()
        if run.uses_suggestion:
            self._begin("Choosing the number of clusters", run)
            _ = run.suggested
        self._begin("Clustering", run)
        self._show_clustering(run)
        self._begin("Measuring silhouettes", run)
        publisher.show_silhouettes(run)
        self._begin("Building the tree", run)
        publisher.show_tree(run)
        tools.show_tool(publisher, run)
        tools.show_restarts(publisher, run)
        self._begin("Describing the clusters", run)
        self._show_details()
        self.details.show_profiles(run)
        self.comparing.show(run)
        self._begin("Trying other numbers of clusters", run)
        publisher.show_sweep(run)
        publisher.show_notices(run)

    def _begin(self, stage: str, run: Run) -> None:
        self.publisher.show_notices(run)
        self.widget._worker.step()
        self.widget._status_line.begin(stage)

    def _show_clustering(self, run: Run) -> None:
        is_new = self.shown is None or self.shown.clustering_key != run.clustering_key
        if is_new:
            self.identity.follow(run)
        self.publisher.show_trace(run)
        if run.has("tree") or self.publisher.shows_tree_of(run):
            self.publisher.show_tree(run)
        # Set before the run counts as shown, so that no reader on another thread sees older values.
        stored, step = self.widget._trait_values, run.n_steps - 1
        changes = {"names": self.current_names()} | ({"step": step} if is_new else {})
        previous = {name: stored.get(name) for name in changes}
        stored.update(changes)
        self.shown = run
        if is_new and self.widget._playhead is not None:
            self.widget._publish("_playhead", None)
        self.widget._publish("_names", snapshots.names(run, self.identity.naming))
        for name, value in changes.items():
            self.widget._announce(name, previous[name], value)

    def current_names(self) -> values.Names:
        return values.Names((cluster, name.text) for cluster, name in self.identity.naming.names.items())

    def _show_names(self) -> None:
        assert self.shown is not None
        self.widget._publish("_names", snapshots.names(self.shown, self.identity.naming))
        self.widget._report("names", self.current_names())

    def _show_details(self) -> None:
        run = self.run
        if run.has("projection"):
            self.details.show_selection(run)
        if self.shown is run and run.has("silhouettes"):
            self.details.show_descriptions(run, self.current_names(), self.material)

    def describe(self) -> str:
        """What stands in for the widget where it cannot be drawn."""
        run = self.run
        lines = [f"ClusterExplorer: {run.prepared.summary}"]
        if self.has("clustering"):
            sizes = np.array2string(run.clustering.sizes, separator=", ", threshold=20)[1:-1]
            lines.append(f"{run.clustering.count} clusters by {run.settings.method}, with sizes {sizes}")
        if self.has("silhouettes") and run.clustering.count > 1:
            lines.append(f"Mean silhouette {run.silhouettes.mean:.3f}")
        return "\n".join(lines + collect_notices(run))
