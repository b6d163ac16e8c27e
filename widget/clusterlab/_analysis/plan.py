"""From what the user chose to one concrete preparation, method, count, tree and map."""

from dataclasses import dataclass, replace
from typing import Any

from clusterlab._analysis.choose import auto, sweep
from clusterlab._analysis.choose.counts import settle_count
from clusterlab._analysis.clusterers import CLUSTERERS, name_of
from clusterlab._analysis.clusterers.base import PLAIN_METHOD, Clusterer, Hierarchical, fit
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.clusterers.tree import TreeCut
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.edits import Edit, divide, join
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import identify, if_ready, quietly, stage
from clusterlab._analysis.core.tree import Tree
from clusterlab._analysis.maps import MAPS
from clusterlab._analysis.maps import auto as auto_map
from clusterlab._analysis.maps.base import LINEAR_MAP
from clusterlab._analysis.maps.fitted import FittedMap
from clusterlab._analysis.state import State
from clusterlab._cached import cached
from clusterlab._findings import MISLEADING, Finding
from clusterlab._methods.inputs import check_choice, check_cluster_count, check_integer
from clusterlab._methods.sweep import SweepStage
from clusterlab._tables import wording

_PROVISIONAL_COUNT = 3  # Enough to show how k-means works, and quick at any size.


@dataclass(frozen=True, eq=False)
class Plan:
    """What a state comes to once each "auto" is settled. Views, code and files read this, not the state.

    Each part is settled when it is first read, so that the scatter need not wait for the choice of method.
    """

    state: State
    space: FittedSpace

    @cached
    def requested(self) -> Clusterer:
        """The method that the settings name, which is known at once. Under ``"auto"`` it is k-means."""
        return self.state.build(KMeans if self.state.method == auto.NAME else CLUSTERERS[self.state.method])

    @cached
    def searches(self) -> bool:
        """Whether a search of all methods overrules ``requested``."""
        return self.state.method == auto.NAME and not auto.implies_kmeans(self.requested, self.state.tool)

    @property
    def provisional(self) -> "Plan | None":
        """What is shown while the search goes on, unless there is work that belongs to its result."""
        if (
            not self.searches
            or self.state.edits
            or self.state.names
            or self.space.n_rows <= _PROVISIONAL_COUNT
        ):
            return None
        return Plan(
            self.state.changed({"method": PLAIN_METHOD, "n_clusters": _PROVISIONAL_COUNT}), self.space
        )

    @property
    def chosen(self) -> Clusterer:
        """The method in use, whose count may still be ``"auto"``."""
        return auto.best_guess(self.space, self.state.build(KMeans)) if self.searches else self.requested

    @property
    def chosen_so_far(self) -> Clusterer:
        """The method whose controls are shown. It never waits."""
        return if_ready(lambda: self.chosen) or self.requested

    @property
    def clusterer(self) -> Clusterer:
        """The method in use, ready to fit."""
        return _with_settled_count(self.space, self.chosen)

    @property
    def method(self) -> str:
        return name_of(self.chosen)

    @property
    def title(self) -> str:
        return f"{self.clusterer.title} with edits" if self.state.edits else self.clusterer.title

    @property
    def settings(self) -> dict[str, Any]:
        """The traits that give these very clusters with no search."""
        clusterer = self.clusterer
        settings = self.state.changes_for(clusterer) | (
            {"n_clusters": clusterer.count} if clusterer.count else {}
        )
        return self.state.changed(self.state.keyed(settings | {"map": self.map.name})).traits

    @property
    def request_id(self) -> str:
        """Equal for plans that are sure to give the same clusters. Unlike ``id``, it is known at once."""
        return identify(self.space, self.requested, self.searches, *self.state.edits)

    @property
    def id(self) -> str:
        return identify(self.space, self.clusterer, *self.state.edits)

    def find_clusters(self) -> Clustering:
        """The method's result, with the user's edits made to it."""
        clustering, method = fit(self.space, self.clusterer), self.chosen
        splitter = self.state.build(KMeans) if method.count is None else method
        for edit in self.state.edits:
            clustering = _edit(self.space, clustering, edit, splitter.with_count(edit.n_clusters))
        return clustering

    @property
    def sweep(self) -> SweepStage:
        return sweep.measure(self.space, self.chosen)

    @property
    def tree(self) -> Tree:
        return self.tree_method(self.chosen).tree(self.space)

    def tree_method(self, method: Clusterer) -> Hierarchical:
        """Whose tree the dendrogram shows beside this method's clusters."""
        return method if isinstance(method, Hierarchical) else self.state.build(TreeCut)

    @property
    def chooses_map(self) -> bool:
        """Whether the clusters decide the map. In two columns PCA hides nothing."""
        is_open = self.state.map == auto_map.NAME and self.space.width > 2
        return is_open and not self._needs_linear_map and not self._is_of_places

    @property
    def _needs_linear_map(self) -> bool:
        return self.state.tool is not None or self.state.options["axes"] is not None

    @property
    def _is_of_places(self) -> bool:
        prepared = self.space.prepared
        return bool(prepared.places) and len(prepared.columns) == 2

    @property
    def map(self) -> FittedMap:
        if not self.chooses_map:
            return self.quick_map if self.state.map == auto_map.NAME else self._fitted(self.state.map)
        return self._fitted(auto_map.choose_map(self.space, fit(self.space, self.clusterer)))

    @property
    def map_so_far(self) -> FittedMap:
        """It never waits."""
        return if_ready(lambda: self.map) or self.quick_map

    @property
    def quick_map(self) -> FittedMap:
        """The map that is drawn at once: the chosen one, or the one that stands in for it."""
        name = self.state.map
        if name == auto_map.NAME:
            name = "places" if self._is_of_places and not self._needs_linear_map else LINEAR_MAP
        return self._fitted(LINEAR_MAP if MAPS[name].is_slow else name)

    def _fitted(self, name: str) -> FittedMap:
        if not self.state.build(MAPS[name]).suits(self.space):  # As when the longitude is left out.
            name = LINEAR_MAP
        return FittedMap(self.space, name, self.state.build(MAPS[name]))


def resolve(state: State) -> Plan:
    """Raises ValueError or TypeError if the state cannot work on its data."""
    count = state.build(KMeans).n_clusters
    if isinstance(count, str) and count != "auto":
        raise ValueError(f"n_clusters must be a whole number or 'auto', not {count!r}.")
    if not isinstance(count, str):
        limits.check_cluster_limit(check_integer(count, "n_clusters"))
    check_choice(state.method, "method", [*CLUSTERERS, auto.NAME])
    for kind in CLUSTERERS.values():
        state.build(kind)  # Checks its options, so that none is found wanting only at a later switch.
    plan = Plan(state, state.space.fit())
    check_method(plan.space, plan.requested)
    if check_choice(state.map, "map", [*state.offered_maps, auto_map.NAME]) != auto_map.NAME:
        state.offered_maps[state.map].check(plan.space)
    if count != "auto":
        check_cluster_count(count, plan.space.n_rows)
    return plan


def check_method(space: FittedSpace, clusterer: Clusterer) -> Clusterer:
    clusterer.check(space)
    if clusterer.count not in ("auto", None):
        limits.check_cluster_limit(check_cluster_count(clusterer.count, space.n_rows))
    return clusterer


def _with_settled_count(space: FittedSpace, clusterer: Clusterer) -> Clusterer:
    if clusterer.count != "auto":
        return clusterer
    return clusterer.with_count(settle_count(space, clusterer))


@stage("Editing the clusters")
def _edit(space: FittedSpace, before: Clustering, edit: Edit, splitter: Clusterer) -> Clustering:
    if edit.kind != "split":
        return join(space, before, edit)
    try:
        after = divide(space, before, space.among_kept(edit.rows), *_cluster_alone(space, edit, splitter))
        n_parts = after.count - before.count + 1
        if n_parts >= (2 if edit.n_clusters == "auto" else edit.n_clusters):
            return after
        text = f"Cluster {edit.clusters[0]} gave only {wording.count(n_parts, 'part')}."
    except ValueError as problem:
        after, text = before, f"Cluster {edit.clusters[0]} could not be split. {problem}"
    findings = [*after.findings, Finding("failed split", text, MISLEADING)]
    return replace(after, findings=findings, unedited=before.unedited or before)


def _cluster_alone(space: FittedSpace, edit: Edit, method: Clusterer) -> tuple[FittedSpace, Clustering]:
    """The edit's rows, prepared afresh without the others, and their clusters."""
    others = tuple((~edit.rows.mask).nonzero()[0].tolist())
    within = replace(space.settled, data=space.data.with_own_cache(), set_aside=others).fit()
    with quietly():
        return within, fit(within, _with_settled_count(within, check_method(within, method)))
