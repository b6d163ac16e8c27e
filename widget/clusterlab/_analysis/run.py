"""A checked state and the way to its results, each of which is computed when first read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clusterlab._analysis.choose import sweep
from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.clusterers.base import DEFAULT_METHOD, Clusterer
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.edits import Edit, divide, join
from clusterlab._analysis.core.neighbors import Frame
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import NotReady, identify, key_of, listening, stage
from clusterlab._analysis.core.tree import Tree, grow_tree
from clusterlab._analysis.identity.names import Name, Naming, place_names, rename
from clusterlab._analysis.identity.outcome import Coloring, Outcome
from clusterlab._analysis.maps import MAPS
from clusterlab._analysis.maps.base import Layout, Map
from clusterlab._analysis.maps.linear import read_axes
from clusterlab._analysis.maps.neighbors import lay_out_frame
from clusterlab._analysis.state import SETTINGS, State, settings_of
from clusterlab._methods.inputs import check_choice, check_cluster_count, check_integer
from clusterlab._methods.silhouette import SAMPLE_SIZE, Silhouettes, measure_silhouettes
from clusterlab._methods.sweep import SweepStage
from clusterlab._tables import wording
from clusterlab._tables.finding import MISLEADING, Finding


@dataclass(frozen=True, eq=False)
class Playhead:
    outcome_key: object
    step: int
    origin: str | None = None
    """The browser view that moved it, and so need not follow."""


@dataclass(frozen=True, eq=False)
class Run:
    state: State
    space: FittedSpace
    committed: Outcome | None = None
    """The worker's latest outcome, which lags behind the state while the worker computes."""
    queries: Mapping[str, Any] = field(default_factory=dict)
    """By view, where the user is in it: a page, a playhead, a hovered row. These are not undone."""
    remarks: tuple[str, ...] = ()
    """What could not be restored from a session file or from stored code."""
    first_coloring: Coloring | None = None
    """From a session file, for the first outcome to carry on from."""
    foreseen: tuple[Edit, ...] = ()
    """Restored edits that Python made, whose calls are due to come again as the notebook runs on."""

    def at(self, state: State) -> "Run":
        """The run of another state. Raises ValueError or TypeError if that cannot work."""
        run = replace(self, state=state, space=check(state))
        if state.space.data is not self.space.data:
            run = replace(run, first_coloring=None)
        if (state.edits or state.n_discarded) and run.id != self.id:
            return run.having(edits=(), n_discarded=len(state.edits))
        return run

    def changed(self, settings: Mapping[str, Any]) -> "Run":
        state = self.state.changed(settings)
        if state is self.state:
            return self
        if state.tool != self.state.tool:
            state = _without_loans(state, keeping=settings)
        if state.options["labels"] not in (None, self.state.options["labels"]):
            state = replace(state, names=tuple(name for name in state.names if not name.is_adopted))
        run = self.at(state)
        if "axes" in settings:  # Later they may lapse, as when their column is left out.
            read_axes(settings["axes"], run.space)
        return run.with_own_names() if state.clusterer.names(run.space) and run.id != self.id else run

    def selecting(self, rows: RowSet, origin: str | None = None) -> "Run":
        """``origin`` is the browser view that made the selection, and so need not follow."""
        selection = rows if rows.mask.any() else None
        if key_of(selection) == key_of(self.state.selection):
            return self.querying("_selection", origin)
        return self.having(selection=selection).querying("_selection", origin)

    def selecting_kept(self, mask: np.ndarray, origin: str | None = None) -> "Run":
        return self.selecting(RowSet(self.space.for_input_rows(mask, False)), origin)

    def renaming(self, texts: Mapping[int, str], renewed: int | None = None) -> "Run":
        """Name the clusters that the user sees."""
        if texts == self.naming.texts and texts and renewed not in texts:
            return self
        names = rename(self.state.names, texts, self.shown.labels, self.shown.clustering.count, renewed)
        return self if names == self.state.names else self.having(names=names)

    def recoloring(self, colors: list[int]) -> "Run":
        if colors == self.outcome.colors:
            return self
        return replace(self, committed=replace(self.outcome, colors=colors, cut_colors=None, key=object()))

    def having(self, **choices: Any) -> "Run":
        """With other names, another selection or the like, which need no check."""
        return replace(self, state=replace(self.state, **choices))

    def querying(self, view: str, query: Any) -> "Run":
        return replace(self, queries={**self.queries, view: query})

    def with_own_names(self) -> "Run":
        """Adopt the names that the method's clusters come with, where the user has given none."""
        if not (texts := self.state.clusterer.names(self.space)):
            return self
        labels = self.space.for_input_rows(fit(self.space, self.clusterer).labels, np.int16(-1))
        taken = place_names(self.state.names, labels, len(texts)).names
        new = (
            Name(text, RowSet(labels == at), is_adopted=True)
            for at, text in enumerate(texts)
            if at not in taken and text != str(at)
        )
        return self.having(names=(*self.state.names, *new))

    @property
    def id(self) -> str:
        """Equal for runs that are sure to have the same clusters."""
        return identify(self.space, self.state.clusterer, *self.state.edits)

    @property
    def method(self) -> Clusterer:
        """The method that does the work, which under ``"auto"`` is the first suggestion's."""
        return self.state.clusterer.stands_for(self.space)

    @property
    def clusterer(self) -> Clusterer:
        """The method, with an automatic count resolved."""
        clusterer: Any = self.method
        if clusterer.count != "auto":
            return clusterer
        return replace(clusterer, n_clusters=min(max(2, self.suggested_count), self.space.n_rows))

    @property
    def suggested_count(self) -> int:
        return sweep.suggested(self.space, self.method)

    @property
    def outcome_id(self) -> str:
        return identify(self.space, self.clusterer, *self.state.edits)

    @property
    def title(self) -> str:
        return self.clusterer.title + " with edits" * bool(self.state.edits)

    def find_clusters(self) -> Clustering:
        """The method's result, with the user's edits made to it."""
        clustering = fit(self.space, self.clusterer)
        for edit in self.state.edits:
            clustering = _edit(self.space, clustering, edit, _Splitter(self))
        return clustering

    @property
    def shown(self) -> Outcome:
        """The outcome that the user sees, which may be that of earlier settings."""
        if self.committed is None or self.committed.space.data is not self.space.data:
            raise NotReady
        return self.committed

    def showing(self, outcome_id: str) -> "Run":
        """This run, if what the user sees is still the outcome that a request names."""
        if self.shown.id != outcome_id:
            raise NotReady
        return self

    @property
    def outcome(self) -> Outcome:
        """The outcome of these very settings."""
        if self.shown.id != self.outcome_id:
            raise NotReady
        return self.shown

    @property
    def clustering(self) -> Clustering:
        return self.outcome.clustering

    @property
    def layout(self) -> Layout:
        chosen = self.state.chosen_map
        return (_settle if chosen.is_slow else _lay_out)(self.space, chosen)

    @property
    def plane_id(self) -> str:
        return identify(self.space, self.state.chosen_map)

    @property
    def quick_layout(self) -> Layout:
        return _lay_out(self.space, self.state.build(MAPS[self.state.quick_map]))

    @property
    def quick_plane_id(self) -> str:
        return identify(self.space, self.state.build(MAPS[self.state.quick_map]))

    def keep_frame(self, frame: Frame) -> tuple[str, Layout]:
        """Lay out a frame, under an id by which ``layout_named`` finds it, even after a Stop."""
        if frame.space_id != self.space.id or not self.state.chosen_map.is_slow:
            raise NotReady  # The map is being made for a method's sake.
        frame_id = identify(self.plane_id, frame.number)
        return frame_id, self.space.cache.fetch(
            Frame, (self.plane_id, frame_id), lambda: lay_out_frame(frame)
        )

    def layout_named(self, plane: str) -> Layout:
        """The picture that a gesture was made on. Raises ``NotReady`` if that is gone."""

        def gone() -> Layout:
            raise NotReady

        if plane == self.quick_plane_id:
            return self.quick_layout
        return (
            self.layout
            if plane == self.plane_id
            else self.space.cache.fetch(Frame, (self.plane_id, plane), gone)
        )

    @property
    def silhouettes(self) -> Silhouettes:
        return measure(self.space, self.clustering)

    @property
    def shown_silhouettes(self) -> Silhouettes:
        return measure(self.shown.space, self.shown.clustering)

    @property
    def tree(self) -> Tree:
        own_tree = type(self.state.clusterer).own_tree
        return own_tree(self.space) if own_tree else grow_tree(self.space, self.state.options["linkage"])

    @property
    def sweep(self) -> SweepStage:
        return sweep.measure(self.space, self.method)

    @property
    def naming(self) -> Naming:
        """The names of the clusters that the user sees."""
        return _place(self.shown.space, self.shown, self.state.names)

    @property
    def playhead(self) -> Playhead | None:
        playhead = self.queries.get("_playhead")
        return playhead if playhead and playhead.outcome_key is self.shown.key else None

    @property
    def step(self) -> int:
        return self.playhead.step if self.playhead else self.shown.n_steps - 1


def first_run(state: State) -> Run:
    run = Run(state, check(state))
    read_axes(state.options["axes"], run.space)
    return run.with_own_names()


def check(state: State) -> FittedSpace:
    """Raises ValueError or TypeError if the state cannot work on its data."""
    count = state.options["n_clusters"]
    if isinstance(count, str) and count != "auto":
        raise ValueError(f"n_clusters must be a whole number or 'auto', not {count!r}.")
    if not isinstance(count, str):
        limits.check_cluster_limit(check_integer(count, "n_clusters"))
    check_choice(state.method, "method", CLUSTERERS)
    for method in CLUSTERERS.values():
        state.build(method)  # Checks its options, so that none is found wanting only at a later switch.
    space = state.space.fit()
    state.clusterer.check(space)
    state.offered_maps[check_choice(state.map, "map", state.offered_maps)].check(space)
    for asked in {count, state.clusterer.count} - {"auto", None}:
        limits.check_cluster_limit(check_cluster_count(asked, space.n_rows))
    return space


def _without_loans(state: State, keeping: Mapping[str, Any]) -> State:
    """Each setting that the tool borrowed goes back, unless later choices have ruled that out."""
    for name, value in state.loans_to_return().items():
        try:
            if name not in keeping:
                check(state.changed({name: value}))
                state = state.changed({name: value})
        except ValueError:
            continue
    return replace(state, borrowed={})


@stage("Clustering")
def fit(space: FittedSpace, clusterer: Clusterer) -> Clustering:
    clustering = clusterer.fit(space)
    return clustering if clusterer.keeps_numbers else clustering.numbered_along(space)


class _Splitter:
    """Clusters some of a run's rows on their own: by its method if that takes a count, or else by k-means."""

    def __init__(self, run: Run) -> None:
        self.key, self._run = identify(run.space, run.state.clusterer), run

    def __call__(self, edit: Edit) -> tuple[FittedSpace, Clustering]:
        run, others = self._run, tuple(np.flatnonzero(~edit.rows.mask).tolist())
        method = settings_of(run.method) if run.method.count is not None else {"method": DEFAULT_METHOD}
        settings = method | {"n_clusters": edit.n_clusters, "init": SETTINGS["init"]}
        space = replace(run.state.space, data=run.space.data.with_own_cache(), set_aside=others)
        state = replace(run.state.changed(settings), space=space)
        with listening(lambda _: None):  # Its steps and its sweep are not the ones to show.
            within = Run(state, check(state))
            return within.space, fit(within.space, within.clusterer)


@stage("Editing the clusters")
def _edit(space: FittedSpace, before: Clustering, edit: Edit, splitter: _Splitter) -> Clustering:
    if edit.kind != "split":
        return join(space, before, edit)
    try:
        after = divide(space, before, space.among_kept(edit.rows), *splitter(edit))
        n_parts = after.count - before.count + 1
        if n_parts >= (2 if edit.n_clusters == "auto" else edit.n_clusters):
            return after
        text = f"Cluster {edit.clusters[0]} gave only {wording.count(n_parts, 'part')}."
    except ValueError as problem:
        after, text = before, f"Cluster {edit.clusters[0]} could not be split. {problem}"
    findings = [*after.findings, Finding(text, MISLEADING)]
    return replace(after, findings=findings, unedited=before.unedited or before)


@stage("Placing the points")
def _lay_out(space: FittedSpace, chosen: Map) -> Layout:
    return chosen.fit(space)


@stage("Making the map")
def _settle(space: FittedSpace, chosen: Map) -> Layout:
    """A stage of its own, so that the cache keeps both this layout and the one that stands in for it."""
    return chosen.fit(space)


@stage("Measuring silhouettes")
def measure(space: FittedSpace, clustering: Clustering) -> Silhouettes:
    widths = max(1, space.pairwise.size / space.n_rows / limits.EXACT_SILHOUETTE_COLUMNS)
    most_rows = limits.EXACT_SILHOUETTE_ROWS / (widths if space.measured.given is None else 1) ** 0.5
    size = SAMPLE_SIZE if space.is_sampled_past(int(most_rows)) else None
    return measure_silhouettes(space.pairwise, clustering.labels, metric=space.distance, sample_size=size)


@stage(None)
def _place(space: FittedSpace, outcome: Outcome, names: tuple[Name, ...]) -> Naming:
    return place_names(names, outcome.labels, outcome.clustering.count)
