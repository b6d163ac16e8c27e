"""Numbers that stand for "no answer", such as -999 among temperatures or 9 on a scale from 1 to 5."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np

from clusterlab._tables.cells.column import Column
from clusterlab._tables.kinds.survey import Proposal, Survey, each, named
from clusterlab._tables.wording import cell_text, listing

FAR_BELOW, FAR_ABOVE = (-999, -999.9, -9999, -99999), (999, 999.9, 9999, 99999)
FAR = 5
"""How many times any other value a high code must be, since 999 is also a common price."""
FEWEST_USES = 3
SHORT_CODES, LONG_CODES = (-9, -8, -7, -1, 8, 9), (-99, -98, -88, -77, 77, 88, 97, 98, 99, 998, 999)
"""A short code could be a count's tail, so it counts only on a scale that several columns share."""
FEWEST_ITEMS = 3
LONGEST_SCALE = 10
LEAST_AT_TOP = 0.02
"""A scale's last step is in common use, where a count thins out."""


def is_far_code(numbers: np.ndarray, lowest: float) -> bool:
    return lowest in FAR_BELOW and not np.any((numbers > lowest) & (numbers < lowest / 2))


def propose_gap_codes(table: Survey, given: Collection[int]) -> Iterator[Proposal]:
    """``given`` are the positions of the columns whose codes the user has named."""
    found: dict[Column, set[float]] = defaultdict(set)
    for column, code in [*_far_codes(table), *_codes_on_scales(table)]:
        found[column].add(code)
    if columns := [column for column in table.columns if column in found and column.position not in given]:
        codes = listing([cell_text(code) for code in sorted(set().union(*map(found.__getitem__, columns)))])
        entries = {c.key: tuple(int(x) if x == int(x) else x for x in sorted(found[c])) for c in columns}
        yield Proposal(
            "coded gaps",
            columns,
            True,
            phrase=f"{codes} read as gaps",
            done=f"In {named(columns)}, {codes} stand{'' if ' ' in codes else 's'} for no answer.",
            undo="Count as numbers",
            settings={"na_values": entries},
            undoing={"na_values": each(columns, ())},
        )


def _far_codes(table: Survey) -> Iterator[tuple[Column, float]]:
    for column in table.levels:
        numbers = table.values(column).numbers
        lowest, highest = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
        if is_far_code(numbers, lowest):
            yield column, lowest
        is_repeated = highest in FAR_ABOVE and np.count_nonzero(numbers == highest) >= FEWEST_USES
        if is_repeated and not np.any((numbers < highest) & (numbers > highest / FAR)):
            yield column, highest


def _codes_on_scales(table: Survey) -> Iterator[tuple[Column, float]]:
    by_top: dict[float, list[Column]] = defaultdict(list)
    for column, levels in table.whole.items():
        steps = levels[~np.isin(levels, LONG_CODES)]
        if np.isin(steps[(steps < 0) | (steps > 6)], SHORT_CODES).all() or 8 not in steps:
            steps = steps[~np.isin(steps, SHORT_CODES)]
        if len(steps) > 1 and steps[0] >= 0 and steps[-1] <= LONGEST_SCALE:
            by_top[steps[-1]].append(column)
    for top, columns in by_top.items():
        levels, counts = np.unique([table.cells[column] for column in columns], return_counts=True)
        is_step = (levels >= 0) & (levels <= top)
        is_scale = (
            len(columns) >= FEWEST_ITEMS
            and counts[levels == top].sum() >= LEAST_AT_TOP * counts[is_step].sum()
        )
        # A code stands apart from the steps. So -1 is one only on a scale from 1.
        is_apart = (levels > top + 1) | (levels < levels[is_step][0] - 1)
        is_code = (
            is_apart & np.isin(levels, LONG_CODES + SHORT_CODES * bool(is_scale)) & (counts >= FEWEST_USES)
        )
        if counts[is_code].sum() < counts[is_step].sum():
            yield from (
                (column, float(code))
                for column in columns
                for code in levels[is_code]
                if is_scale or code in table.whole[column]
            )
