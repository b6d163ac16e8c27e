"""The settings of a k-means run, and the checks on its other arguments."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import (
    LARGEST_SPREAD,
    as_matrix,
    check_choice,
    check_integer,
    check_not_negative,
)
from clusterlab._methods.kmeans.exact import can_solve
from clusterlab._methods.loss import SQUARED, as_loss

INITS = ("k-means++", "random", "farthest")
ALGORITHMS = ("lloyd", "hartigan-wong", "macqueen", "exact")

_LARGEST_WEIGHT = 1e100


@dataclass(frozen=True)
class KMeansSettings:
    """The keyword settings of ``kmeans``. Making one checks all that needs no data."""

    init: Any = "k-means++"
    init_power: float = 2.0
    init_trials: int | None = None
    n_init: int = 1
    refine: bool = True
    algorithm: str = "lloyd"
    loss: Any = "squared"
    """A ``Loss``, once checked."""
    max_iter: int = 300
    tol: float = 1e-4
    random_state: int | np.random.Generator | None = 0

    def __post_init__(self) -> None:
        if isinstance(self.init, str):
            check_choice(self.init, "init", INITS)
        else:
            object.__setattr__(self, "init", as_centers(self.init, "init"))
        check_not_negative(self.init_power, "init_power")
        if self.init_trials is not None:
            check_integer(self.init_trials, "init_trials")
        check_integer(self.n_init, "n_init")
        if not isinstance(self.refine, bool | np.bool_):
            raise TypeError(f"refine must be True or False, not {self.refine!r}.")
        check_integer(self.max_iter, "max_iter")
        check_not_negative(self.tol, "tol")
        check_random_state(self.random_state)
        check_choice(self.algorithm, "algorithm", ALGORITHMS)
        object.__setattr__(self, "loss", as_loss(self.loss))
        if self.algorithm in ("hartigan-wong", "macqueen") and self.loss != SQUARED:
            raise ValueError(
                f"algorithm={self.algorithm!r} keeps centres at their means, so it needs the squared loss. "
                "Use algorithm='lloyd' for other losses."
            )
        if self.algorithm == "exact" and not can_solve(self.loss):
            raise ValueError(
                "algorithm='exact' solves the squared, absolute and truncated losses only. "
                "Use algorithm='lloyd' for other losses."
            )

    def check_width(self, n_columns: int) -> None:
        if self.algorithm == "exact" and n_columns != 1:
            raise ValueError(
                f"algorithm='exact' needs one column, not {n_columns:,}. Pick a column, or use 'lloyd'."
            )

    @property
    def power(self) -> float:
        """The a of D(x)^a that a named ``init`` stands for."""
        return {"random": 0.0, "farthest": math.inf}.get(self.init, float(self.init_power))


def check_random_state(random_state: Any) -> None:
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        check_integer(random_state, "random_state", lowest=0)


def as_centers(centers: Any, name: str) -> np.ndarray:
    """A dense copy of some centres."""
    matrix = as_matrix(centers, name)
    matrix = matrix.toarray() if sparse.issparse(matrix) else matrix.copy()
    if not np.abs(matrix).max() <= LARGEST_SPREAD:
        raise ValueError(f"{name} must hold finite values, on a scale small enough to square.")
    return matrix


def as_weights(sample_weight: Any, n_rows: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    check_weight_shape(np.shape(sample_weight), n_rows)
    weights = as_matrix(sample_weight, "sample_weight").ravel()
    check_weights(weights.min(), weights.max())
    return weights


def check_weight_shape(shape: tuple[int, ...], n_rows: int) -> None:
    if shape != (n_rows,):
        raise ValueError(
            f"sample_weight needs one value for each of the {n_rows:,} rows, but its shape is {shape}."
        )


def check_weights(lowest: float, highest: float) -> None:
    if not 0 <= lowest <= highest < math.inf:
        culprit = lowest if lowest < 0 else highest
        raise ValueError(f"sample_weight must be finite and 0 or more, but it holds {culprit}.")
    if highest == 0:
        raise ValueError("sample_weight is 0 for every row. Give some row a positive weight.")
    if not 1 / _LARGEST_WEIGHT <= highest <= _LARGEST_WEIGHT:
        raise ValueError(f"The scale of sample_weight is too extreme: it peaks at {highest:.3g}. Rescale it.")
