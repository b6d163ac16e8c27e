"""The global optimum for one column, by Fisher's dynamic programme."""

from itertools import pairwise

import numpy as np

from clusterlab._kernels import fisher
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import check_memory
from clusterlab._methods.loss import SQUARED, Loss

_WORTH_SOLVING_AGAIN = 100
"""How many times shorter closing the gaps must make the line."""


def can_solve(loss: Loss) -> bool:
    return loss == SQUARED or loss.phi == "absolute"


def optimal_centers(
    column: np.ndarray, weights: np.ndarray | None, n_clusters: int, loss: Loss
) -> list[np.ndarray]:
    """The best 1, 2, ... ``n_clusters`` centres in rising order, as far as there are distinct values."""
    values, masses = _distinct(column, weights)
    count = min(n_clusters, len(values))
    check_memory(
        (4 * count + 100) * len(values), "The exact optimum", "Ask for fewer clusters, or round the values."
    )
    # Running sums lose the digits of tight groups that lie far apart. So gaps that no optimal cluster could
    # span are narrowed, which changes no optimum.
    gaps = np.diff(values) if loss.cap is None else np.minimum(np.diff(values), 2.5 * loss.cap)
    optima = _solve(values, masses, gaps, count, loss)
    while loss.cap is None and count > 1:
        best = optima[-1]
        nearest = np.repeat(
            best, np.diff([0, *np.searchsorted(values, (best[1:] + best[:-1]) / 2), len(values)])
        )
        bound = masses @ loss(abs(values - nearest)) / masses.min()
        narrowed = np.minimum(gaps, 2 * (np.sqrt(bound) if loss == SQUARED else bound))
        if not 0 < narrowed.sum() * _WORTH_SOLVING_AGAIN < gaps.sum():
            break
        gaps = narrowed
        optima[-1] = _solve(values, masses, gaps, count, loss)[-1]
    return [centers[:, None] for centers in optima]


def _distinct(column: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    if weights is None:
        values, counts = np.unique(column, return_counts=True)
        return values, counts.astype(np.float64)
    values, places = np.unique(column[weights > 0], return_inverse=True)
    return values, np.bincount(places, weights[weights > 0])


def _solve(
    values: np.ndarray, masses: np.ndarray, gaps: np.ndarray, count: int, loss: Loss
) -> list[np.ndarray]:
    if loss.cap is not None:
        # A weightless centre beyond the cap at each end lets the path begin and end like any other step.
        ends = [2.5 * loss.cap]
        stops = _paths(
            np.pad(masses, 1), np.concatenate([ends, gaps, ends]), count + 1, fisher.TRUNCATED, loss.cap
        )
        return [values[path[1:-1] - 1] for path in stops[1:]]
    stops = _paths(masses, gaps, count, fisher.SQUARED if loss == SQUARED else fisher.ABSOLUTE, 0.0)
    return [np.array([_middle(values[a:b], masses[a:b], loss) for a, b in pairwise(path)]) for path in stops]


def _middle(values: np.ndarray, masses: np.ndarray, loss: Loss) -> float:
    if loss == SQUARED:
        return values[0] + np.einsum("i,i", masses, values - values[0]) / masses.sum()
    running = masses.cumsum()
    return values[np.searchsorted(running, running[-1] / 2)]


def _paths(masses: np.ndarray, gaps: np.ndarray, most_steps: int, kind: int, cap: float) -> list[np.ndarray]:
    """The stops of the cheapest path from end to end, for each number of steps."""
    middle = len(gaps) // 2
    places = _sum_outward(gaps, middle)
    sums = np.array([_sum_outward(terms, middle) for terms in (masses, masses * places, masses * places**2)])
    end = len(gaps) if kind == fisher.TRUNCATED else len(masses)
    costs = np.append(0, np.full(end, np.inf))
    predecessors = np.zeros((most_steps + 1, end + 1), np.int32)
    for n_steps in range(1, most_steps + 1):
        checkpoint(n_steps / most_steps)
        earlier, costs = costs, np.full(end + 1, np.inf)
        layer = n_steps, kind, places, sums, cap, earlier, costs, predecessors[n_steps]
        fisher.extend_paths(0, 1, 0, *layer)
        reach = end - n_steps if n_steps < most_steps else 0  # The last layer needs only the last stop.
        for power in reversed(range(reach.bit_length())):
            n_stops = ((reach >> power) + 1) // 2
            map_spans(fisher.extend_paths, n_stops, 2**power, *layer, span=max(1, 2**16 >> power))

    paths = []
    for n_steps in range(1, most_steps + 1):
        stops = [end]
        for layer_predecessors in predecessors[n_steps:0:-1]:
            stops.append(layer_predecessors[stops[-1]])
        paths.append(np.array(stops[::-1]))
    return paths


def _sum_outward(terms: np.ndarray, middle: int) -> np.ndarray:
    """Running sums that are 0 at the middle, so that an outlier at one end blurs no other sum."""
    return np.concatenate([-terms[:middle][::-1].cumsum()[::-1], [0], terms[middle:].cumsum()])
