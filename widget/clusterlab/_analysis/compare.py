"""Set one labelling against another, and read labels that came from elsewhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from clusterlab._methods.agreement import adjusted_rand_index, contingency_table
from clusterlab._tables import Source, read_source

MOST_LEVELS = 1000


@dataclass(frozen=True)
class Comparison:
    """A cross-table of the rows that both sides label.

    Attributes
    ----------
    clusters
        The cluster of each table row. Noise, -1, comes last and matches nothing.
    levels, codes
        The other side's level, and its code, for each table column: matched ones first, in their rows' order.
    counts
        ``counts[row][column]``.
    matched
        The (row, column) cells of the one-to-one match that covers most rows.
    n_disputed
        How many of the ``n_compared`` rows are outside those cells.
    """

    clusters: tuple[int, ...]
    levels: tuple[str, ...]
    codes: tuple[int, ...]
    counts: tuple[tuple[int, ...], ...]
    matched: tuple[tuple[int, int], ...]
    adjusted_rand_index: float
    n_compared: int
    n_disputed: int
    _cells: np.ndarray = field(repr=False, compare=False)  # Each prepared row's flat cell, or -1.

    def cell_mask(self, row: int, column: int) -> np.ndarray:
        """Which prepared rows are counted in ``counts[row][column]``."""
        if not (0 <= row < len(self.clusters) and 0 <= column < len(self.levels)):
            raise ValueError(f"The table has no cell in row {row}, column {column}.")
        return self._cells == row * len(self.levels) + column

    def disputed_mask(self) -> np.ndarray:
        return ~np.isin(self._cells, [-1, *(row * len(self.levels) + column for row, column in self.matched)])


def compare(labels: np.ndarray, other: np.ndarray, other_levels: Sequence[str]) -> Comparison:
    """Rows for which ``other`` is -1 are left out. Noise in ``labels`` counts as one more group."""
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

    pairs = zip(*linear_sum_assignment(counts[:n_clusters], maximize=True), strict=True)
    match = {int(code): int(row) for row, code in pairs if counts[row, code]}
    codes = [*match, *(code for code in np.flatnonzero(counts.any(axis=0)).tolist() if code not in match)]
    column_of = np.zeros(len(other_levels), np.intp)
    column_of[codes] = range(len(codes))
    return Comparison(
        clusters=tuple(clusters),
        levels=tuple(other_levels[code] for code in codes),
        codes=tuple(codes),
        counts=tuple(map(tuple, counts[:, codes].tolist())),
        matched=tuple((row, column) for column, row in enumerate(match.values())),
        adjusted_rand_index=adjusted_rand_index(labels[is_compared], other[is_compared]),
        n_compared=int(counts.sum()),
        n_disputed=int(counts.sum() - sum(counts[row, code] for code, row in match.items())),
        _cells=np.where(is_compared, rows * len(codes) + column_of[other], -1),
    )


def read_labels(labels: Any, source: Source) -> tuple[np.ndarray, list[str]]:
    """A code for each input row and the levels, from a column's name or from one label for each row.

    Missing labels and negative numbers, which other tools give to noise, have code -1.
    """
    is_name = isinstance(labels, str | int | np.integer) or (
        isinstance(labels, tuple) and source.header.find(labels) is not None
    )
    if is_name:
        holder, column = source, source.column(labels)
    else:
        holder = _read_one_column(labels, source)
        column = holder.columns[0]
    codes, levels = holder.groups(column)
    if holder.values(column.position).kind == "number" and any("." in level for level in levels):
        fraction = next(level for level in levels if "." in level)
        raise ValueError(f"labels must be whole numbers or text, but one is {fraction}.")
    codes = codes[source.align(holder)]
    is_cluster = np.array([not re.fullmatch(r"-\d+", level) for level in levels], bool)
    is_cluster &= np.bincount(codes[codes >= 0], minlength=len(levels)) > 0
    if not is_cluster.any():
        raise ValueError("labels has no clusters: every label is missing or noise (-1).")
    renumbered = np.append(np.where(is_cluster, np.cumsum(is_cluster) - 1, -1), -1)
    return renumbered[codes], [level for level, is_kept in zip(levels, is_cluster, strict=True) if is_kept]


def _read_one_column(labels: Any, source: Source) -> Source:
    advice = f"Give one label for each of the {source.n_rows_in_full:,} rows, or the name of a column."
    try:
        holder = read_source(labels)
    except (TypeError, ValueError) as error:
        raise type(error)(f"labels cannot be read. {advice}") from error
    if holder.header.width != 1:
        raise ValueError(f"labels has {holder.header.width:,} columns. {advice}")
    if holder.n_rows_in_full != source.n_rows_in_full and holder.n_rows != source.n_rows:
        raise ValueError(f"labels has {holder.n_rows_in_full:,} values. {advice}")
    return holder
