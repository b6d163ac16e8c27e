"""Populations that are a set of weighted rows, or that a large set of rows stands in for."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from clusterlab._kernels.progress import portion
from clusterlab._methods.consistency.optimise import is_exact
from clusterlab._methods.consistency.population import Optimum, Population
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, prepare
from clusterlab._methods.loss import Loss

POPULATION_RUNS = 8

_COARSE_ROWS, _COARSE_RUNS, _POLISHED = 2**11, 48, 8
"""A search runs on the first few of the points that stand for P, and its best ends are polished on all."""
_PARTS = 4
_TAIL_ROWS = 1000
_HEAVIEST_TAIL = 1.15
"""A mean exists when the tail's index exceeds 1. This leaves room for the estimate's error."""


class Cloud(Population):
    """Each draw is one of the rows."""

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
        return self._best_of(self._run_kmeans(n_clusters, loss, POPULATION_RUNS), loss)

    def _run_kmeans(self, n_clusters: int, loss: Loss, n_runs: int, **others: Any) -> list[np.ndarray]:
        runs = [KMeansSettings(loss=loss, tol=1e-7, random_state=seed, **others) for seed in range(n_runs)]
        if is_exact(len(self.middle), loss):
            runs = [KMeansSettings(algorithm="exact", loss=loss)]
        optima = []
        for turn, settings in enumerate(runs):
            with portion(turn / len(runs), (turn + 1) / len(runs)):
                count = min(n_clusters, self._rows.shape[0])
                optima.append(fit_kmeans(self._rows, count, settings, refine_sample=5000).centers)
        return optima

    def _polish(self, start: np.ndarray, loss: Loss) -> np.ndarray:
        """For dense rows of equal weight."""
        return self._descend(partial(self._cost_and_slopes, loss), start, 1e-6)

    def _cost_and_slopes(self, loss: Loss, centers: np.ndarray) -> tuple[float, np.ndarray]:
        owners = self._rows.partition(centers).labels
        offsets = centers[owners] - self._rows.matrix
        reach = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        pulls = loss.pull(reach) / len(reach)
        slopes = [np.bincount(owners, pulls * column, len(centers)) for column in offsets.T]
        return float(loss(reach).mean()), np.column_stack(slopes)


class Approximated(Cloud):
    """A distribution in several dimensions. Draws are fresh, and a fixed set of points stands for P."""

    def __init__(
        self, points: np.ndarray, sample: Callable[[np.random.Generator, int], np.ndarray], *, error: float
    ) -> None:
        super().__init__(points)
        self._sample, self._error = sample, error
        self.middle = np.median(points, axis=0)
        self.spread = float(np.sqrt(np.median(self._rows.gaps(self.middle[None]))))

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return np.asarray(self._sample(rng, count), np.float64).reshape(count, -1)

    def rows(self, draws: np.ndarray) -> Matrix:
        return draws

    def describe_optimum(self, loss: Loss) -> str:
        return (
            f"the best of {_COARSE_RUNS} runs, polished on {self._rows.shape[0]:,} points that stand for it"
        )

    def optimum(self, n_clusters: int, loss: Loss) -> Optimum:
        # Any set of points has a finite cost, so Hill's estimate of the tail must speak for P.
        tail = np.sort(loss(np.sqrt(self._rows.gaps(self.middle[None]))))[-_TAIL_ROWS:]
        if tail[0] > 0 and _HEAVIEST_TAIL * np.log(tail / tail[0]).mean() > 1:
            return Optimum(np.inf, None)
        coarse = Cloud(self._rows.matrix[:_COARSE_ROWS])
        # k-means++ spreads centres out, and under a capped loss the best ones may crowd together.
        starts = [
            start
            for init in ("k-means++", "random")
            for start in coarse._run_kmeans(
                n_clusters, loss, _COARSE_RUNS // 2, init=init, refine=False, max_iter=20
            )
        ]
        starts.sort(key=self.cost_function(loss))
        return self._best_of(
            [self._polish(each, loss) for each in self._first_distinct(starts, _POLISHED)], loss
        )

    def _likenesses(self, best: np.ndarray, loss: Loss) -> list[np.ndarray]:
        """The points break any tie by chance, and so each part of them breaks it another way."""
        parts = [Cloud(part) for part in np.array_split(np.asarray(self._rows.matrix), _PARTS)]
        return [*super()._likenesses(best, loss), *(part._polish(best, loss) for part in parts)]
