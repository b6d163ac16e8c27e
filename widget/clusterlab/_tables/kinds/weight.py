"""A survey's weights. They say how many people a row stands for, and nothing of what those are like.

A column named "weight" is usually a measurement, and "sample weight" may be a specimen's, in grams.
"""

import re
from collections.abc import Iterator

import numpy as np

from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.survey import (
    Proposal,
    Survey,
    leaving_out,
    named,
)

WEIGHT = r"(weights?|wt|wgt|wght)\d*"
SURE_NAME = re.compile(
    rf"(.* )?(survey|sampling|design|post ?strat\w*|raking|raked|replicate|probability) ?{WEIGHT}( .*)?"
    r"|[pa]weight|fnlwgt|perwt|hhwt|pspwght|dweight|wtfinl"
)
LIKELY_NAME = re.compile(rf"((sample|case|person|household|respondent|row|obs|final|norm\w*) ?){WEIGHT}")
ANY_NAME = re.compile(rf"(.* )?{WEIGHT}")
NEAR_ONE, AT_ONE = 2.0, 1.001
"""Weights are made to average about 1, and when they are normalised, exactly. These are factors from it."""


class Weight(Kind):
    name, reason, is_offered = "weight", "survey weights", True
    describes = False

    @classmethod
    def propose(cls, table: Survey) -> Iterator[Proposal]:
        verdicts = {
            column: _judge(column.words, table.present(column))
            for column, levels in table.open(table.levels)
            if levels[0] >= 0
            and any(name.fullmatch(column.words) for name in (SURE_NAME, LIKELY_NAME, ANY_NAME))
        }
        for is_sure in (True, False):
            if columns := [column for column, verdict in verdicts.items() if verdict is is_sure]:
                question = f"{named(columns)} may hold a survey's weights, not measurements."
                yield leaving_out(
                    "weights", columns, "weight", "as a survey's weights", is_sure, question, kinds=cls.name
                )


def _judge(words: str, numbers: np.ndarray) -> bool | None:
    """Whether they are surely weights, or None if there is no reason to ask."""
    mean = numbers.mean()
    factor = max(mean, 1 / mean) if numbers.min() < 1 < numbers.max() else np.inf
    if SURE_NAME.fullmatch(words) or factor <= AT_ONE:
        return True
    return bool(factor <= NEAR_ONE) if LIKELY_NAME.fullmatch(words) else None
