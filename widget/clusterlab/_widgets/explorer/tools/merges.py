"""The tree, merge by merge."""

from typing import TypedDict

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.tree import Tree
from clusterlab._analysis.run import Run
from clusterlab._methods.trees import LINKAGES
from clusterlab._widgets.explorer.tools.base import Tool
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import Uint32, encode


class MergePairs(TypedDict):
    """For each merge of single or complete linkage, the two rows whose distance is its height."""

    tree: str
    pairs: Uint32


def merge_pairs(space: FittedSpace, tree: Tree) -> MergePairs | None:
    choose = {"single": np.argmin, "complete": np.argmax}.get(tree.linkage or "")
    if choose is None:
        return None
    between = space.measured.given
    if between is None:
        rows = tree.metric.prepare(space.matrix)
        between = tree.metric.between(rows, rows)
    members, pairs = [[row] for row in range(space.n_rows)], []
    for left, right in tree.merges[:, :2].astype(int):
        first, second = divmod(
            int(choose(between[np.ix_(members[left], members[right])])), len(members[right])
        )
        pairs.append((members[left][first], members[right][second]))
        members.append(members[left] + members[right])
    return MergePairs(tree=tree.id, pairs=encode(pairs, "uint32"))


def obstacle(run: Run) -> str | None:
    if run.plan.tree_method(run.plan.requested).shown_linkage not in (None, *LINKAGES):
        return "This method's tree merges communities, not rows. Choose the Tree method."
    return "One row has nothing to merge with." if run.space.n_rows < 2 else None


VIEW = View("_merge_pairs", lambda run: (run.space, run.plan.tree), merge_pairs, "merges tool")
TOOL = Tool("Merge by merge", obstacle, panels=["dendrogram", "merges tool"], views=[VIEW], most_rows=1_000)
