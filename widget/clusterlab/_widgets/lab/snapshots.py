"""An experiment as the browser reads it."""

from typing import Literal, TypeAlias, TypedDict

import numpy as np
import scipy

from clusterlab._analysis.maps.base import Axis, LayoutKind
from clusterlab._methods.consistency import ConsistencyResult, Experiment, describe_result
from clusterlab._methods.consistency.distance import set_distance
from clusterlab._methods.consistency.experiment import CANDIDATES
from clusterlab._widgets.lab.data import LabData
from clusterlab._widgets.runtime.wire import Float32, encode, number

DRAWN_ROWS = 20_000

Measure: TypeAlias = Literal["optimum", "middle", "paths"]
Series: TypeAlias = list[list[float | None]]


class Sample(TypedDict):
    """The first path: its draws in order, and its best centres at each size."""

    kind: LayoutKind
    axes: tuple[Axis, Axis]
    x: Float32
    y: Float32
    sizes: list[int]
    centers: list[list[tuple[float, float]]]
    optimum: list[tuple[float, float]] | None


class Paths(TypedDict):
    """Each series has a list for each path so far. ``measure`` is what ``distance`` is measured to."""

    sizes: list[int]
    nPaths: int
    measure: Measure
    distance: Series
    cost: Series
    gap: Series
    nCandidates: int
    populationCost: float | None
    verdict: str
    method: str


def sample(data: LabData, experiment: Experiment, result: ConsistencyResult) -> Sample:
    plane, optimum = data.plane, result.population_centers
    x, y = plane.project(experiment.sample(0)[:DRAWN_ROWS]).T
    return {
        "kind": plane.kind,
        "axes": plane.axes,
        "x": encode(x, "float32"),
        "y": encode(y, "float32"),
        "sizes": result.sizes.tolist(),
        "centers": _matched(plane.project(result.centers[0])).tolist(),
        "optimum": None if optimum is None else plane.project(optimum).tolist(),
    }


def _matched(centers: np.ndarray) -> np.ndarray:
    """Centres by size, numbered so that each glides to its nearest successor."""
    matched = [centers[-1][centers[-1][:, 0].argsort()]]
    for earlier in centers[-2::-1]:
        matched.append(
            earlier[
                scipy.optimize.linear_sum_assignment(np.square(matched[-1][:, None] - earlier).sum(axis=2))[1]
            ]
        )
    return np.array(matched[::-1])


def paths(data: LabData, experiment: Experiment, result: ConsistencyResult) -> Paths:
    measure, distances = _distances(data, result)
    table = data.table
    return {
        "sizes": result.sizes.tolist(),
        "nPaths": experiment.n_paths,
        "measure": measure,
        "distance": _lists(distances),
        "cost": _lists(result.cost),
        "gap": _lists(result.uniform_gap),
        "nCandidates": CANDIDATES,
        "populationCost": number(result.population_cost),
        "verdict": describe_result(result, table.n_rows if table else None),
        "method": result.method,
    }


def _distances(data: LabData, result: ConsistencyResult) -> tuple[Measure, np.ndarray]:
    """With no optimum to measure from, a distance that shows what went wrong."""
    centers = result.centers
    if result.population_centers is not None:
        return "optimum", result.hausdorff
    if not np.isfinite(result.population_cost):
        return "middle", np.linalg.norm(centers - data.population.middle, axis=3).max(axis=2)
    pairs = zip(centers, np.roll(centers, 1, axis=0), strict=True)
    return "paths", np.array([list(map(set_distance, one, other)) for one, other in pairs])


def _lists(values: np.ndarray) -> Series:
    return [list(map(number, path)) for path in values]
