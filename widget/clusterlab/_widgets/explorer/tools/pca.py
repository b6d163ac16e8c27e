"""Turn a line through the cloud. The browser does all of it."""

from typing import TypedDict

from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.maps.linear import LinearMap
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.tools.base import Tool
from clusterlab._widgets.explorer.view import View


class PcaPlane(TypedDict):
    """``share`` of all the variance lies in the plane that is drawn, and ``best`` names its best line."""

    plane: str
    share: float
    best: str


def pca_plane(space: FittedSpace, chosen: LinearMap, plane: str) -> PcaPlane:
    choices, pca = chosen.choices(space), space.pca
    indices = [choice.index for choice in choices]
    if choices[0].kind == "component":
        share = pca.explained_variance_ratio[indices].sum()
        return PcaPlane(plane=plane, share=float(share), best=f"PC{min(indices) + 1}")
    if space.width == 2:
        return PcaPlane(plane=plane, share=1.0, best="PC1")
    columns = space.matrix[:, indices]
    variance = (columns.toarray() if sparse.issparse(columns) else columns).var(axis=0, ddof=1).sum()
    share = variance * pca.explained_variance_ratio[0] / (pca.explained_variance[0] or 1)
    return PcaPlane(plane=plane, share=float(share), best="the best line")


def obstacle(run: Run) -> str | None:
    if run.space.width < 2:
        return "Turning a line needs two columns."
    if len({choice.kind for choice in run.state.build(LinearMap).choices(run.space)}) > 1:
        return "Turning a line needs axes at right angles: two components, or two columns."
    return None


VIEW = View(
    "_pca_plane", lambda run: (run.space, run.state.build(LinearMap), run.plan.map.id), pca_plane, "pca tool"
)
TOOL = Tool("PCA by hand", obstacle, panels=["pca tool"], views=[VIEW], needs_linear_map=True)
