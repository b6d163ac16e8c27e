"""Rank the columns by how well each tells a group of rows from the rest. One that does is a *marker*.

Every kind of column gets one measure, its *strength*: the chance that a row of the group has a higher value
than a row of the rest, less the chance that it has a lower one (Somers' D). It runs from -1 to 1, no unit or
transform changes it, and for a level of a category it is simply the difference between two rates.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.describe.describers import (
    Describer,
    describe_terms,
    find_describers,
    has_terms,
    read_levels,
    read_numbers,
    yes_level,
)
from clusterlab._analysis.describe.groups import MOST_SHOWN_COLUMNS, Groups, Sample, largest, sums_of_others
from clusterlab._arrays import group_sums, row_spans
from clusterlab._kernels.progress import checkpoint

SIZE, MIDDLE, GAPS = -1, -2, -3
"""What differs: how large the values are, that they keep to the middle, or how many are missing."""

SMALLEST_EFFECT = 0.2
"""In standard deviations of the ranks. Cohen called this much a small effect."""
SMALLEST_Z, SMALLEST_CLUSTERED_Z = 3.0, 2.0
"""In standard errors, so that chance seldom makes a marker. A clustered column is under less suspicion."""
PLAIN = 0.8
"""A clustered column this strong counts even for a group of one row, which no test could vouch for."""
SMALLEST_MIDDLE = 0.5
TERMS_PER_GROUP = 30
LACKING = 0.5
"""What a group lacks counts this much, where it lacks most things: a level, or one of many genes."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """The arrays have a row for each group and a column for each describer. Texts have keywords instead."""

    describers: tuple[Describer, ...]
    strengths: np.ndarray
    """It is 0 where the column does not tell the group apart."""
    aspects: np.ndarray
    """The code of the level that differs, or else ``SIZE``, ``MIDDLE`` or ``GAPS``."""
    distances: np.ndarray
    """How far the group's mean is from the rest's, in standard deviations. It settles ties."""

    def of_group(self, group: int) -> list[int]:
        """The places of a group's markers, strongest first. Among many columns, what it has comes first."""
        strengths = self.strengths[group].round(9)
        sizes = np.maximum(strengths, -strengths * (LACKING if len(strengths) > MOST_SHOWN_COLUMNS else 1))
        return np.lexsort((-self.distances[group], -sizes))[: np.count_nonzero(sizes)].tolist()

    def most_telling(self, limit: int) -> list[Describer]:
        """Each group's strongest marker, then each group's second, and so on, with none twice."""
        ranked = [self.of_group(group)[:limit] for group in range(len(self.strengths))]
        in_turn = (places[turn] for turn in range(limit) for places in ranked if turn < len(places))
        return [self.describers[place] for place in dict.fromkeys(in_turn)][:limit]


@stage("Ranking the columns")
def rank_columns(space: FittedSpace, clustering: Clustering) -> Ranking:
    return rank_for_groups(space, Groups(space.coordinates, clustering.labels, clustering.count))


def rank_for_groups(space: FittedSpace, groups: Groups) -> Ranking:
    """Numbers are ranked on the groups' sample, and categories on every row."""
    describers = [each for each in find_describers(space) if each.kind != "text"]
    describers += describe_terms(space, _heaviest_terms(space, groups)) if has_terms(space) else []
    shape = groups.n_groups, len(describers)
    ranking = Ranking(tuple(describers), np.zeros(shape), np.full(shape, SIZE, np.int32), np.zeros(shape))
    if not groups.n_groups:
        return ranking
    numeric = [place for place, each in enumerate(describers) if each.is_numeric]
    for span in row_spans(len(numeric), len(groups.sample.rows), 1 << 17, 1):
        checkpoint()
        places = numeric[span]
        found = _rank_numbers(space, groups, [describers[place] for place in places])
        ranking.strengths[:, places], ranking.aspects[:, places], ranking.distances[:, places] = found
    for place, describer in enumerate(describers):
        if describer.kind == "category":
            checkpoint()
            ranking.strengths[:, place], ranking.aspects[:, place] = _rank_levels(space, groups, describer)
    # A document is about the words that it has, and not those that it lacks.
    terms = [place for place, each in enumerate(describers) if each.is_term]
    ranking.strengths[:, terms] = ranking.strengths[:, terms].clip(0)
    return ranking


class _Contrast(NamedTuple):
    """For each group and line of scores: its mean less the rest's, and that in deviations and in errors."""

    difference: np.ndarray
    effect: np.ndarray
    z: np.ndarray

    def if_telling(self, is_clustered: np.ndarray | bool) -> np.ndarray:
        is_sure = abs(self.z) >= np.where(is_clustered, SMALLEST_CLUSTERED_Z, SMALLEST_Z)
        is_sure |= is_clustered & (abs(self.difference) >= PLAIN)
        return np.where(is_sure & (abs(self.effect) >= SMALLEST_EFFECT), self.difference, 0)


def _contrast(sums: np.ndarray, weights: np.ndarray, counts: np.ndarray, variance: np.ndarray) -> _Contrast:
    """The first three have a row for each group, and a last one for the rows in no group."""
    with np.errstate(all="ignore"):
        difference = sums[:-1] / weights[:-1] - sums_of_others(sums) / sums_of_others(weights)
        effect = difference / np.sqrt(variance)
        z = effect / np.sqrt(1 / counts[:-1] + 1 / sums_of_others(counts))
    return _Contrast(*(np.where(np.isfinite(effect), each, 0) for each in (difference, effect, z)))


def _contrast_scores(scores: np.ndarray, is_known: np.ndarray, groups: Groups) -> _Contrast:
    sample = groups.sample
    counts = group_sums(is_known.T.astype(float), sample.codes, groups.n_groups + 1)
    weights = is_known * sample.weights
    with np.errstate(all="ignore"):
        scores = np.where(is_known, scores, 0)
        total = weights.sum(axis=1)
        scores -= (np.vecdot(scores, weights) / total)[:, None]
        weighted = scores * weights
        variance = np.vecdot(scores, weighted) / total
    sums = group_sums(weighted.T, sample.codes, groups.n_groups + 1)
    return _contrast(sums, counts * sample.group_weights[:, None], counts, variance)


def _rank_numbers(
    space: FittedSpace, groups: Groups, describers: list[Describer]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    block = read_numbers(space, [each.column for each in describers], groups.sample.rows)
    is_known, is_clustered = ~np.isnan(block), np.array([each.is_clustered for each in describers])
    ranks = _midranks(block, groups.sample)
    strengths = _contrast_scores(2 * ranks, is_known, groups).if_telling(is_clustered)
    aspects = np.full(strengths.shape, SIZE)

    # A group with other rows on both sides is neither higher nor lower. Folding the ranks brings it out.
    middle = _contrast_scores(-4 * abs(ranks - 0.5), is_known, groups).if_telling(False)
    is_middle = (middle >= SMALLEST_MIDDLE) & (middle > 2 * abs(strengths))
    is_middle &= np.array([each.kind == "amount" for each in describers])
    strengths[is_middle], aspects[is_middle] = middle[is_middle].clip(max=1), MIDDLE

    if not is_known.all():
        gaps = _contrast_scores(1.0 - is_known, np.ones_like(is_known), groups).if_telling(False)
        is_gaps = gaps > abs(strengths)
        strengths[is_gaps], aspects[is_gaps] = gaps[is_gaps], GAPS
    return strengths, aspects, abs(_contrast_scores(block, is_known, groups).effect)


def _midranks(block: np.ndarray, sample: Sample) -> np.ndarray:
    """For each value, the share of its line's weight that is below it, plus half of what ties with it."""
    order = np.argsort(block, axis=1)
    values = np.take_along_axis(block, order, axis=1)
    weights = np.where(np.isnan(values), 0, sample.weights[order])
    through = np.cumsum(weights, axis=1)
    below, is_tied = through - weights, values[:, 1:] == values[:, :-1]
    if is_tied.any():
        below[:, 1:][is_tied], through[:, :-1][is_tied] = 0, np.inf
        below = np.maximum.accumulate(below, axis=1)
        through = np.minimum.accumulate(through[:, ::-1], axis=1)[:, ::-1]
    ranks = np.empty_like(block)
    np.put_along_axis(ranks, order, (below + through) / np.maximum(2 * through[:, -1:], 1), axis=1)
    return ranks


def _rank_levels(space: FittedSpace, groups: Groups, describer: Describer) -> tuple[np.ndarray, np.ndarray]:
    codes, levels = read_levels(space, describer.column)
    table = groups.count_levels(codes, len(levels))
    counts, gaps = table[:, :-1], table[:, -1:]
    by_level = _contrast_rates(counts, counts.sum(axis=1, keepdims=True), describer.is_clustered)
    if (yes := yes_level(levels)) is not None:
        best = np.full(groups.n_groups, yes)
    else:  # What a group has says more than what it lacks.
        best = np.maximum(by_level, -by_level * LACKING).argmax(axis=1)
    strengths = by_level[np.arange(groups.n_groups), best]
    by_gaps = _contrast_rates(gaps, table.sum(axis=1, keepdims=True), describer.is_clustered)[:, 0]
    is_gaps = by_gaps > abs(strengths)
    return np.where(is_gaps, by_gaps, strengths), np.where(is_gaps, GAPS, best)


def _contrast_rates(hits: np.ndarray, sizes: np.ndarray, is_clustered: bool) -> np.ndarray:
    overall = hits.sum(axis=0) / max(1, sizes.sum())
    contrast = _contrast(hits, sizes, sizes, overall * (1 - overall))
    # A row or two of a rare level is many standard errors from none, and yet no evidence.
    is_stray = (contrast.difference > 0) & (hits[:-1] < 3) & (2 * hits[:-1] <= sizes[:-1])
    return np.where(is_stray, 0, contrast.if_telling(is_clustered))


def _heaviest_terms(space: FittedSpace, groups: Groups) -> set[int]:
    """For each group, the terms whose mean weight is furthest above the rest's."""
    terms = space.source.terms
    matrix = space.source.gather(np.array(terms), space.prepared.rows)
    sums = group_sums(matrix, groups.codes, groups.n_groups + 1)
    total, found = sums.sum(axis=0), set[int]()
    for own, size in zip(sums, groups.sizes.tolist(), strict=False):
        if 0 < size < space.n_rows:
            with np.errstate(invalid="ignore"):
                excess = np.nan_to_num(own / size - (total - own) / (space.n_rows - size))
            found.update(terms[at] for at in largest(excess, TERMS_PER_GROUP))
    return found
