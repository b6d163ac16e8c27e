"""Seeding pick by pick, and what many restarts make of each power."""

import math
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

from clusterlab._analysis.clusterers.base import PLAIN_METHOD
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, prepare
from clusterlab._widgets.explorer.tools.base import Tool
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import Float32, Float64, encode

RESTARTS, MOST_CLUSTERS = 100, 50

Power: TypeAlias = float | Literal["inf"]


class Seeding(TypedDict):
    """``gaps`` is picks x rows: the distance to the nearest pick so far, as a share of the largest."""

    run: str
    gaps: Float32
    isTextbook: bool


class Restarts(TypedDict):
    """For each power, the final costs of many runs that seed with it and are not refined."""

    space: str
    rows: list[tuple[Power, Float64]]


def seeding(outcome: Outcome, kmeans: Any) -> Seeding:
    rows, steps = prepare(outcome.space.matrix), outcome.clustering.trace or ()
    gaps = np.sqrt([rows.gaps(step.centers) for step in steps if step.kind == "seed"])
    widest = gaps.max(axis=1, keepdims=True)
    shares = encode(gaps / np.where(widest > 0, widest, 1), "float32")
    return Seeding(run=outcome.id, gaps=shares, isTextbook=kmeans.init_trials == 1)


def restarts(space: FittedSpace, kmeans: Any) -> Restarts:
    shared = {"init_trials": kmeans.init_trials, "n_init": RESTARTS, "refine": False, "loss": kmeans.loss}
    rows = [
        (
            _written(power),
            encode(_costs(space, kmeans.count, KMeansSettings(init_power=power, **shared)), "float64"),
        )
        for power in sorted({0.0, 2.0, math.inf, kmeans.power})
    ]
    return Restarts(space=space.id, rows=rows)


@stage("Restarting")
def _costs(space: FittedSpace, n_clusters: int, settings: KMeansSettings) -> np.ndarray:
    return fit_kmeans(space.matrix, n_clusters, settings).restart_costs


def _written(power: float) -> Power:
    return "inf" if math.isinf(power) else power


def obstacle(run: Run) -> str | None:
    method = run.plan.requested
    if (
        not isinstance(method, KMeansSettings)
        or not isinstance(method.init, str)
        or method.algorithm == "exact"
    ):
        return "Nothing is seeded in this run. Choose k-means and one of its starts."
    if run.state.edits:
        return "Edited clusters have no seeding to show. Undo the edits, or start again from another seed."
    is_too_many = isinstance(method.count, int) and method.count > MOST_CLUSTERS
    return f"This tool takes at most {MOST_CLUSTERS} clusters." if is_too_many else None


def needs(run: Run) -> dict[str, Any]:
    start = {"init": "k-means++"} if run.state.build(KMeans).has_centers else {}
    return {"method": PLAIN_METHOD, "init_trials": 1, "refine": False} | start


VIEWS = [
    View("_seeding", lambda run: (run.outcome, run.plan.clusterer), seeding, "seeding tool"),
    View("_restarts", lambda run: (run.space, run.plan.clusterer), restarts, "seeding tool"),
]
TOOL = Tool("Seeding", obstacle, needs, ["seeding tool"], VIEWS)
