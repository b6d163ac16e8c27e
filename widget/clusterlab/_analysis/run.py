"""A checked state with what is on screen: the latest outcome, its names, and where the user is in it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import expect, key_of, not_ready, stage
from clusterlab._analysis.identity.grouping import Grouping, group_clusters
from clusterlab._analysis.identity.names import Name, Naming, place_names, rename
from clusterlab._analysis.identity.outcome import Coloring, Outcome
from clusterlab._analysis.plan import Plan, resolve
from clusterlab._analysis.state import State
from clusterlab._cached import cached
from clusterlab._methods.silhouette import SAMPLE_SIZE, Silhouettes, measure_silhouettes


@dataclass(frozen=True, eq=False)
class Playhead:
    outcome_key: object
    step: int
    origin: str | None = None
    """The browser view that moved it, and so need not follow."""


class Remark(str):
    """A sentence that holds only until the trait that it is ``about`` is assigned."""

    about: str

    def __new__(cls, text: str, about: str) -> Self:
        remark = super().__new__(cls, text)
        remark.about = about
        return remark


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

    @cached
    def plan(self) -> Plan:
        return Plan(self.state, self.space)

    def at(self, state: State) -> "Run":
        """The run of another state. Raises ValueError or TypeError if that cannot work."""
        run = replace(self, state=state, space=resolve(state).space)
        if state.space.data is not self.space.data:
            run = replace(run, first_coloring=None)
        if (state.edits or state.n_discarded) and run.plan.request_id != self.plan.request_id:
            # A step to another count and back must not end the word of how to get the edits again.
            is_same_search = run.space is self.space and state.method == self.state.method
            return run.having(edits=(), n_discarded=len(state.edits) or state.n_discarded * is_same_search)
        return run

    def changed(self, settings: Mapping[str, Any]) -> "Run":
        state = self.state.changed(settings)
        if state is self.state:
            return self
        if state.tool != self.state.tool:
            state = _without_overrides(state, keeping=settings)
        run = self.at(state)
        return with_given_names(run) if run.plan.request_id != self.plan.request_id else run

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

    @property
    def settled(self) -> Outcome | None:
        """The worker's latest outcome, unless that only stands in for the first."""
        return None if self.committed and self.committed.is_provisional else self.committed

    @property
    def shown(self) -> Outcome:
        """The outcome that the user sees, which may be that of earlier settings."""
        shown = self.committed
        return shown if shown and shown.space.data is self.space.data else not_ready()

    def showing(self, outcome_id: str) -> "Run":
        """This run, if what the user sees is still the outcome that a request names."""
        expect(self.shown.id == outcome_id)
        return self

    @property
    def outcome(self) -> Outcome:
        """The outcome of these very settings."""
        expect(self.shown.id == self.plan.id)
        return self.shown

    @property
    def clustering(self) -> Clustering:
        return self.outcome.clustering

    @property
    def silhouettes(self) -> Silhouettes:
        return measure(self.space, self.clustering)

    @property
    def naming(self) -> Naming:
        """The names of the clusters that the user sees."""
        return _place(self.shown.space, self.shown, self.state.names)

    @property
    def grouping(self) -> Grouping | None:
        """The groups of the clusters that the user sees, if there are any."""
        state, shown = self.state, self.shown
        if state.n_groups is None or not shown.clustering.count:
            return None
        return group_clusters(shown.space, shown, state.n_groups, state.groups, state.group_names)

    @property
    def colors(self) -> list[int]:
        """Those in which the clusters are drawn."""
        return self.grouping.colors if self.grouping else self.outcome.colors

    @property
    def playhead(self) -> Playhead | None:
        playhead = self.queries.get("_playhead")
        return playhead if playhead and playhead.outcome_key is self.shown.key else None


def first_run(state: State) -> Run:
    return with_given_names(Run(state, resolve(state).space))


def with_given_names(run: Run) -> Run:
    """Adopt the names that the method's clusters come with, where the user has given none."""
    method = run.plan.requested
    if not (texts := method.names(run.space)):
        return run
    labels = run.space.for_input_rows(method.fit(run.space).labels, np.int16(-1))
    taken = place_names(run.state.names, labels, len(texts)).names
    new = (
        Name(text, RowSet(labels == at), is_adopted=True)
        for at, text in enumerate(texts)
        if at not in taken and text != str(at)
    )
    return run.having(names=(*run.state.names, *new))


def _without_overrides(state: State, keeping: Mapping[str, Any]) -> State:
    """Each setting that the tool overrode goes back, unless the user has changed it or ruled that out."""
    for name, (before, override) in state.borrowed.items():
        if name not in keeping and not state.differences({name: override}):
            with suppress(ValueError):
                state = resolve(state.changed({name: before})).state
    return replace(state, borrowed={})


@stage("Measuring silhouettes")
def measure(space: FittedSpace, clustering: Clustering) -> Silhouettes:
    widths = max(1, space.pairwise.size / space.n_rows / limits.EXACT_SILHOUETTE_COLUMNS)
    most_rows = limits.EXACT_SILHOUETTE_ROWS / (widths if space.measured.given is None else 1) ** 0.5
    size = SAMPLE_SIZE if space.is_sampled_past(int(most_rows)) else None
    return measure_silhouettes(space.pairwise, clustering.labels, metric=space.distance, sample_size=size)


@stage(None)
def _place(space: FittedSpace, outcome: Outcome, names: tuple[Name, ...]) -> Naming:
    return place_names(names, outcome.labels, outcome.clustering.count)
