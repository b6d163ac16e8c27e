"""Logarithms that also take zeros and negative values.

Beyond a knee the curve is ``1 + log(x / knee)``, mirrored for negative values. Between the knees it is the
straight line that joins the two smoothly. The knee is one of the column's own sizes, so its unit cancels.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._tables.prepare.transforms.protocols import Transform

NEIGHBORS = 5


class Logs(NamedTuple):
    knees: np.ndarray
    blurred: np.ndarray | None = None
    """Knees close to these that are no single row's value. A saved model has none."""
    is_positive: np.ndarray | None = None

    def level(self, block: Any) -> None:
        return None

    def forward(self, values: np.ndarray, at: Any) -> np.ndarray:
        knee, size = self.knees[at], abs(values)
        beyond = np.log(np.maximum(size, knee)) - np.log(self.knees)[at]
        return np.copysign(np.minimum(size, knee) / knee + beyond, values)

    def backward(self, values: np.ndarray, at: Any) -> np.ndarray:
        with np.errstate(over="ignore"):
            size = np.exp(np.log(self.knees[at]) + np.maximum(abs(values) - 1, 0))
        return np.clip(values, -1, 1) * size

    def compact(self, fewest_rows: int) -> tuple["Logs", Any]:
        """Above both knees, the two curves differ only by a constant."""
        if fewest_rows == 1 or self.blurred is None:
            return self, 0
        return Logs(self.blurred), (np.log(self.knees) - np.log(self.blurred)) * self.is_positive


def fit(block: Any) -> Logs:
    """A positive column's knee is its smallest value, which gives plain logs.

    Where values reach or cross 0, such a knee would open a false gap there. So it moves up the non-zero sizes
    by the share of values that are not positive, as far as their median.
    """
    n_rows, width = block.shape
    if sparse.issparse(block):
        sizes = abs(block.data)[np.lexsort((abs(block.data), block.indices))]
        ends = np.cumsum(np.bincount(block.indices, minlength=width))
    else:
        sizes, ends = np.sort(abs(block.T), axis=1).ravel(), n_rows * np.arange(1, width + 1)
    n_sizes, n_positive = (block != 0).sum(axis=0), (block > 0).sum(axis=0)
    steps = np.minimum(n_rows - n_positive, n_rows // 2) * (n_sizes - 1) // n_rows
    knees, blurred, has_sizes = np.ones(width), np.ones(width), n_sizes > 0
    firsts, lasts, places = (each[has_sizes] for each in (ends - n_sizes, ends - 1, ends - n_sizes + steps))
    knees[has_sizes] = sizes[places]
    around = np.maximum(np.minimum(places - NEIGHBORS // 2, lasts + 1 - NEIGHBORS), firsts)
    blurred[has_sizes] = (sizes[np.minimum(around + np.arange(NEIGHBORS)[:, None], lasts)] / NEIGHBORS).sum(
        axis=0
    )
    is_positive = n_positive == n_rows
    below = np.ldexp(0.5, np.frexp(knees)[1])  # A power of two tells only the order of magnitude.
    return Logs(knees, np.where(is_positive, below, blurred), is_positive)


TRANSFORM = Transform("Log", "logs", fit)
