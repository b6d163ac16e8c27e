"""The names under the dendrogram, while a column colours the rows. Otherwise the rows' own names serve."""

from typing import Any, TypedDict

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.describe.leaf_names import leaf_names
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.disclosure import Disclosure
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.explorer.views.scatter import HOVER_ROWS


class LeafNames(TypedDict):
    space: str
    names: list[str]


def name_leaves(space: FittedSpace, color_by: Any) -> LeafNames | None:
    if color_by is None or space.n_rows > HOVER_ROWS:
        return None
    return LeafNames(space=space.id, names=leaf_names(space, color_by))


def _held(run: Run, _: LeafNames) -> Disclosure:
    return Disclosure(values=[run.space.source.column(run.state.color_by).label], row_names=True)


VIEWS = [
    View("_leaf_names", lambda run: (run.space, run.state.color_by), name_leaves, "dendrogram", holds=_held)
]
