"""What the experiment needs from a distribution P, and the verdict on its best centres."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab._methods.consistency.distance import set_distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.loss import Loss

DISTINCT = 0.1
"""Sets of centres count as different when they are this many of P's spreads apart."""


@dataclass(frozen=True, eq=False)
class Optimum:
    """The least cost m_k(P), and the one set of centres that reaches it, if there is just one."""

    cost: float
    centers: np.ndarray | None


class Population(ABC):
    middle: np.ndarray
    """A central point, which exists even where a mean does not."""
    spread: float
    """A typical distance from the middle."""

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

    def _best_of(self, rivals: Sequence[np.ndarray], costs: Sequence[float], tolerance: float) -> Optimum:
        """The cheapest rival, unless a different one costs the same to within this share."""
        best = int(np.argmin(costs))
        is_tied = any(
            cost <= costs[best] * (1 + tolerance)
            and set_distance(rival, rivals[best]) > DISTINCT * self.spread
            for rival, cost in zip(rivals, costs, strict=True)
        )
        return Optimum(float(costs[best]), None if is_tied else rivals[best])
