"""Each row's counts over its total, then logs, so that only a row's make-up counts and not its size.

The shares are first multiplied by the median total. The logarithm of one more than that keeps 0 at 0, and
treats a single count as the small thing that it is.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._tables.prepare.transforms.protocols import Transform


class Shares(NamedTuple):
    total: float

    def level(self, block: Any) -> np.ndarray:
        totals = _totals(block)
        return np.divide(self.total, totals, out=np.zeros(len(totals)), where=totals > 0)

    def forward(self, values: np.ndarray, at: Any) -> np.ndarray:
        return np.log1p(values)

    def backward(self, values: np.ndarray, at: Any) -> np.ndarray:
        return np.expm1(values)

    def compact(self, fewest_rows: int) -> tuple["Shares", float]:
        return self, 0


def _totals(block: Any) -> np.ndarray:
    cells = block.data if sparse.issparse(block) else block
    if cells.size and cells.min() < 0:
        raise ValueError(f'transform="shares" takes counts or amounts, but the data has {cells.min():.4g}.')
    return np.asarray(block.sum(axis=1))


def fit(block: Any) -> Shares:
    """Rounded, so that it is no row's own total."""
    totals = _totals(block)
    return Shares(float(f"{np.median(totals[totals > 0]):.1g}") if totals.any() else 1.0)


TRANSFORM = Transform("Shares", "shares", fit, is_by_row=True)
