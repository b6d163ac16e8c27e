"""Turn a line through the cloud. The browser does all of it."""

from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.tools.base import Tool


def obstacle(run: Run) -> str | None:
    return "Turning a line needs two columns." if run.space.width < 2 else None


TOOL = Tool("PCA by hand", obstacle, needs_linear_map=True)
