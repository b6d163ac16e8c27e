"""The tree, and the colours that its cuts get."""

from typing import TypedDict

from clusterlab._analysis.core import tree as trees
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import Float64, Indices, Uint32, encode


class Tree(TypedDict):
    """``children`` is merges x 2, numbered as in SciPy.

    There is no ``leafOfRow`` when each drawn row is the leaf of the same number, and there are no
    ``leafSizes`` unless the leaves are groups of rows. A tree with no ``linkage`` cannot be cut.
    """

    space: str
    tree: str
    linkage: str | None
    title: str
    heightLabel: str
    metric: str | None
    children: Uint32
    heights: Float64
    leafOfRow: Indices | None
    leafSizes: Uint32 | None


def dendrogram(space: FittedSpace, tree: trees.Tree) -> Tree:
    micro, drawn = tree.micro_clusters, space.drawn
    of_sample = None if isinstance(drawn, slice) else encode(drawn, "uint32")
    return Tree(
        space=space.id,
        tree=tree.id,
        linkage=tree.linkage,
        title=tree.title,
        heightLabel=tree.height_label,
        metric=None if space.distance.is_euclidean else tree.metric.label,
        children=encode(tree.merges[:, :2], "uint32"),
        heights=encode(tree.merges[:, 2], "float64"),
        leafOfRow=encode(micro.labels[drawn], "uint16") if micro else of_sample,
        leafSizes=encode(micro.sizes, "uint32") if micro else None,
    )


def cut_colors(outcome: Outcome, tree: trees.Tree) -> list[int]:
    return outcome.colors_of_paths(tree) if tree.linkage else []


VIEWS = [
    View("_tree", lambda run: (run.space, run.plan.tree), dendrogram, "dendrogram"),
    View("_cut_colors", lambda run: (run.outcome, run.plan.tree), cut_colors, "dendrogram"),
]
