"""Populations that are a set of weighted rows, or that a large set of rows stands in for."""

from collections.abc import Callable

import numpy as np

from clusterlab._kernels.progress import portion
from clusterlab._methods.consistency.optimise import is_exact
from clusterlab._methods.consistency.population import Optimum, Population
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, prepare
from clusterlab._methods.loss import Loss

POPULATION_RUNS = 8

_TAIL_ROWS = 1000
_HEAVIEST_TAIL = 1.15
"""A mean exists when the tail's index exceeds 1. This leaves room for the estimate's error."""


class Cloud(Population):
    """Each draw is one of the rows."""

    _tie = 1e-9

    def __init__(self, matrix: Matrix, weights: np.ndarray | None = None) -> None:
        self._rows = prepare(matrix, weights)
        self._shares = None if weights is None else weights / weights.sum()
        shares = self._rows.weigh(np.ones(matrix.shape[0]))
        self.middle = np.asarray(matrix.T @ (shares / shares.sum()))
        self.spread = float(np.sqrt(np.average(self._rows.gaps(self.middle[None]), weights=shares)))

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return rng.choice(self._rows.shape[0], count, p=self._shares)

    def rows(self, draws: np.ndarray) -> Matrix:
        return self._rows.matrix[draws]

    def cost_function(self, loss: Loss) -> Callable[[np.ndarray], float]:
        return lambda centers: float(
            np.average(loss(np.sqrt(self._rows.gaps(centers))), weights=self._shares)
        )

    def describe_optimum(self, loss: Loss) -> str:
        return "exact" if is_exact(len(self.middle), loss) else f"the best of {POPULATION_RUNS} runs"

    def optimum(self, n_clusters: int, loss: Loss) -> Optimum:
        runs = [KMeansSettings(loss=loss, tol=1e-7, random_state=seed) for seed in range(POPULATION_RUNS)]
        if is_exact(len(self.middle), loss):
            runs = [KMeansSettings(algorithm="exact", loss=loss)]
        rivals = []
        for turn, settings in enumerate(runs):
            with portion(turn / len(runs), (turn + 1) / len(runs)):
                count = min(n_clusters, self._rows.shape[0])
                rivals.append(fit_kmeans(self._rows, count, settings, refine_sample=5000).centers)
        rivals += [2 * self.middle - rival for rival in rivals]  # Symmetry is the usual cause of a tie.
        return self._best_of(rivals, list(map(self.cost_function(loss), rivals)), self._tie)


class Approximated(Cloud):
    """A distribution in several dimensions. Draws are fresh, and a fixed set of points stands for P."""

    def __init__(
        self, points: np.ndarray, sample: Callable[[np.random.Generator, int], np.ndarray], *, error: float
    ) -> None:
        super().__init__(points)
        self._sample, self._tie = sample, error
        self.middle = np.median(points, axis=0)
        self.spread = float(np.sqrt(np.median(self._rows.gaps(self.middle[None]))))

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return np.asarray(self._sample(rng, count), np.float64).reshape(count, -1)

    def rows(self, draws: np.ndarray) -> Matrix:
        return draws

    def describe_optimum(self, loss: Loss) -> str:
        return f"{super().describe_optimum(loss)} on {self._rows.shape[0]:,} points that stand for it"

    def optimum(self, n_clusters: int, loss: Loss) -> Optimum:
        # Any set of points has a finite cost, so Hill's estimate of the tail must speak for P.
        tail = np.sort(loss(np.sqrt(self._rows.gaps(self.middle[None]))))[-_TAIL_ROWS:]
        if tail[0] > 0 and _HEAVIEST_TAIL * np.log(tail / tail[0]).mean() > 1:
            return Optimum(np.inf, None)
        return super().optimum(n_clusters, loss)
