"""From what the user chose to one concrete preparation, method, count, tree and map."""

from dataclasses import dataclass, replace
from typing import Any

from clusterlab._analysis.choose import auto, sweep
from clusterlab._analysis.clusterers import CLUSTERERS, name_of
from clusterlab._analysis.clusterers.base import Clusterer, Hierarchical
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.clusterers.tree import TreeCut
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.edits import Edit, divide, join
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import identify, if_ready, quietly, stage
from clusterlab._analysis.core.tree import Tree
from clusterlab._analysis.maps import MAPS
from clusterlab._analysis.maps.base import DEFAULT_MAP
from clusterlab._analysis.maps.fitted import FittedMap
from clusterlab._analysis.state import State
from clusterlab._cached import cached
from clusterlab._findings import MISLEADING, Finding
from clusterlab._methods.inputs import check_choice, check_cluster_count, check_integer
from clusterlab._methods.sweep import SweepStage
from clusterlab._tables import wording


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
        return self.state.changed(self.state.keyed(settings)).traits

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
    def map(self) -> FittedMap:
        return self._fitted(self.state.map)

    @property
    def quick_map(self) -> FittedMap:
        """The map that is drawn at once: the chosen one, or the one that stands in for it."""
        return self._fitted(DEFAULT_MAP if MAPS[self.state.map].is_slow else self.state.map)

    def _fitted(self, name: str) -> FittedMap:
        if not self.state.build(MAPS[name]).suits(self.space):  # As when the longitude is left out.
            name = DEFAULT_MAP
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
    state.offered_maps[check_choice(state.map, "map", state.offered_maps)].check(plan.space)
    if count != "auto":
        check_cluster_count(count, plan.space.n_rows)
    return plan


def check_method(space: FittedSpace, clusterer: Clusterer) -> Clusterer:
    clusterer.check(space)
    if clusterer.count not in ("auto", None):
        limits.check_cluster_limit(check_cluster_count(clusterer.count, space.n_rows))
    return clusterer


@stage("Clustering")
def fit(space: FittedSpace, clusterer: Clusterer) -> Clustering:
    clustering = clusterer.fit(space)
    return clustering if clusterer.keeps_numbers else clustering.numbered_along(space)


def _with_settled_count(space: FittedSpace, clusterer: Clusterer) -> Clusterer:
    if clusterer.count != "auto":
        return clusterer
    return clusterer.with_count(min(max(2, sweep.suggested(space, clusterer)), space.n_rows))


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
