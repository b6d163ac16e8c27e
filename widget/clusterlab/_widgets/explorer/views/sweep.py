"""The measures by k."""

from typing import TypedDict

from clusterlab._analysis.choose.sweep import sample_size
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._methods.sweep import SweepStage
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import number


class Sweep(TypedDict):
    """A method with a ``criterion`` of its own, a name and values, shows that in place of the cost."""

    space: str
    method: str
    criterion: tuple[str, list[float | None]] | None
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


def sweep(space: FittedSpace, result: SweepStage, is_complete: bool, guess: object = None) -> Sweep:
    name, values = result.first_measure
    is_overruled = result.criterion_name and guess not in (None, result.suggested)
    overruled = f" The best guess, {guess}, also weighs other methods." if is_overruled else ""
    return Sweep(
        space=space.id,
        method=result.method,
        criterion=(name, list(map(number, values))) if result.criterion_name else None,
        counts=result.n_clusters.tolist(),
        inertia=list(map(number, result.inertia)),
        silhouette=list(map(number, result.silhouette)),
        gap=list(map(number, result.gap)),
        stability=list(map(number, result.stability)),
        suggested=result.suggested,
        candidates=result.candidates,
        verdict=result.advice + overruled,
        sampleSize=sample_size(space),
        complete=is_complete,
    )


VIEWS = [
    View(
        "_sweep",
        lambda run: (
            run.space,
            run.plan.sweep,
            True,
            run.plan.clusterer.count if run.plan.searches else None,
        ),
        sweep,
        "sweep",
        growing=(SweepStage, lambda run, partial: sweep(run.space, partial, False)),
    )
]
