"""Which columns put the rows in groups, and so can be set beside the clusters."""

import numpy as np

from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.describe.color_by import MAX_LEVELS
from clusterlab._tables import Column
from clusterlab._tables.cells.values import Values

MOST_JUDGED_COLUMNS = 200
"""Of a wider table, only the columns that are not measurements are looked at."""


@stage(None)
def grouping_columns(space: FittedSpace) -> tuple[str, ...]:
    """Their labels, with those outside the distance first. The values decide, whatever their type."""
    source, used = space.source, space.prepared.positions
    is_narrow = source.header.width <= MOST_JUDGED_COLUMNS and not source.terms
    marked = {source.column(key) for key in space.settled.categories or ()}
    judged = source.columns if is_narrow else source.left_out()[:MOST_JUDGED_COLUMNS]
    found = marked | {each for each in judged if _groups_rows(each, source.values(each.position), used)}
    in_order = sorted(found, key=lambda column: (column.position in used, column.position))
    return tuple(column.label for column in in_order)


def _groups_rows(column: Column, values: Values, used: np.ndarray) -> bool:
    if column.role == "category":
        return True
    if column.role in ("vectors", "constant", "image"):
        return False
    if column.role == "mostly-empty":  # A sample could miss its few labels.
        codes, levels = values.groups
        n_filled, n_levels = int(np.count_nonzero(codes >= 0)), len(levels)
    else:
        n_filled, n_levels = values.count_in_sample()
    if not 0 < n_levels <= min(MAX_CLUSTERS, n_filled / 2):
        return False
    if values.kind != "number" or column.role in ("identifier", "date"):
        return True
    if column.position in used:
        return n_levels <= MAX_LEVELS // 2  # With more, it is an amount to the scatter's colours too.
    if n_levels <= MAX_LEVELS:
        return True
    # Many classes are numbered 0, 1, 2 and so on, where amounts leave holes.
    distinct = np.unique(values.numbers[np.isfinite(values.numbers)]).astype(np.float64)
    return (
        0 < len(distinct) <= MAX_CLUSTERS and distinct[0] in (0, 1) and bool((np.diff(distinct) == 1).all())
    )
