"""A cut of the dendrogram."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.clusterers.base import Count, Hierarchical, Series, ignores_distance
from clusterlab._analysis.core.clustering import Clustering, from_labels
from clusterlab._analysis.core.controls import Control, menu
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.tree import MicroClusters, Tree, grow_tree
from clusterlab._findings import WORTH_A_LOOK, Finding
from clusterlab._methods.distances import EUCLIDEAN
from clusterlab._methods.inputs import Matrix, check_choice
from clusterlab._methods.trees import LINKAGES, build_tree, cut_by_count, linkage_obstacle, splits_tie
from clusterlab._model.predictors import NearestCenter


@dataclass(frozen=True)
class TreeCut(Hierarchical):
    n_clusters: Count = "auto"
    linkage: str = "ward"

    label, has_keywords, cuts_tree = "Tree", True, True

    def __post_init__(self) -> None:
        check_choice(self.linkage, "linkage", LINKAGES)

    @property
    def title(self) -> str:
        return f"{self.linkage.capitalize()} tree"

    @property
    def shown_linkage(self) -> str:
        return self.linkage

    def tree(self, space: FittedSpace) -> Tree:
        return grow_tree(space, self.linkage)

    def fit(self, space: FittedSpace) -> Clustering:
        tree = self.tree(space)
        count = min(int(self.n_clusters), tree.n_leaves)
        tie = f"The cut splits a tie: another choice of {count} clusters has the same height."
        findings = [Finding("tied cut", tie, WORTH_A_LOOK)] if splits_tie(tree.merges, count) else []
        if tree.metric != space.distance:
            findings += ignores_distance(space, f"{self.linkage.capitalize()} linkage")
        labels, micro = tree.cut(count), tree.micro_clusters
        predictor = (
            NearestCenter(tree.leaf_labels(labels), micro.seeds) if isinstance(micro, MicroClusters) else None
        )
        return from_labels(space, labels, tree=tree, predictor=predictor, findings=findings)

    def series(self, space: FittedSpace) -> Series:
        follows_distance = linkage_obstacle(self.linkage, space.distance) is None
        metric = space.distance if follows_distance else EUCLIDEAN

        def cuts(rows: Matrix, counts: np.ndarray) -> Iterator[np.ndarray]:
            merges = build_tree(rows, self.linkage, metric=metric)
            return (cut_by_count(merges, count) for count in counts)

        return Series(cuts, takes_distances=follows_distance)

    def controls(self, space: FittedSpace) -> list[Control]:
        choices = {linkage: linkage.capitalize() for linkage in LINKAGES}
        return [menu("linkage", "Linkage", self.linkage, choices, place="steps")]
