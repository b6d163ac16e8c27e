"""A column of 0 and 1, or a count that hardly has more values than that.

Splitting a two-valued column removes all of its variance, and splitting a bell curve only 64%. So once they
are standardised, flags make the clusters whether or not they mean anything.
"""

from collections.abc import Iterator

import numpy as np

from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.survey import (
    FEW_VALUES,
    WIDE,
    Proposal,
    Survey,
    leaving_out,
)
from clusterlab._tables.statistics import explained_by

LOPSIDED = 0.75
"""With one value in this share of the rows, a count has no spread between its quartiles."""
NEARLY_ALL = 0.9
"""With 0, 1 or 2 in this share, it parts the rows into a few slabs, which methods then take for groups."""
BORNE_OUT = 0.2
"""The share of a measurement's variance between a flag's two groups that shows them to be real."""
FEWEST_AMOUNTS, LEAST_SHARE_OF_AMOUNTS = 2, 0.2
"""With fewer measurements of many values, the flags are what the user means to cluster."""


class Flag(Kind):
    name = "flag"

    @classmethod
    def propose(cls, table: Survey) -> Iterator[Proposal]:
        takes_counts = len(table.columns) < WIDE
        if not takes_counts and len(table.whole) == len(
            table.levels
        ):  # Among many counts, a rare one is no flag.
            return
        found = {column: _as_flag(table.cells[column], takes_counts) for column in table.whole}
        flags = {column: is_set for column, is_set in found.items() if is_set is not None}
        amounts = [c for c, levels in table.levels.items() if len(levels) > FEW_VALUES and c not in flags]
        if not flags or len(amounts) < max(FEWEST_AMOUNTS, LEAST_SHARE_OF_AMOUNTS * len(table.columns)):
            return
        # By ranks, so that no long tail hides a difference.
        ranks = np.column_stack(
            [np.sort(cells).searchsorted(cells) for cells in table.centred(amounts).T]
        ).astype(float)
        columns = [c for c in flags if table.is_open(c) and explained_by(flags[c], ranks).max() < BORNE_OUT]
        if columns:
            why = "since a column with only two or three common values would make the clusters alone"
            yield leaving_out("repeated column", columns, "flag", why, True, question="")


def _as_flag(cells: np.ndarray, takes_counts: bool) -> np.ndarray | None:
    """1 for the rows that differ from the commonest value, and -1 for gaps, if the column is like a flag."""
    levels, counts = np.unique(cells[is_known := np.isfinite(cells)], return_counts=True)
    shares = counts / counts.sum()
    is_coarse = shares.max() >= LOPSIDED or (levels[0] == 0 and shares[levels <= 2].sum() >= NEARLY_ALL)
    if levels.tolist() != [0, 1] and not (takes_counts and is_coarse):
        return None
    return np.where(is_known, cells != levels[counts.argmax()], -1)
