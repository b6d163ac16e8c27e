"""Each value's rank as a share of the rows. Ties get the mean of their ranks.

A new value is interpolated between its neighbours, and one beyond the fitted range ranks with the nearest.
"""

from typing import Any, NamedTuple

import numpy as np

from clusterlab._tables.prepare.transforms.protocols import Transform
from clusterlab._tables.scaling import is_constant

COMPACT_STEPS = 5_000


class Ranks(NamedTuple):
    """For each column, its distinct values in order and their ranks."""

    values: list[np.ndarray]
    ranks: list[np.ndarray]

    def forward(self, values: np.ndarray, at: Any) -> np.ndarray:
        return _interpolate(values, self.values[at], self.ranks[at])

    def backward(self, values: np.ndarray, at: Any) -> np.ndarray:
        return _interpolate(values, self.ranks[at], self.values[at])

    def compact(self) -> "Ranks":
        """No rank moves by more than one step, as the values on both sides of each step are kept."""
        compact = Ranks([], [])
        for values, ranks in zip(self.values, self.ranks, strict=True):
            is_step = np.diff(np.floor(ranks * COMPACT_STEPS), prepend=-1, append=-1) != 0
            is_kept = is_step[:-1] | is_step[1:]
            compact.values.append(values[is_kept])
            compact.ranks.append(ranks[is_kept])
        return compact


def fit(block: np.ndarray) -> Ranks:
    fitted = Ranks([], [])
    for cells in block.T:
        values, counts = np.unique(cells, return_counts=True)
        if is_constant(values[0], values[-1]):  # Ranks would blow rounding error up.
            values, counts = values[:1], counts.sum(keepdims=True)
        fitted.values.append(values)
        fitted.ranks.append((np.cumsum(counts) - (counts - 1) / 2) / len(cells))
    return fitted


def _interpolate(values: np.ndarray, known: Any, results: Any) -> np.ndarray:
    if not isinstance(known, list):
        return np.interp(values, known, results)
    return np.column_stack([np.interp(*each) for each in zip(values.T, known, results, strict=True)])


TRANSFORM = Transform(
    "Rank",
    "ranks",
    fit,
    "Ranks give zeros a value, which would fill a sparse matrix. Take logs, or pass a dense array.",
)
