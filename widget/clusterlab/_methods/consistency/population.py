"""What the experiment needs from a distribution P, and the verdict on its best centres."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.consistency.distance import set_distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.loss import Loss

DISTINCT = 0.1
"""Sets of centres differ when they are this share of P's spread, or of the closest gap in one, apart."""
ROUNDING = 1e-9
"""Costs that agree to this share are equal."""


@dataclass(frozen=True, eq=False)
class Optimum:
    """The least cost m_k(P), and the one set of centres that reaches it, if there is surely just one.

    ``rival`` is the cheapest other local optimum that was found. The costs are good to the share ``error``.
    """

    cost: float
    centers: np.ndarray | None
    rival: np.ndarray | None = None
    rival_cost: float = np.nan
    error: float = 0.0


class Population(ABC):
    middle: np.ndarray
    """A central point, which exists even where a mean does not."""
    spread: float
    """A typical distance from the middle."""
    _error = 0.0
    """The share by which a cost may be off, beyond rounding."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Independent draws, in a compact form that ``rows`` turns into points."""

    def rows(self, draws: np.ndarray) -> Matrix:
        return draws

    @abstractmethod
    def cost_function(self, loss: Loss) -> Callable[[np.ndarray], float]:
        """Phi(A, P), as a function of the centres A."""

    @abstractmethod
    def optimum(self, n_clusters: int, loss: Loss) -> Optimum: ...

    @abstractmethod
    def describe_optimum(self, loss: Loss) -> str:
        """How ``optimum`` is found, in a few words."""

    def _best_of(self, optima: Sequence[np.ndarray], loss: Loss) -> Optimum:
        """The cheapest of these local optima, and its closest rival."""
        cost_of = self.cost_function(loss)
        found = sorted(((cost_of(each), each) for each in optima), key=lambda pair: pair[0])
        least, best = found[0]
        highest_tie = least * (1 + ROUNDING + self._error)
        likenesses = ((max(least, cost_of(each)), each) for each in self._likenesses(best, loss))
        found = [pair for pair in likenesses if pair[0] <= highest_tie] + found
        for cost, rival in found:
            if self._differ(rival, best):
                return Optimum(least, None if cost <= highest_tie else best, rival, cost, self._error)
        return Optimum(least, best, error=self._error)

    def _likenesses(self, best: np.ndarray, loss: Loss) -> list[np.ndarray]:
        """Centres that are optima too if they cost no more. Symmetry is the usual cause of a tie."""
        return [2 * self.middle - best]

    def _differ(self, one: np.ndarray, other: np.ndarray) -> bool:
        gaps = scipy.spatial.distance.pdist(other)
        return set_distance(one, other) > DISTINCT * gaps[gaps > 0].min(initial=self.spread)

    def _first_distinct(self, starts: Iterable[np.ndarray], count: int) -> list[np.ndarray]:
        """Starts that are far enough apart to lead to different optima."""
        kept: list[np.ndarray] = []
        for start in starts:
            reach = scipy.spatial.distance.pdist(start).min(initial=self.spread)
            if all(set_distance(start, other) > 3 * DISTINCT * reach for other in kept):
                kept.append(start)
            if len(kept) == count:
                break
        return kept

    def _descend(
        self, cost_and_slopes: Callable[[np.ndarray], tuple[float, np.ndarray]], start: np.ndarray, tol: float
    ) -> np.ndarray:
        """To the nearest local optimum. Lloyd's steps would crawl where the cost is flat."""
        unit = cost_and_slopes(start)[0] or 1.0

        def scaled(moves: np.ndarray) -> tuple[float, np.ndarray]:
            checkpoint()
            cost, slopes = cost_and_slopes(start + moves.reshape(start.shape) * self.spread)
            return cost / unit, slopes.ravel() * self.spread / unit

        options = {"gtol": tol, "ftol": tol**2, "maxcor": 30}
        moves = scipy.optimize.minimize(
            scaled, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options
        ).x
        return start + moves.reshape(start.shape) * self.spread
