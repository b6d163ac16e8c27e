"""The number of clusters for a method that the user has named."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from clusterlab._analysis.choose.contest import PROMISING, rank_counts
from clusterlab._analysis.clusterers.base import Clusterer
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.core.judged import judged_rows, judged_size, terrain_of
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._kernels.progress import portion
from clusterlab._methods.choose import Entry
from clusterlab._methods.trust import STABLE, measure_stability

MOST_OFFERED = 3
"""How many counts, or suggestions, are worth a person's look."""

DIFFERENT = 0.8
"""Clusterings whose adjusted Rand index is under this are really different."""

_MOST_SLICES = 4  # More slices of one cloud are seldom stable if these are not.


class Counts(NamedTuple):
    suggested: int
    """It is 1 if there seem to be no groups."""
    rivals: list[int]


def advise_counts(space: FittedSpace, method: Clusterer, only: Sequence[int] | None = None) -> Counts:
    """By the method's own criterion, or else by the chooser."""
    if criterion := method.criterion(space):
        return Counts(criterion.best, [])
    ranking = rank_counts(space, method, only)
    if not ranking.has_groups:
        return Counts(1, [])
    # A rival is nearly as good, or another level at which every cluster stands apart.
    scored = zip(ranking.entries, ranking.scores, ranking.are_apart, strict=True)
    near = [entry for entry, score, is_apart in scored if is_apart or score > ranking.scores[0] - PROMISING]
    best, *rivals = (entry.asked or entry.count for entry in unlike(near))
    return Counts(best, sorted(rivals))


def settle_count(space: FittedSpace, method: Clusterer) -> int:
    suggested = advise_counts(space, method).suggested
    return suggested if suggested > 1 else _stable_count(space, method if method.series(space) else KMeans())


def unlike(entries: Sequence[Entry]) -> list[Entry]:
    """The first few that differ from all those before them."""
    chosen: list[Entry] = []
    for entry in entries:
        if len(chosen) < MOST_OFFERED and all(entry.agreement(other) < DIFFERENT for other in chosen):
            chosen.append(entry)
    return chosen


@stage("Looking for stable slices")
def _stable_count(space: FittedSpace, method: Clusterer) -> int:
    """Where there are no groups: the best few clusters that all come back, or else 2."""
    within = judged_rows(space, judged_size(space), 0).space
    can_tell = terrain_of(within).landscape and not method.criterion(space)
    ranked = (entry.count for entry in rank_counts(space, method).entries) if can_tell else ()
    for count in (each for each in ranked if each <= _MOST_SLICES):
        slicer = method.with_count(count)
        with quietly(), portion(0, 0):
            found = slicer.fit(within)
            if measure_stability(found.labels, found.count, partial(slicer.refit, within)).min() >= STABLE:
                return count
    return min(2, space.n_rows)
