"""A continuous distribution on the line: a global search on a grid, then a polish by quadrature."""

from collections.abc import Callable, Iterator

import numpy as np

from clusterlab._methods.consistency.population import Optimum, Population
from clusterlab._methods.consistency.quadrature import Density, Quadrature
from clusterlab._methods.loss import Loss

_MOST_STARTS = 10
_GRID_SLACK = 1.03  # The grid may overprice the true optimum by about this much.


class Line(Population):
    def __init__(self, density: Density, sample: Callable[[np.random.Generator, int], np.ndarray]) -> None:
        self.density, self._sample = density, sample
        lower, median, upper = density.quantile(np.array([0.25, 0.5, 0.75]))
        self.middle, self.spread = np.array([median]), float(upper - lower) / 2

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return np.asarray(self._sample(rng, count), np.float64).reshape(count, 1)

    def cost_function(self, loss: Loss) -> Callable[[np.ndarray], float]:
        return Quadrature(self.density, loss).cost

    def describe_optimum(self, loss: Loss) -> str:
        return "found by quadrature"

    def optimum(self, n_clusters: int, loss: Loss) -> Optimum:
        quadrature = Quadrature(self.density, loss)
        if not quadrature.is_finite:
            return Optimum(np.inf, None)
        optima = [
            np.sort(self._descend(lambda at: quadrature.cost_and_slopes(at[:, 0]), start, 1e-8), axis=0)
            for start in self._first_distinct(_cheapest_on_grid(quadrature, n_clusters), _MOST_STARTS)
        ]
        return self._best_of(optima, loss)


def _cheapest_on_grid(quadrature: Quadrature, n_clusters: int) -> Iterator[np.ndarray]:
    """For each panel edge and rank, the best centres with that edge at that rank. The cheapest come first.

    The mass between two neighbouring centres concerns no other centre, whatever the loss. So the best
    centres are a shortest path over the edges, and no local optimum can trap the search.
    """
    grid = quadrature.edges
    nodes, weights = (values.ravel() for values in quadrature.density.panels(grid))
    losses = weights * quadrature.loss(abs(nodes - grid[:, None]))
    # outward[i, t] is the cost to centre i of the nodes from its own place up to, or down to, node t.
    is_right = nodes > grid[:, None]
    outward = np.pad(np.cumsum(losses * is_right, axis=1), ((0, 0), (1, 0)))
    outward += np.pad(np.cumsum((losses * ~is_right)[:, ::-1], axis=1)[:, ::-1], ((0, 0), (0, 1)))
    to_border = np.take_along_axis(outward, np.searchsorted(nodes, (grid + grid[:, None]) / 2), axis=1)
    between = np.where(grid[:, None] < grid, to_border + to_border.T, np.inf)

    left_costs, left_paths = _shortest_paths(outward[:, 0], between, n_clusters)
    right_costs, right_paths = _shortest_paths(outward[:, -1], between.T, n_clusters)
    totals = left_costs + right_costs[::-1]
    for place in np.argsort(totals, axis=None):
        rank, edge = divmod(int(place), len(grid))
        if totals[rank, edge] > _GRID_SLACK * totals.min():
            return
        yield grid[np.concatenate([left_paths[rank][edge], right_paths[-1 - rank][edge][-2::-1]]), None]


def _shortest_paths(first: np.ndarray, steps: np.ndarray, length: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """For each length up to this one and each last stop: the least cost, and the stops."""
    stops = np.arange(len(first))
    costs, paths = [first], [stops[:, None]]
    for _ in range(length - 1):
        options = costs[-1][:, None] + steps
        costs.append(options.min(axis=0))
        paths.append(np.column_stack([paths[-1][options.argmin(axis=0)], stops]))
    return np.array(costs), paths
