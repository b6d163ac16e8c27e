"""``ClusterExplorer``: traits and results, with the work delegated to a ``Session``."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from typing import Any, Literal

import numpy as np
from traitlets import Unicode, validate

from clusterlab._analysis import output
from clusterlab._analysis.notices import collect_notices
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings import SETTING_NAMES
from clusterlab._methods.loss import Loss
from clusterlab._methods.trace import Trace
from clusterlab._widgets.explorer.code import write_code
from clusterlab._widgets.explorer.material import read_material
from clusterlab._widgets.explorer.requests import REQUESTS
from clusterlab._widgets.explorer.saved import for_offline_page
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.values import split_columns
from clusterlab._widgets.live import LiveWidget
from clusterlab._widgets.traits import (
    ResultTrait,
    Setting,
    SnapshotTrait,
    refusals_as_raised,
    refusals_as_trait_errors,
)
from clusterlab._widgets.wire import Snapshot


class ClusterExplorer(LiveWidget):
    """A linked picture of a table's clusters: scatter, silhouettes, dendrogram and the choice of k.

    Every parameter but ``data`` and ``background`` is also a trait that refits when assigned.
    Reading a result waits until it is current.

    Parameters
    ----------
    data
        A pandas, Polars, Arrow or Dask table, an array, a SciPy sparse matrix or a ``Dataset``. It is
        copied. With None, a picker offers the examples of ``cl.datasets``.
    n_clusters
        ``"auto"`` takes the number that the sweep suggests, or 2 if it finds no structure.
    columns
        The columns to cluster; by default the measurements. For an array, text names its columns.
    color_by
        A column to colour the points by, in place of their clusters.
    scale
        ``"standard"``, ``"robust"``, ``"unit-rows"`` or ``"none"``. ``"auto"`` standardises tables only.
    missing
        ``"drop"`` sets incomplete rows aside; ``"median"`` fills their gaps.
    method
        ``"kmeans"`` or ``"tree"``. It becomes ``"labels"`` when labels are given.
    labels
        Another tool's clustering to inspect: a label per row, with -1 for noise, or a column's name.
    linkage
        The tree's method; see ``linkage``.
    axes
        The scatter's axes: a pair of clustered columns or components, such as ``("PC1", "PC3")``.
    exact
        Use every row where large data would be sampled.
    init, init_power, init_trials, n_init, refine, algorithm, loss, max_iter, tol, random_state
        As for ``kmeans``. Starting centres are in the input's own units, and a loss's cap is in the
        clustered space.
    tool
        A hands-on tool: ``"centers"``, ``"paint"``, ``"seeding"``, ``"silhouette"``, ``"merges"`` or
        ``"pca"``. After painting, results and ``to_frame`` describe the painted points.
    background
        Compute on a thread, so that assignments return at once.

    Attributes
    ----------
    selection
        Sorted row positions in the input. Assign positions or a mask.
    names
        The clusters' names by number. They follow their members when the clustering changes.
    step
        The playhead's position in ``trace_``.
    """

    n_clusters = Setting()
    columns = Setting()
    color_by = Setting()
    scale = Setting()
    missing = Setting()
    method = Setting()
    labels = Setting()
    linkage = Setting()
    axes = Setting()
    exact = Setting()
    init = Setting()
    init_power = Setting()
    init_trials = Setting()
    n_init = Setting()
    refine = Setting()
    algorithm = Setting()
    loss = Setting()
    max_iter = Setting()
    tol = Setting()
    random_state = Setting()
    tool = Setting()

    selection = Setting()
    names = ResultTrait()
    step = ResultTrait(0)

    _app = Unicode("explorer", read_only=True).tag(sync=True)
    _settings = SnapshotTrait()
    _notices = SnapshotTrait()
    _projection = SnapshotTrait()
    _values = SnapshotTrait()
    _coloring = SnapshotTrait()
    _trace = SnapshotTrait()
    _playhead = SnapshotTrait()
    _names = SnapshotTrait()
    _silhouettes = SnapshotTrait()
    _tree = SnapshotTrait()
    _cut_colors = SnapshotTrait()
    _sweep = SnapshotTrait()
    _selection = SnapshotTrait()
    _components = SnapshotTrait()
    _profiles = SnapshotTrait()
    _selection_profile = SnapshotTrait()
    _rows = SnapshotTrait()
    _comparison = SnapshotTrait()
    _hovered = SnapshotTrait()
    _code = SnapshotTrait()
    _tool = SnapshotTrait()
    _restarts = SnapshotTrait()
    _panels = SnapshotTrait()
    """A walkthrough lists here the parts that its scene needs."""

    def __init__(
        self,
        data: Any = None,
        n_clusters: int | Literal["auto"] = "auto",
        *,
        columns: Any = None,
        color_by: Any = None,
        scale: str = "auto",
        missing: str = "drop",
        method: str = "kmeans",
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
        background: bool = True,
    ) -> None:
        column_names, columns = split_columns(data, columns)
        if labels is not None and method == "kmeans":
            method = "labels"
        arguments = locals()
        self._session = Session(self, read_material(data, column_names))
        with refusals_as_raised():
            self._session.accept({name: arguments[name] for name in SETTING_NAMES})
        super().__init__(background=background)
        self._session.start()

    @property
    def labels_(self) -> np.ndarray:
        """Each input row's cluster, with -1 for noise and rows set aside, whatever the playhead."""
        return output.labels(self._result())

    @property
    def n_clusters_(self) -> int:
        """How many clusters there are."""
        return self._result().clustering.count

    @property
    def cluster_centers_(self) -> np.ndarray:
        """The centres, in the input's own units."""
        run = self._result()
        return np.array(run.prepared.to_original(run.clustering.centers))

    @property
    def inertia_(self) -> float:
        """The summed loss, in the clustered space."""
        return self._result().clustering.inertia

    @property
    def silhouette_samples_(self) -> np.ndarray:
        """Each input row's silhouette, with NaN where it has none."""
        run = self._result("silhouettes")
        return run.for_input_rows(run.silhouettes.values, np.nan)

    @property
    def linkage_matrix_(self) -> np.ndarray:
        """The tree as SciPy's matrix. Its leaves are the kept rows, or micro-clusters of large data."""
        return self._result("tree").tree.merges.copy()

    @property
    def trace_(self) -> Trace | None:
        """k-means's steps, over the kept rows and in the clustered space. None for other methods."""
        return self._result().clustering.renumbered_trace()

    @property
    def notices_(self) -> list[str]:
        """What was left out, sampled or approximated, as sentences."""
        return collect_notices(self._result("sweep"))

    def to_frame(self) -> Any:
        """The table, with its index, order and dtypes, plus the results.

        Adds ``cluster``, ``silhouette``, ``runner_up``, ``pc1``, ``pc2`` and ``selected``, and
        ``cluster_name`` once a cluster has a name. One that the table already has gets a suffix.
        """
        return output.to_frame(self._result("silhouettes"), self.names, self.selection)

    def profile(self) -> Any:
        """A table with a row per cluster: its name, size, silhouette and means in the input's units."""
        return output.profile(self._result("silhouettes"), self.names)

    def predict(self, new: Any) -> Any:
        """The nearest centre of each new row, prepared as the data was; -1 for rows set aside.

        A Dask collection gives a lazy Dask array.
        """
        return output.predict(self._result(), new)

    def to_code(self) -> str:
        """Python that rebuilds these settings, labels and names from a table named ``data``."""
        return write_code(self._result(), self.names, self._session.material)

    def save_figure(self, path: str | PathLike[str], panel: str = "scatter") -> None:
        """Save the ``"scatter"``, ``"silhouette"``, ``"dendrogram"`` or ``"sweep"`` plot.

        The path's extension picks the format: ``.svg``, ``.png`` or ``.pdf``.
        """
        from clusterlab._widgets.figures import save_figure  # Matplotlib takes half a second to import.

        save_figure(
            path, panel, self._result("sweep"), self._session.identity.colors, self.names, self.selection
        )

    def __repr__(self) -> str:
        return "ClusterExplorer(closed)" if self.comm is None else self._session.describe()

    @validate(*SETTING_NAMES)
    def _check_setting(self, proposal: Any) -> Any:
        with refusals_as_trait_errors():
            self._session.check(proposal.trait.name, proposal.value)
        return proposal.value

    def notify_change(self, change: Any) -> None:
        # Before the user's observers, so that results which they read are those of the new value.
        if self.comm is not None:
            self._session.react(change.name, change.new)
        super().notify_change(change)

    def _normalise(self, name: str, value: Any) -> Any:
        self._check_open()
        return self._session.normalise(name, value)

    def _result(self, stage: str = "clustering") -> Run:
        self._wait_until(lambda: self._session.has(stage))
        return self._session.current_run()

    def _catch_up(self) -> None:
        if self.comm is not None:
            self._result()

    def _compute(self) -> None:
        self._session.compute()

    def _handler(self, request_type: str) -> Callable[..., None]:
        handler = REQUESTS.get(request_type)
        return partial(handler, self._session) if handler else super()._handler(request_type)

    def _has_first_result(self) -> bool:
        return self.comm is None or self._session.has("silhouettes")

    def _saved_state(self) -> Snapshot:
        return for_offline_page(super()._saved_state())

    def _release(self) -> None:
        del self._session
        self._trait_values["labels"] = None
