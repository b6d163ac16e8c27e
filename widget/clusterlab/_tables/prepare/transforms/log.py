"""Logarithms that also take zeros and negative values.

Beyond a knee the curve is ``1 + log(x / knee)``, mirrored for negative values. Between the knees it is the
straight line that joins the two smoothly. The knee is one of the column's own sizes, so its unit cancels.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._tables.prepare.transforms.protocols import Transform


class Logs(NamedTuple):
    knees: np.ndarray

    def forward(self, values: np.ndarray, at: Any) -> np.ndarray:
        knee, size = self.knees[at], abs(values)
        beyond = np.log(np.maximum(size, knee)) - np.log(self.knees)[at]
        return np.copysign(np.minimum(size, knee) / knee + beyond, values)

    def backward(self, values: np.ndarray, at: Any) -> np.ndarray:
        with np.errstate(over="ignore"):
            size = np.exp(np.log(self.knees[at]) + np.maximum(abs(values) - 1, 0))
        return np.clip(values, -1, 1) * size

    def compact(self, fewest_rows: int) -> "Logs":
        return self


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
    knees = np.ones(width)
    knees[n_sizes > 0] = sizes[(ends - n_sizes + steps)[n_sizes > 0]]
    return Logs(knees)


TRANSFORM = Transform("Log", "logs", fit)
