"""What the leaves of a tree are called."""

from typing import Any

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.describe.color_by import color_by_column


def leaf_names(space: FittedSpace, color_by: Any) -> list[str]:
    """Each kept row's name, with its category if one colours the rows. A mere number gives way to that."""
    source, rows = space.source, space.prepared.rows
    names = source.row_names(rows)
    if color_by is None or color_by_column(space, color_by).is_continuous:
        return names
    return list(map(_combined, names, map(str.strip, source.cells(color_by, rows))))


def _combined(name: str, level: str) -> str:
    if not level or level in (name, name.rpartition(" (")[0]):
        return name
    return level if name.startswith("Row ") else f"{name} · {level}"
