"""``ClusterExplorer``: traits and results, with the work delegated to a ``Session``."""

import sys
import warnings
from collections.abc import Callable, Collection
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar, get_type_hints

import numpy as np
from traitlets import Unicode

from clusterlab._analysis import output
from clusterlab._analysis.advice.notices import collect_notices, make_ready
from clusterlab._analysis.advice.suggestions import Suggestion, list_suggestions
from clusterlab._analysis.advice.trust import trust_of
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.stages import NotReady, if_ready
from clusterlab._analysis.document.code.recall import Memory, check_edits
from clusterlab._analysis.document.code.writing import find_extras, find_variable, write_code
from clusterlab._analysis.document.modelling import to_model
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import (
    as_assigned,
    leaves_given_labels,
)
from clusterlab._analysis.settings.linkable import Names
from clusterlab._analysis.settings.opening import open_table
from clusterlab._analysis.settings.traits import TRAITS, write_traits
from clusterlab._methods.loss import Loss
from clusterlab._methods.trace import Trace
from clusterlab._model.model import Model
from clusterlab._tables.read.alignment import read_mask
from clusterlab._widgets.explorer import tools
from clusterlab._widgets.explorer.calls import Calls, check_tool
from clusterlab._widgets.explorer.embedded import describe_embedded
from clusterlab._widgets.explorer.prefetch import fit_neighboring_counts
from clusterlab._widgets.explorer.requests import REQUESTS
from clusterlab._widgets.explorer.saving.keeper import Keeper
from clusterlab._widgets.explorer.saving.replay import Replay
from clusterlab._widgets.explorer.saving.sites import Sites
from clusterlab._widgets.explorer.session import Session, serving
from clusterlab._widgets.explorer.toolbar import Settings, describe_settings
from clusterlab._widgets.explorer.view import WATCHED
from clusterlab._widgets.explorer.views import VIEWS
from clusterlab._widgets.runtime.base import LiveWidget
from clusterlab._widgets.runtime.requests import Handler, Refusal, refusing
from clusterlab._widgets.runtime.traits import Setting, SnapshotTrait

Result = TypeVar("Result")

# A name with a space, such as "seeding tool", is no panel of its own, but is opened by what it is part of.
_IS_TAB = {view.panel: view.is_tab for view in VIEWS if view.panel and " " not in view.panel}
PANELS = ("toolbar", "findings", "scatter", "maps", "steps", "drawer", *_IS_TAB)
OPEN_AT_FIRST = [panel for panel in PANELS if not _IS_TAB.get(panel)]
_UNTIL_A_VIEW_REPORTS = "first tab"
"""The cards are open until a browser says what it has open, so a notebook that is run unseen holds them."""

scene_panels: ContextVar[list[str] | None] = ContextVar("scene_panels", default=None)
"""How a walkthrough opens only some panels, with no public keyword."""


class ClusterExplorer(LiveWidget):
    """A linked picture of a table's clusters: scatter, silhouettes, dendrogram and the choice of k.

    Every parameter but ``data``, ``describe``, ``images``, ``session`` and ``background`` is also a trait
    that refits when assigned. Reading a result waits until it is current.

    Parameters
    ----------
    data
        A pandas, Polars, Arrow or Dask table, an array, also of pictures, a SciPy sparse matrix, an AnnData
        or a ``Dataset``. It is copied. With None, a picker offers the examples of ``cl.datasets``.
    n_clusters
        ``"auto"`` takes the number that other methods bear out best. With no groups, it takes a stable one.
    columns
        The columns to cluster; by default the vectors, or else the measurements, or else the categories.
        For an array, text names its columns.
    color_by
        A column to colour the points by, in place of their clusters.
    scale
        ``"standard"``, ``"robust"``, ``"unit-rows"`` or ``"none"``. ``"auto"`` standardises a table, and
        also does what is sure: it leaves out codes, takes logs of long tails and so on. The traits show what
        it did. With any other scale, only the preparation that you name is done.
    missing
        ``"drop"`` sets incomplete rows aside; ``"median"`` fills their gaps. Under ``scale="auto"``,
        ``"auto"`` fills them if over 5% of the rows would be lost.
    method
        ``"kmeans"``, ``"mixture"``, ``"tree"``, ``"hdbscan"``, ``"leiden"``, or any object with
        ``fit_predict``, which is copied and never changed. It becomes ``"labels"`` when labels are given.
        ``"auto"`` is the best of all methods, the first of ``suggestions_``. It is k-means if you give a
        number of clusters, one of k-means' own options or a tool. ``method_`` says which it is.
    labels
        Another tool's clustering to inspect: a label per row, with -1 for noise, or a column's name.
    linkage
        The tree's method; see ``linkage``.
    axes
        The scatter's axes: a pair of numeric columns or components, such as ``("PC1", "PC3")``.
    exact
        Use every row where large data would be sampled.
    init, init_power, init_trials, n_init, refine, algorithm, loss, max_iter, tol, random_state
        As for ``kmeans``. Starting centres are in the input's own units, and a loss's cap is in the
        clustered space.
    tool
        A hands-on tool: ``"centers"``, ``"paint"``, ``"seeding"``, ``"silhouette"``, ``"merges"``,
        ``"pca"`` or ``"graph"``. After painting, results and ``to_frame`` describe the painted points.
    transform
        ``"log"`` or ``"rank"`` for every measurement, or a dict that gives columns either. It comes before
        ``scale``. Results stay in the input's own units. ``"shares"`` is for counts: each row's over its
        total, then logs. With ``{}``, ``scale="auto"`` takes no logs.
    categories
        Numeric columns that are really codes. Like any category, one is used only if named in ``columns``.
    set_aside
        Rows to leave out, which get label -1: positions, a mask or a pandas Index. Here and wherever rows
        are given, a Series is aligned with the table by its index.
    metric
        ``"euclidean"``, ``"manhattan"``, ``"chebyshev"``, ``"cosine"``, ``"correlation"``, ``"haversine"``
        for a latitude and a longitude, or ``"precomputed"`` if the data is a square or condensed
        matrix of distances.
    covariance
        The shapes of a mixture's clusters; see ``mixture``. It also takes ``n_init``, ``max_iter`` and
        ``random_state``, and its automatic number of clusters is the one with the lowest BIC.
    min_cluster_size
        The fewest rows that HDBSCAN counts as a cluster. ``"auto"`` grows with the root of the rows.
    noise
        HDBSCAN's rows between clusters: ``"keep"`` labels them -1, and ``"nearest"`` gives them to a cluster.
    map
        What the scatter draws: ``"pca"``, ``"neighbors"`` (see ``neighbor_map``), or your own two
        coordinates for each input row, with NaN for none. No map affects the clusters.
        ``"auto"`` is PCA, unless the clusters overlap there and lie apart on the neighbour map.
    unique_rows
        Fit k-means or a mixture to the distinct rows in the order of their values, as Leiden and HDBSCAN
        always are, so that neither the table's order nor its copies matter.
    kinds
        A dict that gives columns their kind, such as ``"latitude"``, ``"identifier"`` or ``"measurement"``,
        or a list of their levels in order.
    periods
        A dict of the columns whose ends meet, such as ``{"hour": 24}``.
    na_values
        A dict of the numbers that stand for gaps, such as ``{"rating": [9]}``.
    batch
        A category whose effect is removed: each of its levels gets the same mean.
    n_components
        Cluster on this many principal components. Cards still use the columns.
    curves
        With True, each row is a series in the order of the columns, and is drawn as one.
    describe
        A table with the same rows that only describes them, such as texts beside a sparse matrix.
    images
        Pictures that only show the rows: an array, a list of pictures or paths, or a column's name.
    model
        Show the rows under a saved model's clusters, names, colours and groups, with what its ``check`` says.
    session
        A JSON file that keeps every choice, name and colour as it is made, and restores them the next time.
        Cells that run again change nothing, and an argument or a call that has been edited wins.
    background
        Compute on a thread, so that assignments return at once.

    Attributes
    ----------
    selection
        Sorted row positions in the input. Assign positions, a mask or a pandas Index.
    names
        The clusters' names by number. They follow their members when the clustering changes.
    n_groups
        The number of *groups*, a coarser level in which the clusters nest; or None.
    group_names
        As ``names``, for the groups.
    step
        The playhead's position in ``trace_``.
    """

    vars().update({name: Setting() for name in (*TRAITS, "selection", "names", "group_names", "step")})
    vars().update(
        {
            view.name: SnapshotTrait(get_type_hints(view.build, include_extras=True)["return"])
            for view in VIEWS
        }
    )

    _never_held: ClassVar[set[str]] = {"selection", "names", "group_names", "step"}

    _app = Unicode("explorer", read_only=True).tag(sync=True)
    _settings = SnapshotTrait(Settings)
    _unsaved = SnapshotTrait(str)
    """Why the session file is not being written."""
    _panels = SnapshotTrait(list[str])
    """A walkthrough lists here the parts that its scene needs."""

    def __init__(
        self,
        data: Any = None,
        n_clusters: int | Literal["auto"] = "auto",
        *,
        columns: Any = None,
        color_by: Any = None,
        scale: str = "auto",
        missing: str = "auto",
        method: Any = "auto",
        labels: Any = None,
        linkage: str = "ward",
        axes: tuple[Any, Any] | None = None,
        exact: bool = False,
        init: Any = "k-means++",
        init_power: float = 2.0,
        init_trials: int | None = None,
        n_init: int = 1,
        refine: bool = True,
        algorithm: str = "lloyd",
        loss: str | Loss = "squared",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: int = 0,
        tool: str | None = None,
        transform: Any = None,
        categories: Any = None,
        set_aside: Any = None,
        metric: str = "euclidean",
        covariance: str = "full",
        min_cluster_size: int | Literal["auto"] = "auto",
        noise: str = "keep",
        map: Any = "auto",
        unique_rows: bool = False,
        n_groups: int | None = None,
        kinds: Any = None,
        periods: Any = None,
        na_values: Any = None,
        batch: Any = None,
        n_components: int | None = None,
        curves: bool | None = None,
        describe: Any = None,
        images: Any = None,
        model: Model | None = None,
        session: str | PathLike[str] | None = None,
        background: bool = True,
    ) -> None:
        variable = find_variable(data, sys._getframe(1).f_globals)
        extras = find_extras({"describe": describe, "images": images}, sys._getframe(1).f_globals)
        given = {name: value for name, value in locals().items() if name in TRAITS}
        check_tool(tool)
        start = open_table(
            data, given, describe=describe, images=images, model=model, variable=variable, extras=extras
        )
        sites = Sites(sys._getframe(1))
        self._keeper = None if session is None else Keeper(session, start, sites.here())
        run = self._keeper.reopened.run if self._keeper else start
        values = write_traits(run, None) | {"names": Names(), "group_names": Names(), "step": 0}
        self._has_been_seen, panels = not background or run is not start, scene_panels.get()
        self._opened: dict[str, Collection[str]] = {"": OPEN_AT_FIRST if panels is None else panels}
        self._opened[_UNTIL_A_VIEW_REPORTS] = ["clusters"] if "drawer" in self._opened[""] else []
        super().__init__(values, background=background)
        self._session = Session(run, VIEWS, self)
        self._calls = Calls(self._session)
        if self._keeper:
            self._calls = Replay(self._session, self._keeper, sites, self._save)
        self._publish("_panels", panels)
        self._publish("_settings", describe_settings(run, can_undo=False))
        self._save()
        self._worker.request()
        self._worker.start()

    @property
    def labels_(self) -> np.ndarray:
        """Each input row's cluster, with -1 for noise and rows set aside, whatever the playhead."""
        return self._result(lambda run: run.space.for_input_rows(run.clustering.labels, -1))

    @property
    def method_(self) -> str:
        """The name of the method in use, which is never ``"auto"``. An object of yours is ``"estimator"``."""
        return self._result(lambda run: run.plan.method, needs_success=False)

    @property
    def n_clusters_(self) -> int:
        """How many clusters there are."""
        return self._result(lambda run: run.clustering.count)

    @property
    def cluster_centers_(self) -> np.ndarray:
        """The centres, in the input's own units. A category has a column for each level, with its share."""
        return self._result(output.centers)

    @property
    def inertia_(self) -> float:
        """The summed loss, in the clustered space."""
        return self._result(lambda run: run.clustering.inertia)

    @property
    def silhouette_samples_(self) -> np.ndarray:
        """Each input row's silhouette, with NaN where it has none."""
        return self._result(lambda run: run.space.for_input_rows(run.silhouettes.values, np.nan))

    @property
    def linkage_matrix_(self) -> np.ndarray:
        """The dendrogram as SciPy's matrix. Its leaves are the kept rows, or groups of them in large data."""
        return self._result(lambda run: run.plan.tree.merges.copy())

    @property
    def trace_(self) -> Trace | None:
        """The steps of k-means or a mixture, over the kept rows and in the clustered space, or else None."""
        return self._result(lambda run: run.clustering.renumbered_trace())

    @property
    def notices_(self) -> list[str]:
        """The findings, gravest first, and then what was left out, sampled or approximated, as sentences."""
        self._result(lambda run: make_ready(run, self._open_panels(run)), needs_success=False)
        return [*filter(None, [self._unsaved]), *self._result(collect_notices)]

    @property
    def suggestions_(self) -> list[Suggestion]:
        """Up to three different clusterings of these columns under this distance, as from ``suggest``."""
        return self._result(lambda run: list_suggestions(run.space), needs_success=False)

    def to_frame(self) -> Any:
        """The table, with its index, order and dtypes, plus the results.

        Adds ``cluster``, ``silhouette``, ``runner_up``, ``pc1``, ``pc2`` and ``selected``, and
        ``cluster_name`` once a cluster has a name, ``group`` and ``group_name`` likewise, and
        ``probability`` if the method gives one. One that the table already has gets a suffix.
        """
        return self._result(output.to_frame)

    def annotate(self, adata: Any, key: str = "cluster") -> None:
        """Write the clusters' names, or numbers where they have none, into an AnnData's ``obs``.

        Cells are matched by their names. Noise, and cells that were not clustered, get a gap.
        """
        self._result(lambda run: output.annotate(run, adata, key))

    def profile(self) -> Any:
        """A table with a row per cluster: its name, size, silhouette and means in the input's units.

        After those come the other columns' means and rates, the medians of skewed amounts, and keywords.
        """
        return self._result(output.profile)

    def markers(self, cluster: int | str | None = None, *, against: int | str | None = None) -> Any:
        """A table of the columns that tell each cluster from the rest, clustered or not, strongest first.

        ``value`` and ``rest`` are a mean, a median or the rate of a ``level``, as ``measure`` says.
        ``strength`` runs from -1 to 1, and ``difference`` puts the figures in words. Unless the cluster's
        ``verdict`` from ``trust`` is ``"distinct"``, its differences come partly from where it was cut.
        Give a cluster, by number or name, for its markers alone. With ``against``, that other cluster stands
        for the rest.
        """
        return self._result(lambda run: output.markers(run, cluster, against))

    def trust(self) -> Any:
        """A table with a row per cluster: its ``stability``, its ``separation`` and a ``verdict``.

        Stability runs from 0 to 1, and says how well the cluster comes back in halves of the rows. Separation
        says how far the rows thin out toward its closest neighbour, in standard errors. A cluster is
        ``"distinct"`` from a separation of 3. Otherwise it is a ``"slice"`` of a continuum if it is stable,
        and ``"unstable"`` if not.
        """
        return self._result(output.trust)

    def predict(self, new: Any) -> Any:
        """The cluster of each new row, prepared as the data was; -1 for noise and rows set aside.

        It is ``to_model(keep_rows=True).predict(new)``. A Dask collection gives a lazy Dask array.
        """
        return self.to_model(keep_rows=True).predict(new)

    def to_model(self, keep_rows: bool = False) -> Model:
        """The preparation, the clusters and their names, frozen, to label new rows without the widget.

        It holds only summaries of five or more rows, and printing it names any exception. With
        ``keep_rows`` it may hold sample rows, and follows clusters that have no centres more exactly.
        """
        return self._result(lambda run: to_model(run, bool(keep_rows)))

    def to_code(self) -> str:
        """Python that rebuilds these settings, edits, labels, names and colours.

        It takes the table by the name that it had when it was passed, or else as ``data``.
        """
        return self._result(write_code)

    def restore(
        self,
        fingerprint: str,
        *,
        edits: Any = (),
        clusters: Any = (),
        names: Any = None,
        colors: Any = (),
        profiles: Any = None,
        groups: Any = (),
        group_names: Any = None,
        strokes: Any = (),
        **by_row: Any,
    ) -> None:
        """Put back the edits, names and colours that ``to_code`` wrote down. It is not for writing by hand.

        If the rows or the clusters differ from those of the fingerprint, edits stand only if they lead to
        clusters with the same profiles, and names go only to those. ``notices_`` says what was left out.
        """
        if unknown := by_row.keys() - {*TRAITS}:
            raise TypeError(f"restore takes no {min(unknown)!r}.")
        check_edits(edits)
        self._begin_call()
        memory = Memory(
            fingerprint, by_row, edits, names or {}, colors, profiles or {}, groups, group_names or {}
        )
        self._calls.restore(replace(memory, strokes=strokes, clusters=clusters))

    def save_report(
        self, path: str | PathLike[str], *, title: str | None = None, examples: bool = False
    ) -> None:
        """Write one HTML file with no script: the segments, the map, the heatmap, the method and the code.

        It names, quotes or gives the values of no single row, unless you ask for ``examples``.
        """
        from clusterlab._widgets.export.report import write_report  # It imports Matplotlib, which is slow.

        Path(path).write_text(self._result(lambda run: write_report(run, title, examples)), encoding="utf-8")

    def save_figure(self, path: str | PathLike[str], panel: str = "scatter") -> None:
        """Save the ``"scatter"``, ``"silhouette"``, ``"dendrogram"``, ``"sweep"`` or ``"heatmap"`` plot.

        The path's extension picks the format: ``.svg``, ``.png`` or ``.pdf``.
        """
        from clusterlab._widgets.export import figures  # Matplotlib takes half a second to import.

        suffix = figures.check_request(path, panel)
        if lacking := self._result(lambda run: figures.save(path, panel, figures.content_of(run), suffix)):
            warnings.warn(
                f"No installed font has {lacking[:10]!r}, so the figure shows boxes there. "
                "Install one that does, such as Noto Sans CJK, or save as .svg.",
                stacklevel=2,
            )

    def split(self, cluster: int | str, n_clusters: int | Literal["auto"] = "auto") -> None:
        """Cluster the rows of one cluster, given by number or name, on their own and freshly scaled.

        That is by the current method if it takes a number of clusters, and otherwise by k-means. The largest
        part keeps the cluster's number, and the others come last. Like every edit, it can be undone, and
        lasts until a setting changes the clustering.
        """
        self._begin_call()
        self._calls.edit("split", cluster, n_clusters)

    def merge(self, *clusters: int | str) -> None:
        """Join two or more clusters, given by number or name. They take the lowest of their numbers."""
        self._begin_call()
        self._calls.edit("merge", clusters)

    def make_cluster(self, rows: Any = None) -> None:
        """Make a new, last cluster of some rows: positions, a mask, an Index, or by default the selection."""
        self._begin_call()
        self._calls.edit("make_cluster", None if rows is None else self._read_rows(rows, "rows"))

    def move(self, cluster: int | str, group: int | str) -> None:
        """Put a cluster in another group. Each is given by number or name."""
        self._begin_call()
        self._calls.move(cluster, group)

    def undo(self) -> None:
        """Take back the last choice, whether it was clicked or assigned. With none left, do nothing."""
        self._begin_call()
        self._calls.undo()

    def close(self) -> None:
        """Stop the work, free the data and remove the widget's views. A save that failed is tried again."""
        if self.comm is not None:
            self._save()
        super().close()

    def __repr__(self) -> str:
        if self.comm is None:
            return "ClusterExplorer(closed)"
        run = self._session.run
        lines = [f"ClusterExplorer: {run.space.summary}"]
        if outcome := if_ready(lambda: run.outcome):
            sizes = np.array2string(outcome.clustering.sizes, separator=", ", threshold=20)[1:-1]
            found = f"{outcome.clustering.count} clusters by {outcome.title}" + (
                sizes and f", with sizes {sizes}"
            )
            lines.append(str(outcome.error or found))
        if (silhouettes := if_ready(lambda: run.silhouettes)) and not np.isnan(silhouettes.mean):
            lines.append(f"Mean silhouette {silhouettes.mean:.3f}")
        if (trust := if_ready(lambda: trust_of(run))) and trust.summary:
            lines.append(trust.summary)
        return "\n".join([*lines, *filter(None, [self._unsaved]), *collect_notices(run)])

    def _result(self, read: Callable[[Run], Result], *, needs_success: bool = True) -> Result:
        self._check_open()
        self._has_been_seen = True
        if self._is_displayed:  # A read may start work, whose status a saved notebook would keep.
            self._finish_if_unattended()
        return self._calls.read(read, needs_success=needs_success)

    def _begin_call(self) -> None:
        self._check_open()
        self._has_been_seen = True
        self._finish_if_unattended()

    def _read_rows(self, rows: Any, name: str) -> RowSet:
        return RowSet(read_mask(rows, self._session.run.space.source, name))

    def _save(self) -> None:
        if self._keeper:
            self._calls.follow_data()
            self._keeper.save(lambda: self._session.run, partial(self._publish, "_unsaved"))

    def _read(self, name: str) -> Any:
        if self.comm is not None and (past := self._calls.past()):
            return write_traits(past, None)[name]
        if (
            name in ("names", "group_names", "step") and self.comm is not None
        ):  # They describe the current result.
            self._result(lambda _: None, needs_success=False)
        return super()._read(name)

    def _assign(self, changes: dict[str, Any]) -> None:
        if "selection" in changes:
            with refusing():
                rows = self._read_rows(changes["selection"], "selection")
            self._calls.select(rows)
        elif "names" in changes:
            self._begin_call()
            self._calls.name(changes["names"])
        elif "group_names" in changes:
            self._calls.name_groups(changes["group_names"])
        elif "step" in changes:
            self._calls.move_playhead(changes["step"])
        else:
            # Stored code may give labels and at once choose another method, and expects no names of them.
            is_fresh = not (self._has_been_seen or self._is_displayed)
            if is_fresh and leaves_given_labels(self._session.run, as_assigned(changes)):
                self._session.change(lambda run: run.having(names=()))
            self._calls.assign(as_assigned(changes))

    def _open(self, *, origin: str, panels: list[str]) -> None:
        """The panels that one browser view has open."""
        self._opened = self._opened | {_UNTIL_A_VIEW_REPORTS: [], origin: panels}
        self._session.change(lambda run: run)

    _own_requests: ClassVar[dict[str, Handler]] = LiveWidget._requests | {"open": _open}
    _requests: ClassVar[dict[str, Any]] = (
        _own_requests
        | REQUESTS
        | {
            handler.__name__: handler
            for owner in (*VIEWS, *tools.TOOLS.values())
            for handler in owner.requests
        }
    )

    def _serve(self, handler: Handler, fields: dict[str, Any]) -> None:
        try:
            with serving():
                handler(self if handler in self._own_requests.values() else self._session, **fields)
        except NotReady:
            raise Refusal("The plots changed before that arrived. Please try again.") from None

    def _reflect(self, run: Run, earlier: Run, can_undo: bool) -> list[Any]:
        if (described := describe_settings(run, can_undo)) != self._settings:
            self._publish("_settings", described)
        return self._store(write_traits(run, earlier))

    def _open_panels(self, run: Run) -> Collection[str]:
        tool = tools.TOOLS.get(run.state.tool or "")
        return {*(tool.panels if tool and not tool.find_obstacle(run) else ())}.union(*self._opened.values())

    def _compute(self) -> None:
        self._session.compute()

    def _catch_up(self) -> None:
        self._session.show_ready()

    def _rest(self) -> None:
        super()._rest()
        if WATCHED in self._open_panels(run := self._session.run):
            fit_neighboring_counts(run)

    def _saved_state(self) -> dict[str, Any]:
        def snapshots(run: Run) -> dict[str, Any]:
            panels = self._open_panels(run)
            saved = self._session.saved_snapshots(
                replace(run.querying("_row_values", None), remarks=()),
                {*panels, *(PANELS if "drawer" in panels else ())},
            )
            return saved | {"_embedded": describe_embedded(run, VIEWS, saved)}

        return super()._saved_state() | {"_unsaved": None} | self._result(snapshots)

    def _settings_on_show(self) -> dict[str, Any]:
        controls = {control.name: control.value for control in self._settings["controls"]}
        return {"axes": None} | self._settings["values"] | controls

    def _bookmark(self) -> Callable[[], None]:
        run = self._session.run
        return lambda: self._session.change(lambda _: run)

    def _release(self) -> None:
        del self._session, self._calls
        self._keeper = None
        self._trait_values |= {"labels": None}
