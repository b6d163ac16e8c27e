"""Answers with an order, such as from "Disagree" to "Agree". Each enters by its rank."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from clusterlab._tables.cells.column import Column
from clusterlab._tables.cells.number_text import PLACEHOLDER
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.category import MOST_TEXT_LEVELS, is_attribute, meaning
from clusterlab._tables.kinds.survey import (
    Proposal,
    Survey,
    each,
    named,
)
from clusterlab._tables.wording import cell_text, quoted_listing

# The usual scales of questionnaires, lowest first. The wordings of one step are parted by slashes.
SCALES = [
    "strongly disagree/completely disagree, disagree, somewhat disagree/slightly disagree, "
    "neutral/neither/neither agree nor disagree/undecided, somewhat agree/slightly agree, agree, "
    "strongly agree/completely agree",
    "extremely dissatisfied, very dissatisfied/very unsatisfied, dissatisfied/unsatisfied, "
    "somewhat dissatisfied, neutral/neither satisfied nor dissatisfied, somewhat satisfied, satisfied, "
    "very satisfied, extremely satisfied",
    "extremely unlikely, very unlikely, unlikely, somewhat unlikely, neutral/neither likely nor unlikely, "
    "somewhat likely, likely, very likely, extremely likely",
    "not at all important/not important, slightly important, somewhat important/moderately important, "
    "important, very important, extremely important",
    "never, almost never, rarely/seldom, occasionally, sometimes, often/frequently, very often/usually, "
    "almost always, always",
    "not at all, a little/slightly, somewhat, moderately, quite a bit, a lot/very/very much, extremely",
    "terrible, very poor/very bad, poor/bad, fair, average/okay/neutral, good, very good, excellent",
    "very low, low, medium/moderate/average, high, very high",
]
NO_ANSWER = re.compile(
    r"(i )?(don'?t|do not) know|not sure|unsure|no (answer|opinion|response)|refused|not applicable"
    r"|prefer not to (say|answer)"
)
FEWEST_STEPS = 3
"""Two levels are as far apart in either order."""
FEWEST_ITEMS = 3
"""So many ordered columns are a questionnaire. One or two may be bins, or only an enum."""


@dataclass(frozen=True)
class Ordered(Kind):
    order: tuple[str, ...]

    name, is_offered, needs = "ordered", True, f"text with 2 to {MOST_TEXT_LEVELS} levels"

    def __post_init__(self) -> None:
        if not 1 < len(self.order) == len({*map(meaning, self.order)}):
            raise ValueError("its order must list two or more levels, each once")

    @classmethod
    def propose_reading(cls, table: Survey) -> Iterator[Proposal]:
        categories = [column for column in table.left_out if table.is_open(column) and is_attribute(column)]
        orders = {
            c: order for c in categories if len(order := _evident_order(table.values(c))) >= FEWEST_STEPS
        }
        if columns := [*orders]:
            enters = len(columns) >= min(FEWEST_ITEMS, len(table.columns) + 1)
            yield Proposal(
                "ordered answers",
                columns,
                True,
                phrase="answers by rank",
                done=f"The answers in {named(columns)} count by their rank.",
                undo="Ignore the order",
                settings={
                    "kinds": {
                        c.key: cls.name if table.values(c).declared_order else orders[c] for c in columns
                    }
                },
                undoing={"kinds": each(columns, "category")},
                enters=enters or None,
            )

    @classmethod
    def is_plausible(cls, column: Column, values: Values) -> bool:
        return not column.usable and cls.can_read(values)

    @classmethod
    def can_read(cls, values: Values) -> bool:
        is_short_list = values.kind == "text" and len(set(values.sample)) <= MOST_TEXT_LEVELS
        return is_short_list and 1 < len(values.groups[1]) <= MOST_TEXT_LEVELS

    @classmethod
    def fit(cls, values: Values, option: Any = None) -> Self:
        if option is not None:
            return cls(tuple(cell_text(level).strip() for level in option))
        return cls(_evident_order(values) or _answers(values.groups[1]))

    def read(self, values: Values) -> Values:
        """An answer that has no place in the order is a gap."""
        codes, levels = values.groups
        ranks = {meaning(level): rank for rank, level in enumerate(self.order, 1)}
        numbers = np.array([*(ranks.get(meaning(level), np.nan) for level in levels), np.nan])
        if (answers := _answers(levels)) and np.isnan(numbers).all():
            raise ValueError(f"it has {quoted_listing(answers)}, and none of {quoted_listing(self.order)}")
        return values.with_numbers(numbers[codes])

    def spell(self, value: float, digits: str) -> str:
        return f"{digits} ({self._level(round(value))})"

    def clause(self, is_above: bool, bound: float, digits: str) -> str:
        rank = math.floor(bound) + 1 if is_above else math.ceil(bound) - 1
        if rank == (len(self.order) if is_above else 1):
            return f'is "{self._level(rank)}"'
        return f'at {"least" if is_above else "most"} "{self._level(rank)}"'

    def _level(self, rank: int) -> str:
        return self.order[min(max(rank, 1), len(self.order)) - 1]


def _answers(levels: Sequence[str]) -> tuple[str, ...]:
    """Without those that decline to answer, and with one spelling of each. "None" is an answer."""
    spelled = {meaning(level): level for level in reversed(levels)}
    return tuple(level for level in levels if spelled[meaning(level)] == level and not _declines(level))


def _declines(level: str) -> bool:
    words = level.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return words != "none" and bool(NO_ANSWER.fullmatch(words) or PLACEHOLDER.fullmatch(words))


def _evident_order(values: Values) -> tuple[str, ...]:
    """The order that its type declares, or that of the known scale which has all of its answers."""
    if values.kind != "text" or values.declared_order:
        return _answers(values.declared_order)
    answers = _answers(values.groups[1])
    for scale in SCALES:
        steps = {word: step for step, words in enumerate(scale.split(", ")) for word in words.split("/")}
        by_step = {steps.get(str(meaning(answer)), -1): answer for answer in answers}
        if -1 not in by_step and len(by_step) == len(answers):
            return tuple(by_step[step] for step in sorted(by_step))
    return ()
