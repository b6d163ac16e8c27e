"""The settings of a mixture, and the refusals that need no fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.inputs import check_choice, check_integer, check_not_negative
from clusterlab._methods.kmeans.settings import as_centers, check_random_state

COVARIANCES = ("full", "tied", "diag", "spherical")
CORRELATED = ("full", "tied")
"""The covariances that are whole matrices."""

TRIAL_ITERATIONS = 100
"""The ``max_iter`` of fits that are only compared, where dozens of slow ones would add up."""

_TOO_MANY_CORRELATED_COLUMNS = 2000  # Two million values a matrix, and seconds to factor each.
_MOST_SPARSE_CELLS = 2**31  # Beyond this a step takes minutes, however few values are stored.


@dataclass(frozen=True)
class MixtureSettings:
    """The keyword settings of ``mixture``. Making one checks all that needs no data."""

    covariance: str = "full"
    init: Any = "kmeans"
    n_init: int = 1
    max_iter: int = 300
    tol: float = 1e-3
    random_state: int | np.random.Generator | None = 0

    def __post_init__(self) -> None:
        check_choice(self.covariance, "covariance", COVARIANCES)
        if not isinstance(self.init, str):
            object.__setattr__(self, "init", as_centers(self.init, "init"))
        elif self.init != "kmeans":
            raise ValueError(f"init must be 'kmeans' or an array of centres, not {self.init!r}.")
        check_integer(self.n_init, "n_init")
        check_integer(self.max_iter, "max_iter")
        check_not_negative(self.tol, "tol")
        check_random_state(self.random_state)


def check_mixture(n_rows: int, n_columns: int, is_sparse: bool, covariance: str) -> None:
    """Raise ``ValueError``, with a remedy, if no mixture of this kind suits data of this shape."""
    check_choice(covariance, "covariance", COVARIANCES)
    if is_sparse and n_rows * n_columns > _MOST_SPARSE_CELLS:
        remedy = "covariance='diag' on fewer columns" if covariance in CORRELATED else "fewer columns"
        raise ValueError(
            f"A mixture reads the zeros of a sparse matrix too, and {n_rows:,} x {n_columns:,} cells are "
            f"too many. Use {remedy}, or k-means."
        )
    if covariance not in CORRELATED:
        return
    remedy = "Use covariance='diag', or keep fewer columns."
    if n_columns >= _TOO_MANY_CORRELATED_COLUMNS:
        raise ValueError(
            f"A {covariance} covariance of {n_columns:,} columns has {n_columns * (n_columns + 1) // 2:,} "
            f"values, which are too many to estimate. {remedy}"
        )
    if n_columns > 1 and n_rows <= n_columns:
        raise ValueError(
            f"A {covariance} covariance of {n_columns:,} columns cannot be estimated from fewer than "
            f"{n_columns + 1:,} rows, and X has {n_rows:,}. {remedy}"
        )
