"""A column of the table as the colours of the points."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._tables import Column, Source

MAX_LEVELS = 20
SHADES = 64


@dataclass(frozen=True, eq=False)
class ColumnColors:
    label: str
    codes: np.ndarray
    """A level or a shade for each row, with -1 for the rest."""
    levels: list[str]
    """The categories; for a measurement, the values at the two ends of the shades."""
    is_continuous: bool
    rest: str = "missing"
    """What the rows with no level are called."""


def color_by_column(space: FittedSpace, name: Any) -> ColumnColors:
    source, column, rows = space.source, space.source.column(name), space.prepared.rows
    if column.usable and column.role != "ordered" and column.key not in (space.settled.categories or ()):
        values = source.numbers(column)[rows]
        known = np.isfinite(values)
        if len(np.unique(values[known])) > MAX_LEVELS // 2:
            low, high = values[known].min(), values[known].max()
            shades = np.where(known, (values - low) / (high - low) * (SHADES - 1), -1).round()
            return ColumnColors(column.label, shades.astype(np.int16), [f"{low:.4g}", f"{high:.4g}"], True)
    codes, levels = commonest_groups(source, column, rows, MAX_CLUSTERS + 1)
    if len(levels) <= MAX_CLUSTERS:
        return ColumnColors(column.label, codes, levels, False)
    # The pooled levels are no group, so they go grey with the gaps.
    codes, (*levels, pooled) = commonest_groups(source, column, rows)
    rest = f"{pooled}, or missing" if codes.min() < 0 else pooled
    return ColumnColors(column.label, np.where(codes < len(levels), codes, -1), levels, False, rest)


def commonest_groups(
    source: Source, column: Column, rows: np.ndarray, most: int = MAX_LEVELS
) -> tuple[np.ndarray, list[str]]:
    """A column's categories on these rows. Past the ``most``, the rarest are pooled."""
    codes, levels = source.groups(column)
    codes = codes[rows]
    sizes = np.bincount(codes[codes >= 0], minlength=len(levels))
    n_used = np.count_nonzero(sizes)
    n_kept = n_used if n_used <= most else most - 1
    kept = np.sort(np.argsort(-sizes, kind="stable")[:n_kept])
    recoded = np.append(np.full(len(levels), n_kept), -1)  # The last entry serves code -1.
    recoded[kept] = np.arange(n_kept)
    pooled = [f"{n_used - n_kept:,} others"] if n_used > n_kept else []
    return recoded[codes], [levels[code] for code in kept] + pooled
