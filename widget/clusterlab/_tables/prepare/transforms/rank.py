"""Each value's rank as a share of the rows. Ties get the mean of their ranks.

A new value is interpolated between its neighbours, and one beyond the fitted range ranks with the nearest.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from clusterlab._tables.prepare.transforms.protocols import Transform
from clusterlab._tables.scaling import is_constant

COMPACT_STEPS = 5_000


class Ranks(NamedTuple):
    """For each column, its distinct values in order and their ranks."""

    values: list[np.ndarray]
    ranks: list[np.ndarray]
    counts: Sequence[np.ndarray] = ()
    """How many rows have each value. A saved model has none."""

    def level(self, block: Any) -> None:
        return None

    def forward(self, values: np.ndarray, at: Any) -> np.ndarray:
        return _interpolate(values, self.values[at], self.ranks[at])

    def backward(self, values: np.ndarray, at: Any) -> np.ndarray:
        return _interpolate(values, self.ranks[at], self.values[at])

    def compact(self, fewest_rows: int) -> tuple["Ranks", float]:
        """No rank moves by more than one step, as the values on both sides of each step are kept."""
        compact = Ranks([], [])
        for column in zip(self.values, self.ranks, self.counts, strict=True):
            values, ranks = _pool(*column, fewest_rows) if fewest_rows > 1 else column[:2]
            is_step = np.diff(np.floor(ranks * COMPACT_STEPS), prepend=-1, append=-1) != 0
            is_kept = is_step[:-1] | is_step[1:]
            compact.values.append(values[is_kept])
            compact.ranks.append(ranks[is_kept])
        return compact, 0


def fit(block: np.ndarray) -> Ranks:
    fitted = []
    for cells in block.T:
        values, counts = np.unique(cells, return_counts=True)
        if is_constant(values[0], values[-1]):  # Ranks would blow rounding error up.
            values, counts = values[:1], counts.sum(keepdims=True)
        fitted.append((values, (np.cumsum(counts) - (counts - 1) / 2) / len(cells), counts))
    return Ranks(*map(list, zip(*fitted, strict=True)))


def _pool(values: np.ndarray, ranks: np.ndarray, counts: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """The mean value and rank of each run of ``size`` rows. The last run takes the rows that are left."""
    cells, starts = np.repeat(values, counts), np.arange(0, max(1, counts.sum() - size + 1), size)
    lengths = np.diff(starts, append=len(cells))
    means = np.add.reduceat(cells, starts) / lengths
    means, firsts = np.unique(np.clip(means, cells[starts], cells[starts + lengths - 1]), return_index=True)
    return means, (np.add.reduceat(np.repeat(ranks, counts), starts) / lengths)[firsts]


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
