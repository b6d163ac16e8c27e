"""One short rule that picks out a group's rows, such as "Fresh above 12,000 and Milk below 3,000".

Conditions are added one at a time on the groups' sample, to raise the correlation between obeying the rule
and being in the group (Matthews'). Their bounds are then rounded, and that rule is counted on every row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Literal, NamedTuple

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.describe.describers import Describer, read_levels, read_numbers, whole_columns
from clusterlab._analysis.describe.digits import number_text, percent_text, roundest
from clusterlab._analysis.describe.groups import Groups
from clusterlab._analysis.describe.markers import Ranking
from clusterlab._arrays import row_spans
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._tables.wording import is_plural

MOST_CONDITIONS, MOST_CANDIDATES = 3, 10
SMALLEST_GAIN = 0.03
"""What one more condition must add to the correlation."""
ROUNDING_LOSS = 0.005
"""What a rounder bound may take from it."""
GOOD = 0.6
"""The least correlation, coverage and precision of a rule worth showing."""
BATCH = 10
"""How many rules are counted together, which bounds the columns that are held at once."""
COUNTED_ROWS = 1 << 13
"""So few rows of an array stay in the cache while their columns are read one by one."""
NONE = "none"


@dataclass(frozen=True)
class Rule:
    """``coverage`` is the share of the group that obeys it, and ``precision`` that of obeying rows in it."""

    text: str
    columns: tuple[str, ...]
    coverage: float
    precision: float
    shown: tuple[str, str]


class Condition(NamedTuple):
    describer: Describer
    relation: Literal["above", "below", "is", "is not"]
    bound: float
    """A number, or the code of a level."""

    def holds(self, values: np.ndarray) -> np.ndarray:
        if self.relation in ("is", "is not"):
            return (values == self.bound) ^ (self.relation == "is not")
        return values > self.bound if self.relation == "above" else values < self.bound


def find_rules(space: FittedSpace, groups: Groups, ranking: Ranking) -> list[Rule | None]:
    """A rule keeps to the clustered columns if it can, since those are why a row is in its group."""
    columns, found = _SampledColumns(space, groups), []
    for group in range(groups.n_groups):
        checkpoint()
        markers = [ranking.describers[place] for place in ranking.of_group(group)]
        # A column may say nothing alone and yet cut off a corner, so the markers are topped up.
        clustered = [each for each in dict.fromkeys([*markers, *ranking.describers]) if each.is_clustered]
        attempts = dict.fromkeys(tuple(each[:MOST_CANDIDATES]) for each in (clustered, markers) if each)
        searches = (_Search(columns, groups, group, each).run() for each in attempts)
        found.append(next(filter(None, searches), []))
    batches = (dict(list(enumerate(found))[span]) for span in row_spans(len(found), 1, BATCH, 1))
    return [rule for batch in batches for rule in _count(space, groups, batch)]


def _correlation(hits: np.ndarray, misses: np.ndarray, n_inside: float, n_outside: float) -> np.ndarray:
    """``hits`` of the rows that obey are in the group, and ``misses`` are not."""
    n_obeying = hits + misses
    spread = n_obeying * (n_inside + n_outside - n_obeying) * n_inside * n_outside
    return (hits * n_outside - misses * n_inside) / np.sqrt(np.maximum(spread, 1))


class _SampledColumns(dict[Describer, tuple[np.ndarray, np.ndarray]]):
    """Each column's values on the sample, and the order of those that are known."""

    def __init__(self, space: FittedSpace, groups: Groups) -> None:
        self._space, self._rows = space, groups.sample.rows

    def load(self, describers: Sequence[Describer]) -> None:
        numeric = [each for each in describers if each.is_numeric and each not in self]
        if numeric:
            block = read_numbers(self._space, [each.column for each in numeric], self._rows)
            for describer, values in zip(numeric, block, strict=True):
                self[describer] = values, np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        for describer in describers:
            if describer not in self:
                self[describer] = read_levels(self._space, describer.column)[0][self._rows], np.empty(0, int)


class _Search:
    def __init__(
        self, columns: _SampledColumns, groups: Groups, group: int, candidates: Sequence[Describer]
    ) -> None:
        columns.load(candidates)
        self._columns, self._candidates = columns, candidates
        self._inside = groups.sample.weights * (groups.sample.codes == group)
        self._outside = groups.sample.weights - self._inside
        self._totals = self._inside.sum(), self._outside.sum()
        # One row is worth about half of this, and a condition that only peels off a row or two is luck.
        self._smallest_gain = max(SMALLEST_GAIN, 1 / max(1, int(np.count_nonzero(self._inside))))

    def run(self) -> list[Condition]:
        """The conditions of a rule that is good on the sample, or none."""
        rule: list[Condition] = []
        score = 0.0
        while len(rule) < MOST_CONDITIONS and score + SMALLEST_GAIN <= 1:
            trial_score, added = self._best(self._candidates, rule)
            if added is None:
                break
            trial = [*rule, added]
            for at in range(len(rule)):  # An earlier bound may relax, now that another shares its work.
                trial_score, moved = self._best([trial[at].describer], trial[:at] + trial[at + 1 :])
                trial[at] = moved or trial[at]
            if trial_score < score + (self._smallest_gain if rule else 0):
                break
            rule, score = trial, trial_score
        for at, condition in enumerate(rule):
            if condition.describer.kind == "amount":
                rule[at] = self._rounded(condition, self._obeying(rule[:at] + rule[at + 1 :]))
        return rule if score >= GOOD else []

    def _best(
        self, describers: Sequence[Describer], others: list[Condition]
    ) -> tuple[float, Condition | None]:
        """The best condition to add to some others."""
        mask = self._obeying(others)
        best: tuple[float, Condition | None] = 0.0, None
        for describer in describers:
            options = self._cuts(describer, mask) if describer.is_numeric else self._levels(describer, mask)
            for relation, (scores, bounds) in options.items():
                if len(scores) and scores[at := scores.argmax()] > best[0] + 1e-9:
                    best = scores[at], Condition(describer, relation, float(bounds[at]))
        return best

    def _obeying(self, conditions: list[Condition]) -> np.ndarray:
        mask = np.ones(len(self._inside), bool)
        for condition in conditions:
            mask &= condition.holds(self._columns[condition.describer][0])
        return mask

    def _cuts(self, describer: Describer, mask: np.ndarray) -> "_Options":
        """A cut falls between two neighbouring values: above the lower, or below the higher."""
        values, order = self._columns[describer]
        order = order[mask[order]]
        values, hits, misses = values[order], self._inside[order].cumsum(), self._outside[order].cumsum()
        cuts = np.flatnonzero(values[:-1] < values[1:])
        lower = hits[cuts], misses[cuts]
        return {
            "above": (
                _correlation(hits[-1:] - lower[0], misses[-1:] - lower[1], *self._totals),
                values[cuts],
            ),
            "below": (_correlation(*lower, *self._totals), values[cuts + 1]),
        }

    def _levels(self, describer: Describer, mask: np.ndarray) -> "_Options":
        codes = self._columns[describer][0][mask] + 1
        hits, misses = np.bincount(codes, self._inside[mask]), np.bincount(codes, self._outside[mask])
        levels = np.arange(len(hits) - 1)
        return {
            "is": (_correlation(hits[1:], misses[1:], *self._totals), levels),
            "is not": (_correlation(hits.sum() - hits[1:], misses.sum() - misses[1:], *self._totals), levels),
        }

    def _rounded(self, condition: Condition, mask: np.ndarray) -> Condition:
        """The roundest bound in the stretch around the best cut where every cut is nearly as good."""
        options = self._cuts(condition.describer, mask)
        scores, lows, highs = options[condition.relation][0], options["above"][1], options["below"][1]
        if not len(scores):
            return condition
        best = scores.argmax()
        poor = np.flatnonzero(scores < scores[best] - ROUNDING_LOSS)
        low = lows[poor[poor < best].max(initial=-1) + 1]
        high = highs[poor[poor > best].min(initial=len(scores)) - 1]
        # A strict bound must stop short of the values that it takes, also where those are 32-bit.
        margin = (high - low) * 1e-3
        span = (low, high - margin) if condition.relation == "above" else (low + margin, high)
        return condition._replace(bound=roundest(*span))


_Options = dict[Literal["above", "below", "is", "is not"], tuple[np.ndarray, np.ndarray]]
"""By relation, the score and the bound of each possible condition."""


def _count(space: FittedSpace, groups: Groups, rules: dict[int, list[Condition]]) -> Iterator[Rule | None]:
    """The rules go through the rows together, so that each block of an array is fetched once."""
    used = list(dict.fromkeys(each.describer for rule in rules.values() for each in rule))
    numeric = [each for each in used if each.is_numeric]
    cells = dict(zip(numeric, whole_columns(space, [each.column for each in numeric]), strict=True))
    cells |= {each: read_levels(space, each.column)[0] for each in used if not each.is_numeric}

    def count_span(start: int, stop: int) -> np.ndarray:
        block = {describer: np.ascontiguousarray(values[start:stop]) for describer, values in cells.items()}
        counts, codes = np.zeros((len(rules), 2), int), groups.codes[start:stop]
        for count, (group, rule) in zip(counts, rules.items(), strict=True):
            if rule:
                obeys = reduce(and_, (each.holds(block[each.describer]) for each in rule))
                count += np.count_nonzero(obeys & (codes == group)), np.count_nonzero(obeys)
        return counts

    totals = np.sum(map_spans(count_span, space.n_rows, span=COUNTED_ROWS), axis=0)
    for (group, rule), (hits, n_obeying) in zip(rules.items(), totals, strict=True):
        coverage, precision = float(hits / max(1, groups.sizes[group])), float(hits / max(1, n_obeying))
        if min(coverage, precision) < GOOD:
            yield None
            continue
        clauses: dict[str, list[str]] = {}
        for each in rule:
            clauses.setdefault(each.describer.label, []).append(_clause(space, each, cells[each.describer]))
        text = " and ".join(
            f"no {label}" if parts == [NONE] else f"{label} {' and '.join(sorted(parts))}"
            for label, parts in clauses.items()
        )
        yield Rule(
            text, tuple(clauses), coverage, precision, (percent_text(coverage), percent_text(precision))
        )


def _clause(space: FittedSpace, condition: Condition, values: np.ndarray) -> str:
    describer, relation, bound = condition
    if describer.kind == "flag":
        is_set = relation == "above"
        return f"is {is_set if values.dtype == bool else int(is_set)}"
    if describer.kind == "category":
        return f'{relation} "{read_levels(space, describer.column)[1][int(bound)]}"'
    if describer.is_count and relation == "below" and bound <= 1:
        return NONE if is_plural(describer.label) else "is 0"
    return describer.words.clause(relation == "above", bound, number_text(bound))
