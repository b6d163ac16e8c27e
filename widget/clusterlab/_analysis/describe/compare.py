"""Set one labelling against another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from clusterlab._methods.agreement import adjusted_rand_index, contingency_table

MOST_LEVELS = 1000


@dataclass(frozen=True)
class Comparison:
    """A cross-table of the rows that both sides label.

    Attributes
    ----------
    clusters
        The cluster of each table row. Noise, -1, comes last and matches only noise.
    levels, codes
        The other side's level, and its code, for each table column: matched ones first, in their rows' order.
    counts
        ``counts[row][column]``.
    gaps
        For each table row, how many of its rows the other side does not label. They are not compared.
    matched
        The (row, column) cells of the one-to-one match that covers most rows.
    n_disputed
        How many of the ``n_compared`` rows are outside those cells.
    """

    clusters: tuple[int, ...]
    levels: tuple[str, ...]
    codes: tuple[int, ...]
    counts: tuple[tuple[int, ...], ...]
    gaps: tuple[int, ...]
    matched: tuple[tuple[int, int], ...]
    adjusted_rand_index: float
    n_compared: int
    n_disputed: int

    def rows_in(self, cell: Sequence[int] | None, labels: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The rows in a (row, column) cell, where gaps follow the last column; with None, the disputed."""
        if cell is None:
            code_of = np.full(len(self.clusters), -1)  # Noise is last here, so label -1 finds it.
            code_of[[row for row, _ in self.matched]] = [self.codes[column] for _, column in self.matched]
            return (other >= 0) & (other != code_of[labels])
        row, column = cell
        if not (0 <= row < len(self.clusters) and 0 <= column <= len(self.levels)):
            raise ValueError(f"The table has no cell in row {row}, column {column}.")
        return (labels == self.clusters[row]) & (other == (*self.codes, -1)[column])


def compare(
    labels: np.ndarray, other: np.ndarray, other_levels: Sequence[str], noise: int | None = None
) -> Comparison:
    """Rows for which ``other`` is -1 are counted apart. Noise is a group that matches only ``noise``."""
    if len(other_levels) > MOST_LEVELS:
        raise ValueError(
            f"There are {len(other_levels):,} groups to compare with, and the limit is {MOST_LEVELS:,}. "
            "Choose a column of categories."
        )
    is_compared = other >= 0
    if not is_compared.any():
        raise ValueError("None of the clustered rows has a label to compare with. Choose another column.")
    n_clusters = int(labels.max()) + 1
    clusters = [*range(n_clusters), *([-1] if labels.min() < 0 else [])]
    rows = np.where(labels < 0, n_clusters, labels).astype(np.intp)
    counts = contingency_table(rows, other, (len(clusters), len(other_levels)))

    is_noise = np.arange(len(other_levels)) == noise
    pairable = counts * (np.less(clusters, 0)[:, None] == is_noise)
    pairs = zip(*scipy.optimize.linear_sum_assignment(pairable, maximize=True), strict=True)
    match = {int(code): int(row) for row, code in pairs if pairable[row, code]}
    codes = [*match, *(code for code in np.flatnonzero(counts.any(axis=0)).tolist() if code not in match)]
    return Comparison(
        clusters=tuple(clusters),
        levels=tuple(other_levels[code] for code in codes),
        codes=tuple(codes),
        counts=tuple(map(tuple, counts[:, codes].tolist())),
        gaps=tuple(np.bincount(rows[~is_compared], minlength=len(clusters)).tolist()),
        matched=tuple((row, column) for column, row in enumerate(match.values())),
        adjusted_rand_index=adjusted_rand_index(labels[is_compared], other[is_compared]),
        n_compared=int(counts.sum()),
        n_disputed=int(counts.sum() - sum(counts[row, code] for code, row in match.items())),
    )
