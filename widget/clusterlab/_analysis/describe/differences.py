"""The figures by which a column differs between a group and the rest.

They come from every kept row, in the table's own units. Like pandas, they leave out the column's gaps.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.describe.describers import Describer, read_levels, whole_columns
from clusterlab._analysis.describe.digits import number_text, pair_texts, percent_text, roundest, short_end
from clusterlab._analysis.describe.groups import Groups, sums_of_others
from clusterlab._analysis.describe.markers import GAPS, MIDDLE
from clusterlab._arrays import group_sums, row_spans
from clusterlab._cached import cached
from clusterlab._kernels.progress import checkpoint
from clusterlab._tables import Column
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.category import MISSING

Measure = Literal["mean", "median", "rate"]
Figures = tuple[str | None, Measure, Iterable[float]]
"""A level, a measure, and the figures of the group and the rest."""


@dataclass(frozen=True)
class Marker:
    """A group's figure for one column, and the rest's. ``shown`` has both, with enough digits to differ.

    A rate is the share of rows with ``level``, or with 1 if there is no level.
    """

    column: str
    level: str | None
    measure: Measure
    value: float | None
    rest: float | None
    shown: tuple[str, str]
    strength: float

    @property
    def sentence(self) -> str:
        subject = self.level if self.measure == "rate" else self.measure
        return f"{f'{subject}: ' if subject else ''}{self.shown[0]} against {self.shown[1]}"


def make_marker(
    column: str,
    level: str | None,
    measure: Measure,
    pair: Iterable[float],
    strength: float,
    words: Kind | None = None,
) -> Marker:
    value, rest = pair
    shown = (percent_text(value), percent_text(rest)) if measure == "rate" else pair_texts(value, rest)
    if words and measure != "rate":
        shown = _spell(words, value, shown[0]), _spell(words, rest, shown[1])
    figures = [float(each) if np.isfinite(each) else None for each in (value, rest)]
    return Marker(column, level, measure, figures[0], figures[1], shown, float(strength))


def _spell(words: Kind, value: float, digits: str) -> str:
    return words.spell(value, digits) if np.isfinite(value) else digits


class Question(NamedTuple):
    """``aspect`` and ``strength`` are as in a ``Ranking``."""

    describer: Describer
    group: int
    aspect: int
    strength: float = 0.0


def answer(space: FittedSpace, groups: Groups, questions: Iterable[Question]) -> dict[Question, Marker]:
    """Each column is read once, however many groups ask about it."""
    asked = defaultdict(list)
    for question in questions:
        asked[question.describer].append(question)
    return {
        question: make_marker(describer.label, *tally.compare(question), question.strength, describer.words)
        for describer, tally in tallies(space, groups, list(asked))
        for question in asked[describer]
    }


def tallies(
    space: FittedSpace, groups: Groups, describers: list[Describer]
) -> Iterator[tuple[Describer, "NumberTally | LevelTally"]]:
    columns = sorted((each.column for each in describers if each.is_numeric), key=lambda each: each.position)
    sums = dict(zip(columns, _sum_columns(space, groups, columns).T, strict=True))
    numbers = whole_columns(space, [each.column for each in describers if each.is_numeric])
    for describer in describers:
        checkpoint()
        if describer.is_numeric:
            yield describer, NumberTally(next(numbers), groups, sums[describer.column])
        else:
            yield describer, LevelTally(*read_levels(space, describer.column), groups)


def _sum_columns(space: FittedSpace, groups: Groups, columns: list[Column]) -> np.ndarray:
    """By blocks of rows, since reading an array one column at a time is several times slower."""
    sums, positions = np.zeros((groups.n_groups + 1, len(columns))), np.array([c.position for c in columns])
    is_term = np.array([column.position in space.source.terms for column in columns], bool)
    for some, spans in (
        (is_term, [slice(None)]),
        (~is_term, row_spans(space.n_rows, len(columns) or 1, 1 << 19)),
    ):
        for span in spans if some.any() else ():
            checkpoint()
            block = space.source.gather(positions[some], space.prepared.rows[span])
            with np.errstate(all="ignore"):
                sums[:, some] += group_sums(block, groups.codes[span], len(sums))
    return sums


def rates(hits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A row for each group, with its own ratio and the rest's. The inputs end with the rows in no group."""
    with np.errstate(all="ignore"):
        return np.column_stack([hits[:-1] / sizes[:-1], sums_of_others(hits) / sums_of_others(sizes)])


class LevelTally:
    def __init__(self, codes: np.ndarray, levels: list[str], groups: Groups) -> None:
        self.levels, self._table = levels, groups.count_levels(codes, len(levels))
        self.counts = self._table[:, :-1]
        self._known = self.counts.sum(axis=1)

    def shares(self, level: int) -> np.ndarray:
        return rates(self.counts[:, level], self._known)

    def compare(self, question: Question) -> Figures:
        if question.aspect == GAPS:
            return MISSING, "rate", rates(self._table[:, -1], self._table.sum(axis=1))[question.group]
        return self.levels[question.aspect], "rate", self.shares(question.aspect)[question.group]


class NumberTally:
    def __init__(self, values: np.ndarray, groups: Groups, sums: np.ndarray) -> None:
        """``sums`` are by group, and are not finite where there are gaps."""
        self._stored, self._groups = values, groups
        self._sizes = np.append(groups.sizes, len(values) - groups.sizes.sum())
        self._known, self._has_gaps = self._sizes, not np.isfinite(sums).all()
        if self._has_gaps:
            is_known = np.isfinite(self._values)
            self._known = self._count(is_known)
            sums = np.bincount(groups.codes, np.where(is_known, self._values, 0), len(sums))
        self.means = rates(sums, self._known)

    def compare(self, question: Question) -> Figures:
        group = question.group
        if question.aspect == GAPS:
            return MISSING, "rate", rates(self._sizes - self._known, self._sizes)[group]
        if question.aspect == MIDDLE:
            return self._compare_range(group, question.describer.words)
        if question.describer.is_skewed:
            return None, "median", self.medians(group)
        return None, "rate" if question.describer.kind == "flag" else "mean", self.means[group]

    @cached
    def _values(self) -> np.ndarray:
        return np.ascontiguousarray(self._stored, np.float64)

    def medians(self, group: int) -> tuple[float, float]:
        """The rest's comes from the sorted whole, since sorting the rest for each group would be slow."""
        own, whole = self._sorted_group(group), self._sorted

        def n_others_below(value: float) -> int:
            return int(whole.searchsorted(value) - own.searchsorted(value))

        n_others = len(whole) - len(own)
        others = [whole[at + bisect_right(own, at, key=n_others_below)] for at in _middles(n_others)]
        return _midpoint([own[at] for at in _middles(len(own))]), _midpoint(others)

    def _compare_range(self, group: int, words: Kind) -> Figures:
        """Round ends, which count as inside, around at least four in five of the group's rows."""
        own = self._sorted_group(group)
        tail = len(own) // 10
        low, high = roundest(own[tail // 2], own[tail]), roundest(own[-1 - tail], own[-1 - tail // 2])
        inside = self._count((self._stored >= low) & (self._stored <= high))
        below = self._sorted[: self._sorted.searchsorted(low)].max(initial=-np.inf)
        above = self._sorted[self._sorted.searchsorted(high, "right") :].min(initial=np.inf)
        ends = short_end(low, float(below)), short_end(high, float(above))
        span = " to ".join(dict.fromkeys(words.spell(end, number_text(end)) for end in ends))
        return span, "rate", rates(inside, self._known)[group]

    @cached
    def _sorted(self) -> np.ndarray:
        return np.sort(self._values[np.isfinite(self._values)] if self._has_gaps else self._values)

    def _sorted_group(self, group: int) -> np.ndarray:
        own = self._values[self._groups.members[group]]
        return np.sort(own[np.isfinite(own)] if self._has_gaps else own)

    def _count(self, mask: np.ndarray) -> np.ndarray:
        return np.bincount(self._groups.codes[mask], minlength=len(self._sizes))


def _middles(length: int) -> list[int]:
    return [(length - 1) // 2, length // 2] if length else []


def _midpoint(pair: list[float]) -> float:
    return pair[0] / 2 + pair[1] / 2 if pair else np.nan
