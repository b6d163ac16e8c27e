"""From a preset's name, a SciPy distribution or rows, to a ``Population``."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy

from clusterlab._methods.consistency.cloud import Approximated, Cloud
from clusterlab._methods.consistency.line import Line
from clusterlab._methods.consistency.plane import Plane, Round
from clusterlab._methods.consistency.population import Population
from clusterlab._methods.consistency.quadrature import Density
from clusterlab._methods.inputs import as_matrix, check_choice, check_values

_STAND_INS = 2**16
_MOST_OUTCOMES = 1_000_000


def _from_scipy(frozen: Any) -> Population:
    def sample(rng: np.random.Generator, count: int) -> np.ndarray:
        return frozen.rvs(size=count, random_state=rng)

    if callable(frozen):
        raise TypeError("Call the SciPy distribution to fix its parameters, as in scipy.stats.t(3).")
    if not hasattr(frozen, "ppf"):
        points = as_matrix(sample(np.random.default_rng(0), 2 * _STAND_INS), "A sample of the distribution")
        return Approximated(points, sample, error=4 / np.sqrt(len(points)))
    if np.ndim(frozen.median()) or not np.isfinite(frozen.median()):
        raise ValueError("The SciPy distribution's parameters must be single, valid numbers.")
    if hasattr(frozen, "pdf"):
        return Line(Density(frozen.pdf, frozen.cdf, frozen.ppf, frozen.support()), sample)
    outcomes = frozen.median() + np.arange(-_MOST_OUTCOMES / 2, _MOST_OUTCOMES / 2)
    chances = frozen.pmf(outcomes)
    if chances.sum() < 1 - 1e-9 or max(chances[0], chances[-1]) > 1e-30:
        raise ValueError(
            f"A discrete distribution must lie within {_MOST_OUTCOMES:,} whole steps. Pass a sample of it."
        )
    return Cloud(outcomes[chances > 1e-30, None], chances[chances > 1e-30])


def _mixture_on_line(shares: Sequence[float], means: Sequence[float], spreads: Sequence[float]) -> Line:
    def scores(x: np.ndarray) -> np.ndarray:
        return (x[..., None] - means) / spreads

    def pdf(x: np.ndarray) -> np.ndarray:
        return np.exp(-(scores(x) ** 2) / 2) @ (np.divide(shares, spreads) / np.sqrt(2 * np.pi))

    def cdf(x: np.ndarray) -> np.ndarray:
        return scipy.special.ndtr(scores(x)) @ shares

    def sample(rng: np.random.Generator, count: int) -> np.ndarray:
        parts = rng.choice(len(shares), count, p=shares)
        return rng.normal(np.take(means, parts), np.take(spreads, parts))

    grid = np.linspace(min(means) - 6 * max(spreads), max(means) + 6 * max(spreads), 20_001)
    return Line(
        Density(pdf, cdf, lambda levels: np.interp(levels, cdf(grid), grid), (-np.inf, np.inf)), sample
    )


def _mixture_in_plane(shares: Sequence[float], means: Sequence[Sequence[float]], spread: float) -> Plane:
    def place(uniforms: np.ndarray) -> np.ndarray:
        parts = np.searchsorted(np.cumsum(shares)[:-1], uniforms[:, 2])
        return np.array(means)[parts] + spread * scipy.special.ndtri(uniforms[:, :2])

    def density(places: np.ndarray) -> np.ndarray:
        squares = ((places.real - x) ** 2 + (places.imag - y) ** 2 for x, y in means)
        bells = [share * np.exp(each / (-2 * spread**2)) for share, each in zip(shares, squares, strict=True)]
        return np.sum(bells, axis=0) / (2 * np.pi * spread**2)

    # Sobol's points fill the cube so evenly that costs are good to about four digits.
    evenly = scipy.stats.qmc.Sobol(3, seed=0).random(_STAND_INS)
    kind = Round if len(means) == 1 else Plane
    return kind(place(evenly), lambda rng, count: place(rng.random((count, 3))), density)


PRESETS: dict[str, Callable[[], Population]] = {
    "normal": lambda: _from_scipy(scipy.stats.norm()),
    "uniform": lambda: _from_scipy(scipy.stats.uniform()),
    "exponential": lambda: _from_scipy(scipy.stats.expon()),
    "mixture": lambda: _mixture_on_line([0.6, 0.4], [-2, 2], [1, 0.7]),
    "mixture-of-3": lambda: _mixture_on_line([0.3, 0.45, 0.25], [-4, 0, 5], [0.8, 1, 0.9]),
    "cauchy": lambda: _from_scipy(scipy.stats.cauchy()),
    "mixture-2d": lambda: _mixture_in_plane([0.45, 0.35, 0.2], [[-2.5, 0], [2.5, -1], [1.5, 3]], 0.9),
    "normal-2d": lambda: _mixture_in_plane([1], [[0, 0]], 1),
}


def as_population(distribution: Any) -> Population:
    if isinstance(distribution, str):
        return PRESETS[check_choice(distribution, "distribution, if it is a name,", PRESETS)]()
    if callable(getattr(distribution, "rvs", None)):
        return _from_scipy(distribution)
    matrix = as_matrix(distribution, "distribution")
    check_values(matrix, "distribution")
    return Cloud(matrix)
