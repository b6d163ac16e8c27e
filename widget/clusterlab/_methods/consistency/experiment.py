"""Nested samples, their best centres, and how those compare with the population's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.consistency.distance import set_distance
from clusterlab._methods.consistency.distributions import as_population
from clusterlab._methods.consistency.optimise import count_runs, fit_sample, is_exact
from clusterlab._methods.consistency.population import Population
from clusterlab._methods.inputs import Matrix, as_matrix, check_integer, check_memory
from clusterlab._methods.kmeans import prepare
from clusterlab._methods.loss import Loss, as_loss

CANDIDATES = 32
"""How many fixed sets of centres the uniform law is watched over. Each is k draws from the population."""
DEFAULT_SIZES = tuple(np.geomspace(10, 10_000, 19).round().astype(int).tolist())


@dataclass(frozen=True, eq=False)
class ConsistencyResult:
    """The outcome of ``consistency``. Arrays have a row for each path and a column for each size.

    Attributes
    ----------
    sizes
        The sample sizes n, rising.
    hausdorff
        From the sample's best centres to the population's. NaN where the population has none.
    cost
        The sample's least mean loss.
    uniform_gap
        The largest difference between sample and population cost, over 32 fixed sets of centres.
    centers
        The sample's best centres: paths x sizes x clusters x columns. A sample with too few distinct rows
        repeats a centre.
    population_centers
        None if the population's cost is infinite, or if a rival comes within ``cost_error`` of its least.
    population_cost
        The population's least mean loss, which may be infinite.
    method
        A sentence on how each optimum was found.
    excess_cost
        For each path, how much more its last centres cost the population than the best ones do. NaN where
        the population has none.
    rival_centers, rival_cost
        The population's cheapest other local optimum. None and NaN if the search found no other.
    cost_error
        The share by which the population's costs may be off. It is 0 where they are exact.
    """

    sizes: np.ndarray
    hausdorff: np.ndarray = field(repr=False)
    cost: np.ndarray = field(repr=False)
    uniform_gap: np.ndarray = field(repr=False)
    centers: np.ndarray = field(repr=False)
    population_centers: np.ndarray | None
    population_cost: float
    method: str
    excess_cost: np.ndarray = field(repr=False)
    rival_centers: np.ndarray | None = field(repr=False)
    rival_cost: float = field(repr=False)
    cost_error: float = field(repr=False)


def consistency(
    distribution: Any,
    n_clusters: int,
    *,
    sizes: Any = None,
    n_paths: int = 20,
    loss: str | Loss = "squared",
    random_state: int = 0,
) -> ConsistencyResult:
    """Watch the best centres of a growing sample approach the population's, as Pollard (1981) proved.

    His theorem needs a finite mean loss, a unique optimum for each number of centres up to ``n_clusters``,
    and a loss with phi(2r) <= lambda phi(r) for some lambda.

    Parameters
    ----------
    distribution : str, frozen ``scipy.stats`` distribution, or rows to resample
        The names are ``"normal"``, ``"uniform"``, ``"exponential"``, ``"mixture"``, ``"mixture-of-3"``,
        ``"cauchy"``, ``"mixture-2d"`` and ``"normal-2d"``.
    n_clusters : int
    sizes : sequence of int, optional
        The sample sizes. The default is 19 from 10 to 10,000, less those below ``n_clusters``.
    n_paths : int
        How many independent samples to grow. Along a path, each sample contains the one before.
    loss : {"squared", "absolute", "truncated"} or Loss
    random_state : int

    Examples
    --------
    >>> consistency("uniform", 2, sizes=[100], n_paths=1).population_centers.round(3).ravel().tolist()
    [0.25, 0.75]
    """
    *_, result = Experiment(as_population(distribution), n_clusters, sizes, n_paths, loss, random_state).run()
    return result


class Experiment:
    """Making one checks its settings, and computes nothing."""

    def __init__(
        self, population: Population, n_clusters: int, sizes: Any, n_paths: int, loss: Any, random_state: int
    ) -> None:
        self.population, self.loss = population, as_loss(loss)
        self.n_clusters = check_integer(n_clusters, "n_clusters")
        self.n_paths = check_integer(n_paths, "n_paths")
        self._seed = check_integer(random_state, "random_state", lowest=0)
        self.sizes = _read_sizes(sizes, self.n_clusters)
        n_values = len(population.middle) * self.n_paths * len(self.sizes) * self.n_clusters
        check_memory(8 * n_values + 200 * int(self.sizes[-1]), "This experiment", "Ask for smaller sizes.")

    def sample(self, path: int) -> Matrix:
        """A path's largest sample, whose first rows are its smaller ones."""
        return self._draw(np.random.default_rng([self._seed, 0, path]), self.sizes[-1])

    def _draw(self, rng: np.random.Generator, count: int) -> Matrix:
        return as_matrix(self.population.rows(self.population.draw(rng, count)))

    def run(self) -> Iterator[ConsistencyResult]:
        """The result so far, after each path."""
        with portion(0, 0.1):
            optimum = self.population.optimum(self.n_clusters, self.loss)
            is_finite, cost_of = bool(np.isfinite(optimum.cost)), self.population.cost_function(self.loss)
            candidates, method = self._candidates(cost_of) if is_finite else [], self._method(is_finite)
        shape = self.n_paths, len(self.sizes)
        hausdorff, cost, gap = np.full((3, *shape), np.nan)
        excess = np.full(self.n_paths, np.nan)
        centers = np.empty((*shape, self.n_clusters, len(self.population.middle)))
        for path in range(self.n_paths):
            sample, rng = self.sample(path), np.random.default_rng([self._seed, 1, path])
            for column, size in enumerate(self.sizes):
                done = 0.1 + 0.9 * (path + column / len(self.sizes)) / self.n_paths
                with portion(done, done):
                    fit = fit_sample(prepare(sample[:size]), self.n_clusters, self.loss, rng)
                cost[path, column] = fit.inertia / size
                centers[path, column] = np.resize(fit.centers, centers.shape[2:])
                if optimum.centers is not None:
                    hausdorff[path, column] = set_distance(fit.centers, optimum.centers)
            if optimum.centers is not None:
                excess[path] = cost_of(fit.centers) - optimum.cost
            if candidates:
                gap[path] = self._uniform_gap(sample, candidates)
            ran = slice(path + 1)
            measures = hausdorff[ran], cost[ran], gap[ran], centers[ran]
            rival = optimum.rival, optimum.rival_cost, optimum.error
            yield ConsistencyResult(
                self.sizes, *measures, optimum.centers, optimum.cost, method, excess[ran], *rival
            )

    def _candidates(self, cost_of: Callable[[np.ndarray], float]) -> list[tuple[np.ndarray, float]]:
        points = prepare(self._draw(np.random.default_rng([self._seed, 2]), CANDIDATES * self.n_clusters))
        sets = np.split(points.take(np.arange(points.shape[0])), CANDIDATES)
        return [(centers, cost_of(centers)) for centers in sets]

    def _uniform_gap(self, sample: Matrix, candidates: list[tuple[np.ndarray, float]]) -> np.ndarray:
        rows, widest = prepare(sample), np.zeros(len(self.sizes))
        for centers, true_cost in candidates:
            checkpoint()
            sample_costs = self.loss(np.sqrt(rows.gaps(centers))).cumsum()[self.sizes - 1] / self.sizes
            widest = np.maximum(widest, abs(sample_costs - true_cost))
        return widest

    def _method(self, is_finite: bool) -> str:
        of_samples = f"the best of {count_runs(self.n_clusters)} runs"
        if is_exact(len(self.population.middle), self.loss):
            of_samples = "exact"
        of_population = f"; the population's is {self.population.describe_optimum(self.loss)}"
        return f"Each sample's optimum is {of_samples}{of_population if is_finite else ''}."


def _read_sizes(sizes: Any, n_clusters: int) -> np.ndarray:
    if sizes is None:
        sizes = [size for size in DEFAULT_SIZES if size >= n_clusters]
    values = np.asarray(sizes)
    if values.ndim != 1 or not len(values) or values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        raise TypeError(f"sizes must be a list of sample sizes, such as [10, 100, 1000], not {sizes!r}.")
    rising = np.unique(values.round().astype(np.int64))
    if rising[0] < n_clusters:
        raise ValueError(f"Every size must be at least n_clusters, which is {n_clusters}, not {rising[0]}.")
    return rising
