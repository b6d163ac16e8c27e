"""A few whole numbers that name categories rather than measure anything."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from clusterlab._tables.cells.column import Column
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.survey import (
    FEW_VALUES,
    Proposal,
    Survey,
    is_whole,
    leaving_out,
    named,
)
from clusterlab._tables.statistics import explained_by
from clusterlab._tables.wording import cell_text, is_plural, listing

CODE_NAME = re.compile(
    r"(.* )?(?<!per )(?<!of )(?<!by )(code|cd|type|kind|category|segment|status|region|zone"
    r"|district|state|country|county|city|site|branch|store|shop|channel|source|department|dept|sex|gender"
    r"|race|ethnicity|religion|occupation|industry|sector|brand|colou?r|batch|cluster|group)"
)
ROWS_PER_CODE = 5
TREND = 0.2  # The share of another column's variance that a quantity's straight line explains.


class Code(Kind):
    """``categories`` marks such columns, so that they enter by their levels if asked for."""

    name = "code"

    @classmethod
    def propose(cls, table: Survey) -> Iterator[Proposal]:
        codes = _suspects(table)
        # Numbers in a row from 1 may as well be a rating or a count, unless the name tells or there are two.
        sure = [
            c
            for c, levels in codes.items()
            if CODE_NAME.fullmatch(c.words) or (len(levels) == 2 and not is_plural(c.words))
        ]
        for columns in filter(None, (sure, [column for column in codes if column not in sure])):
            question = f"{named(columns)} hold only a few whole numbers, and may be codes."
            if len(columns) == 1:
                question = f"{named(columns)} holds only {_describe(codes[columns[0]])}, and may be a code."
            why = "as numbers that only name categories"
            yield leaving_out("codes", columns, "code", why, columns is sure, question, categories=True)


def _suspects(table: Survey) -> dict[Column, np.ndarray]:
    """Each column that may be a code, and its values. Flags, ratings, counts and doses are not."""
    most = min(FEW_VALUES, len(table.sample) // ROWS_PER_CODE)
    few_valued = {column: levels for column, levels in table.whole.items() if len(levels) <= most}
    if len(few_valued) == len(table.columns):  # A table of nothing else is meant as it is.
        return {}
    codes, ranges = {}, Counter((levels[0], levels[-1]) for levels in table.whole.values())
    for column, sampled in table.open(few_valued):
        if _shares_a_scale(sampled, ranges) or not is_whole(values := table.present(column)):
            continue
        levels, counts = np.unique(values, return_counts=True)
        is_named = CODE_NAME.fullmatch(column.words) and levels[0] >= 0 and levels[-1] > 1
        if (
            len(levels) <= most
            and (is_named or _looks_coded(levels, counts))
            and not _has_trend(column, table)
        ):
            codes[column] = levels
    return codes


def _shares_a_scale(levels: np.ndarray, ranges: Counter[tuple[float, float]]) -> bool:
    """Whether several columns have this range, as a questionnaire's items do, or this and one more step."""
    lowest, highest = levels[0], levels[-1]
    # Two codes often have the same two or three values by chance, but seldom the same five.
    return any(
        ranges[low, high] >= max(2, 6 - (high - low))
        for low, high in [(lowest, highest), (lowest - 1, highest), (lowest, highest + 1)]
        if (low, high) == (lowest, highest) or len(levels) >= 4
    )


def _looks_coded(levels: np.ndarray, counts: np.ndarray) -> bool:
    if levels[0] < 0:
        return False
    if len(levels) == 2:  # The distance treats 0 and 1 as it should. Only its effect can be wrong.
        return bool(0 < levels[0] == levels[1] - 1)
    if levels[0] > 1:
        # Codes that do not count from the start are long and arbitrary, like 101, 205 and 317.
        is_round = np.gcd.reduce(levels.astype(np.int64)) % 5 == 0
        is_alike = len(cell_text(levels[0])) == len(cell_text(levels[-1])) >= 3
        return bool(is_alike and not is_round)
    if levels[-1] - levels[0] >= 1.5 * len(levels):  # Doses and times spread out as they grow.
        return False
    if len(levels) == 3 and levels[0] == 1:
        return True
    return not _has_one_peak(counts)


def _has_one_peak(counts: np.ndarray) -> bool:
    """Whether counts rise and then fall, as those of a count or a rating do, by more than chance would."""
    # The square root of a count has a standard deviation of about a half, whatever its size.
    roots, peak = np.sqrt(counts), int(counts.argmax())
    slopes = (roots[: peak + 1], roots[peak:][::-1])
    dip = max((np.maximum.accumulate(slope) - slope).max() for slope in slopes)
    rise = roots[peak] - min(roots[0], roots[-1])
    is_clear = rise > min(2.5, roots[peak] / 2.5) and rise > roots[peak] / 4
    return bool(is_clear and dip < max(1.5, 0.2 * rise))


def _has_trend(column: Column, table: Survey) -> bool:
    """Whether another measurement climbs or falls steadily along this one, which then has an order."""
    # With fewer steps, any three groups may happen to lie in a line.
    if len(table.levels[column]) < 4:
        return False
    others, own = table.centred([c for c in table.levels if c != column]), table.centred([column])[:, 0]
    straight, any_shape = (own @ others) ** 2, explained_by(np.unique(own, return_inverse=True)[1], others)
    return bool(straight.max(initial=0) >= TREND and straight.sum() >= 0.75 * any_shape.sum())


def _describe(levels: np.ndarray) -> str:
    if len(levels) <= 4:
        return listing([cell_text(level) for level in levels])
    return f"{len(levels)} whole numbers from {cell_text(levels[0])} to {cell_text(levels[-1])}"
