"""The measures by k."""

from typing import TypedDict

from clusterlab._analysis.space import FittedSpace
from clusterlab._analysis.sweep import sample_size
from clusterlab._methods.sweep import SweepResult, candidates, describe_sweep
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import number


class Sweep(TypedDict):
    space: str
    counts: list[int]
    inertia: list[float | None]
    silhouette: list[float | None]
    gap: list[float | None]
    stability: list[float | None]
    suggested: int | None
    candidates: list[int]
    verdict: str
    sampleSize: int | None
    complete: bool


def sweep(space: FittedSpace, result: SweepResult, is_complete: bool) -> Sweep:
    return Sweep(
        space=space.id,
        counts=result.n_clusters.tolist(),
        inertia=list(map(number, result.inertia)),
        silhouette=list(map(number, result.silhouette)),
        gap=list(map(number, result.gap)),
        stability=list(map(number, result.stability)),
        suggested=result.suggested,
        candidates=candidates(result),
        verdict=describe_sweep(result),
        sampleSize=sample_size(space),
        complete=is_complete,
    )


VIEWS = [
    View(
        "_sweep",
        lambda run: (run.space, run.sweep, True),
        sweep,
        "sweep",
        growing=(SweepResult, lambda run, partial: sweep(run.space, partial, False)),
    )
]
