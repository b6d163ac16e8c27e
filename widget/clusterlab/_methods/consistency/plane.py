"""Distributions in the plane whose density is known."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from clusterlab._methods.consistency.cloud import Approximated
from clusterlab._methods.consistency.distance import set_distance
from clusterlab._methods.consistency.population import Optimum, Population
from clusterlab._methods.loss import Loss

_N_RAYS = 480
_RAYS = np.exp(2j * np.pi * (np.arange(_N_RAYS) + 0.5) / _N_RAYS)
_OFFSETS, _WEIGHTS = np.polynomial.legendre.leggauss(22)
_PROBE, _NEAR = 0.01, 0.03
"""In spreads: the step that measures the curvature, and how far a minimum may still be."""
_ERROR = 3e-4
"""Of a cost on Sobol's points, against quadrature."""


class Plane(Approximated):
    """A cost on points is rough, and would trap a descent in a flat valley. So this descends by quadrature.

    ``density`` takes places as complex numbers.
    """

    def __init__(
        self,
        points: np.ndarray,
        sample: Callable[[np.random.Generator, int], np.ndarray],
        density: Callable[[np.ndarray], np.ndarray],
    ) -> None:
        super().__init__(points, sample, error=_ERROR)
        self._density, self._radius = density, float(np.linalg.norm(points - self.middle, axis=1).max())

    def describe_optimum(self, loss: Loss) -> str:
        return "the best of many runs, polished by quadrature"

    def _likenesses(self, best: np.ndarray, loss: Loss) -> list[np.ndarray]:
        return Population._likenesses(self, best, loss)

    def _best_of(self, optima: Sequence[np.ndarray], loss: Loss) -> Optimum:
        """A descent may stall on a saddle or a gentle slope, and such a place is no rival."""
        costs = list(map(self.cost_function(loss), optima))
        kept = [
            centers
            for centers, cost in zip(optima, costs, strict=True)
            if cost <= min(costs) * (1 + _ERROR) or self._is_minimum(centers, loss)
        ]
        return super()._best_of(kept, loss)

    def _is_minimum(self, centers: np.ndarray, loss: Loss) -> bool:
        """Whether the cost curves up in every direction, and Newton's step from here is short."""

        def slopes(step: np.ndarray) -> np.ndarray:
            return self._cost_and_slopes(loss, centers + step.reshape(centers.shape))[1].ravel()

        reach = _PROBE * self.spread
        bends = np.array([slopes(step) - slopes(-step) for step in reach * np.eye(centers.size)])
        curvatures, directions = np.linalg.eigh((bends + bends.T) / (4 * reach))
        along = slopes(np.zeros(centers.size)) @ directions
        return bool((abs(along) < _NEAR * self.spread * curvatures).all())

    def _cost_and_slopes(self, loss: Loss, centers: np.ndarray) -> tuple[float, np.ndarray]:
        """Along rays from each centre to the border of its cell, or to the cap if that comes first."""
        places = centers @ [1, 1j]
        apart = (places - places[:, None])[..., None]
        toward = (apart * _RAYS.conj()).real
        borders = np.divide(abs(apart) ** 2, 2 * toward, out=np.full(toward.shape, np.inf), where=toward > 0)
        farthest = min(loss.cap or np.inf, self._radius)
        halves = np.minimum(borders.min(axis=1), farthest)[..., None] / 2
        reach = halves * (1 + _OFFSETS)
        masses = self._density(places[:, None, None] + reach * _RAYS[:, None]) * reach * halves * _WEIGHTS
        masses *= 2 * np.pi / _N_RAYS
        beyond = (1 - masses.sum()) * loss(loss.cap) if loss.cap else 0
        slopes = -(masses * reach * loss.pull(reach)).sum(axis=2) @ _RAYS
        return float((masses * loss(reach)).sum() + beyond), np.column_stack([slopes.real, slopes.imag])


class Round(Plane):
    """One that looks the same from every side, so that centres cost the same when turned."""

    def _best_of(self, optima: Sequence[np.ndarray], loss: Loss) -> Optimum:
        cost_of = self.cost_function(loss)
        best = min(optima, key=cost_of)
        places = (best - self.middle) @ [1, 1j]
        turns = (places * np.exp(1j * angle) for angle in np.linspace(0, np.pi, 25))
        turned = max(
            (self.middle + np.column_stack([turn.real, turn.imag]) for turn in turns),
            key=partial(set_distance, best),
        )
        found = Optimum(cost_of(best), best)
        return (
            replace(found, centers=None, rival=turned, rival_cost=found.cost)
            if self._differ(turned, best)
            else found
        )
