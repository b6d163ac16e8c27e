"""The hands-on tools, by the name that ``tool`` takes."""

from typing import TypedDict

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.run import Run
from clusterlab._tables.prepare.transforms import SCALINGS
from clusterlab._widgets.explorer.tools import centers, graph, merges, paint, pca, seeding, silhouette
from clusterlab._widgets.explorer.view import View

TOOLS = {
    "centers": centers.TOOL,
    "paint": paint.TOOL,
    "seeding": seeding.TOOL,
    "silhouette": silhouette.TOOL,
    "merges": merges.TOOL,
    "pca": pca.TOOL,
    "graph": graph.TOOL,
}


class ToolInUse(TypedDict):
    """``units`` are those of the clustered space, if they are not the table's own."""

    name: str
    space: str
    units: str | None
    obstacle: str | None


def tool_in_use(name: str | None, space: FittedSpace | None, obstacle: str | None) -> ToolInUse | None:
    if name is None or space is None:
        return None
    return ToolInUse(name=name, space=space.id, units=_units(space), obstacle=obstacle)


def _units(space: FittedSpace) -> str | None:
    prepared = space.prepared
    changes = ["transformed"] if any(feature.transform for feature in prepared.features) else []
    if prepared.scale != "none":
        changes.append(SCALINGS[prepared.scale].phrase)
    if not prepared.is_reversible:
        return "rows of unit length"
    return f"{', '.join(changes)} columns" if changes else None


def _inputs(run: Run) -> tuple[str | None, FittedSpace | None, str | None]:
    name = run.state.tool
    return name, run.outcome.space if name else None, TOOLS[name].find_obstacle(run) if name else None


VIEWS = [View("_tool", _inputs, tool_in_use), *(view for tool in TOOLS.values() for view in tool.views)]
