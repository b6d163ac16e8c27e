"""The hands-on tools, by the name that ``tool`` takes."""

from typing import TypedDict

from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.tools import centers, merges, paint, pca, seeding, silhouette
from clusterlab._widgets.explorer.view import View

TOOLS = {
    "centers": centers.TOOL,
    "paint": paint.TOOL,
    "seeding": seeding.TOOL,
    "silhouette": silhouette.TOOL,
    "merges": merges.TOOL,
    "pca": pca.TOOL,
}


class ToolInUse(TypedDict):
    name: str
    space: str
    obstacle: str | None


def tool_in_use(name: str | None, space: str, obstacle: str | None) -> ToolInUse | None:
    return ToolInUse(name=name, space=space, obstacle=obstacle) if name else None


def _inputs(run: Run) -> tuple[str | None, str, str | None]:
    name = run.state.tool
    return name, run.outcome.space.id if name else "", TOOLS[name].find_obstacle(run) if name else None


VIEWS = [View("_tool", _inputs, tool_in_use), *(view for tool in TOOLS.values() for view in tool.views)]
