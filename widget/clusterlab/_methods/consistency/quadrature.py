"""The expected loss of centres on a line, by Gauss-Legendre quadrature.

The integrand has a kink at every centre, midpoint and cap. Panels are cut there, so each is smooth.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clusterlab._methods.loss import Loss

Curve = Callable[[np.ndarray], np.ndarray]

_OFFSETS, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_LEVELS = np.union1d(1 / (1 + np.exp(np.linspace(-14, 14, 57))), np.linspace(0, 1, 101)[1:-1])
_DOUBLINGS = 300
_FAINTEST_DENSITY = 1e-250  # Below this a density is about to underflow, and a tail's trend is lost.


@dataclass(frozen=True)
class Density:
    """A continuous distribution on the line."""

    pdf: Curve
    cdf: Curve
    quantile: Curve
    support: tuple[float, float]

    def bulk_edges(self) -> np.ndarray:
        """Edges that are close both in mass and in length, over all but a millionth of each tail."""
        quantiles = self.quantile(_LEVELS)
        evenly = np.linspace(self.quantile(np.array(0.002)), self.quantile(np.array(0.998)), 150)
        edges = np.concatenate([quantiles, evenly, self.support])
        edges = np.unique(edges[np.isfinite(edges)])
        return edges[np.diff(edges, prepend=-np.inf) > 1e-12 * np.ptp(evenly)]

    def panels(self, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Nodes and their probabilities, with a row for each panel."""
        halves = np.diff(edges)[:, None] / 2
        nodes = edges[:-1, None] + halves * (1 + _OFFSETS)
        with np.errstate(all="ignore"):  # Densities overflow on their way to zero, far out in a tail.
            weights = np.nan_to_num(self.pdf(nodes), posinf=0) * halves * _WEIGHTS
            # The distribution function repairs panels in which the density jumps or has a pole.
            masses, totals = np.diff(self.cdf(edges)), weights.sum(axis=1)
            repair = np.where((masses > 1e-8) & (totals > 0), masses / totals, 1)
        return nodes, weights * repair[:, None]


class Quadrature:
    """Phi(A, P) for one density and one loss."""

    def __init__(self, density: Density, loss: Loss) -> None:
        self.density, self.loss = density, loss
        bulk = density.bulk_edges()
        self._middle = float(np.median(bulk))
        self._remainder = 0.0
        """The cost from beyond the outermost edges, too far away to depend on the centres."""
        self.edges = np.concatenate([self._tail(bulk[::-1], 0)[::-1], bulk, self._tail(bulk, 1)])

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self._remainder))

    def _tail(self, bulk: np.ndarray, side: int) -> np.ndarray:
        """Edges that double their distance until the rest of the tail is negligible, or plainly is not."""
        if np.isfinite(self.density.support[side]):
            return np.empty(0)
        reach = bulk[-1] - self._middle
        edges = self._middle + reach * 2 ** np.append([0, 0.1, 0.25, 0.5], np.arange(1.0, _DOUBLINGS))
        with np.errstate(all="ignore"):
            edges = edges[
                : 1 + np.count_nonzero(self.density.pdf(edges[1:]) * abs(reach) > _FAINTEST_DENSITY)
            ]
            nodes, weights = self.density.panels(np.sort(edges))
            shares = (weights * self.loss(abs(nodes - self._middle))).sum(axis=1)[:: 1 if side else -1]
            has_faded = shares < 1e-16 * np.cumsum(shares)
        if has_faded.any():
            return edges[1 : has_faded.argmax() + 2]
        if len(shares) > 8 and shares[-1] != 0:  # A power law, whose shares form a geometric series.
            last, before = float(shares[-1]), float(shares[-2])
            self._remainder += last * (last / (before - last)) if last < 0.999 * before else np.inf
        return edges[1:]

    def cost(self, centers: np.ndarray) -> float:
        return self.cost_and_slopes(np.sort(centers.ravel()))[0] if self.is_finite else np.inf

    def cost_and_slopes(self, centers: np.ndarray) -> tuple[float, np.ndarray]:
        """The cost and its gradient. Moving a border adds nothing, since the loss is equal across it."""
        order = np.argsort(centers)
        borders = (centers[order][1:] + centers[order][:-1]) / 2
        kinks = [centers, borders]
        if self.loss.cap is not None:
            kinks += [centers - self.loss.cap, centers + self.loss.cap]
        edges = np.union1d(self.edges, np.clip(np.concatenate(kinks), self.edges[0], self.edges[-1]))
        nodes, weights = (values.ravel() for values in self.density.panels(edges))
        owners = order[np.searchsorted(borders, nodes)]
        offsets = centers[owners] - nodes
        reach = abs(offsets)
        slopes = offsets * self.loss.pull(reach)
        cost = weights @ self.loss(reach) + self._remainder
        return float(cost), np.bincount(owners, weights * slopes, len(centers))
