"""A cut of the dendrogram."""

from dataclasses import dataclass

from clusterlab._analysis.clusterers.base import Clusterer, Count, ignores_distance
from clusterlab._analysis.clustering import Clustering, from_labels
from clusterlab._analysis.controls import Control, menu
from clusterlab._analysis.space import FittedSpace
from clusterlab._analysis.tree import MicroClusters, grow_tree
from clusterlab._methods.inputs import check_choice
from clusterlab._methods.trees import LINKAGES, splits_tie
from clusterlab._model.predictors import NearestCenter
from clusterlab._tables.finding import WORTH_A_LOOK, Finding


@dataclass(frozen=True)
class TreeCut(Clusterer):
    n_clusters: Count = "auto"
    linkage: str = "ward"

    label, has_keywords, cuts_tree = "Tree", True, True

    def __post_init__(self) -> None:
        check_choice(self.linkage, "linkage", LINKAGES)

    @property
    def title(self) -> str:
        return f"{self.linkage.capitalize()} tree"

    def fit(self, space: FittedSpace) -> Clustering:
        tree = grow_tree(space, self.linkage)
        count = min(int(self.n_clusters), tree.n_leaves)
        tie = f"The cut splits a tie: another choice of {count} clusters has the same height."
        findings = [Finding(tie, WORTH_A_LOOK)] * splits_tie(tree.merges, count)
        if tree.metric != space.distance.metric:
            findings += ignores_distance(space, f"{self.linkage.capitalize()} linkage")
        labels, micro = tree.cut(count), tree.micro_clusters
        predictor = (
            NearestCenter(tree.leaf_labels(labels), micro.seeds) if isinstance(micro, MicroClusters) else None
        )
        return from_labels(space, labels, tree=tree, predictor=predictor, findings=findings)

    def controls(self, space: FittedSpace) -> list[Control]:
        choices = {linkage: linkage.capitalize() for linkage in LINKAGES}
        return [menu("linkage", "Linkage", self.linkage, choices, place="steps")]
