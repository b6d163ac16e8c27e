"""What one row's silhouette is made of."""

from typing import TypedDict

from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._methods.silhouette import Silhouettes
from clusterlab._widgets.explorer.tools.base import Tool
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import Float64, Uint8, encode


class SilhouetteParts(TypedDict):
    run: str
    within: Float64
    nearest: Float64
    runnerUp: Uint8


def parts(outcome: Outcome, measured: Silhouettes) -> SilhouetteParts:
    within, nearest = encode(measured.within, "float64"), encode(measured.nearest, "float64")
    return SilhouetteParts(
        run=outcome.id, within=within, nearest=nearest, runnerUp=encode(measured.runner_up, "uint8")
    )


def obstacle(run: Run) -> str | None:
    is_undefined = run.plan.requested.count == 1 or (run.committed and run.committed.clustering.count < 2)
    return "The silhouette is undefined for fewer than two clusters." if is_undefined else None


VIEW = View("_silhouette_parts", lambda run: (run.outcome, run.silhouettes), parts, "silhouette tool")
TOOL = Tool("Build a silhouette", obstacle, panels=["silhouette", "silhouette tool"], views=[VIEW])
