"""What every generator returns, and the steps that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.inputs import check_integer


@dataclass(frozen=True, eq=False)
class Dataset:
    """Generated rows with the clusters that they were drawn from.

    Attributes
    ----------
    data : ndarray or scipy.sparse.csr_array of shape (n_rows, n_columns)
    labels : ndarray of shape (n_rows,)
        Each row's true cluster, or -1 for an outlier.
    columns : tuple of str
        The name of each column.
    """

    data: Any
    labels: np.ndarray
    columns: tuple[str, ...]


def generator(random_state: int) -> np.random.Generator:
    return np.random.default_rng(check_integer(random_state, "random_state", lowest=0))


def draw_labels(rng: np.random.Generator, n_rows: int, shares: Sequence[float]) -> np.ndarray:
    """Labels in random order, in these proportions, with at least one row for each."""
    spare = check_integer(n_rows, "n_rows", lowest=len(shares)) - len(shares)
    ends = np.round(np.cumsum(shares) / np.sum(shares) * spare).astype(np.int64)
    return rng.permutation(np.repeat(np.arange(len(shares)), 1 + np.diff(ends, prepend=0)))


def check_spread(spread: Any) -> float:
    if isinstance(spread, bool) or not isinstance(spread, int | float | np.integer | np.floating):
        raise TypeError(f"spread must be a number, not {spread!r}.")
    if not 0 <= spread < np.inf:
        raise ValueError(f"spread must be finite and at least 0, not {spread}.")
    return float(spread)
