"""The chooser: every method's candidates are scored alike, at more and more counts while that may pay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.clusterers import CLUSTERERS, name_of
from clusterlab._analysis.clusterers.base import Candidate, Clusterer
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.judged import Judged, judged_rows, judged_size, terrain_without_piles
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._kernels.progress import portion
from clusterlab._methods.choose import FIRST_REACH, Entry, Judge, counts_to_try, shows_groups
from clusterlab._methods.choose.evidence import DEEP
from clusterlab._methods.choose.score import CHANCE_DEPTH
from clusterlab._methods.landscape import SIGNIFICANT

PROMISING = 0.2
"""An entry whose score is this near to the best is a rival."""

_ROWS_PER_CLUSTER = 6  # Smaller clusters fit any rows well. Only the first counts go down to pairs.


@dataclass(frozen=True, eq=False)
class Ranking:
    """The ``source`` of each entry is its ``Candidate``."""

    judged: Judged
    entries: list[Entry]
    """Best first."""
    scores: list[float]
    are_apart: list[bool]
    """Whether there are valleys between all of each entry's clusters."""
    has_groups: bool


def rank_all(space: FittedSpace, seed: int = 0) -> Ranking:
    return _rank(space, None, None, seed)


def rank_counts(space: FittedSpace, method: Clusterer, counts: Sequence[int] | None = None) -> Ranking:
    """One method's clusterings, as the others bear them out. k-means stands in for one with no ``series``."""
    own = method.with_count("auto").with_seed(0) if method.series(space) else KMeans()
    return _rank(space, own, tuple(counts) if counts else None, 0)


@stage("Comparing the methods")
def _rank(space: FittedSpace, method: Clusterer | None, only: tuple[int, ...] | None, seed: int) -> Ranking:
    judged = judged_rows(space, judged_size(space), seed)
    within, tried = judged.space, set[int]()
    most = min(limits.MOST_TRIED_CLUSTERS, limits.TRIED_CENTER_VALUES // within.width)
    most = max(min(most, within.n_rows // _ROWS_PER_CLUSTER), min(FIRST_REACH, within.n_rows // 2))
    with quietly():
        with portion(0, 0.1):
            terrain = terrain_without_piles(within)
        judge, rivals, ranked, done = Judge(terrain), list[Entry](), list[Entry](), 0.1
        counts = sorted({*counts_to_try(tried, [], most), *(only or ())})
        while counts:
            with portion(done, done := done + 0.8 * (1 - done)):
                for entry, votes in _entries(judged, method, counts, is_first=not tried):
                    judge.add(entry, votes=votes)
                    if _competes(space, entry, method, only):
                        rivals.append(entry)
            tried.update(counts)
            ranked = sorted(rivals, key=judge.score, reverse=True)
            # Another method may be the first to see that there are far more groups.
            near = [*_promising(judge, ranked), *_promising(judge, [*judge.depths])]
            counts = [] if only else counts_to_try(tried, near, most)
        ranked = _parted_first(judge, ranked, is_flat=bool(terrain.landscape and terrain.landscape.is_flat))
        with portion(done, 1):
            is_plain = max(judge.depths.values(), default=0) >= DEEP
            has_groups = bool(ranked) and (is_plain or shows_groups(within.matrix, terrain, ranked[0].labels))
    are_apart = [judge.depths[each] >= SIGNIFICANT for each in ranked]
    return Ranking(judged, ranked, [*map(judge.score, ranked)], are_apart, has_groups)


def _parted_first(judge: Judge, ranked: list[Entry], *, is_flat: bool) -> list[Entry]:
    """Of close rivals that deep valleys part, the finest leads, whichever method missed some of them.

    In few directions a thin shape has chance gaps, so there one replaces only a leader with no valley.
    """
    close = [each for each in ranked if judge.score(each) > judge.score(ranked[0]) - PROMISING / 2]
    parted = [each for each in close if judge.depths[each] >= DEEP]
    if is_flat:
        leaders = parted[:1] if close and judge.depths[close[0]] <= CHANCE_DEPTH else []
    else:
        leaders = sorted(close[:1] + parted, key=lambda each: -each.count)[:1]
    return sorted(ranked, key=lambda each: each not in leaders)


def _promising(judge: Judge, entries: list[Entry]) -> list[int]:
    """The counts of the best and its rivals."""
    scored = sorted(((judge.score(each), each.count) for each in entries), reverse=True)
    return [count for score, count in scored if score > scored[0][0] - PROMISING]


def _entries(
    judged: Judged, method: Clusterer | None, counts: list[int], *, is_first: bool
) -> Iterator[tuple[Entry, bool]]:
    """Each with whether it has a vote. A method that offers no candidates is judged, and has none."""
    space, is_offered = judged.space, False

    def entry(found: Candidate) -> Entry:
        clusterer, labels = found.clusterer, np.unique_inverse(found.labels).inverse_indices
        asked = clusterer.count if isinstance(clusterer.count, int) else None
        return Entry(name_of(clusterer), labels, asked, found.bic is not None, found)

    for at, kind in enumerate(CLUSTERERS.values()):
        with portion(at / len(CLUSTERERS), (at + 1) / len(CLUSTERERS)):
            offered = list(kind.candidates(space, counts)) if is_first or hasattr(kind, "n_clusters") else []
        is_offered |= bool(offered) and kind is type(method)
        yield from ((each, True) for each in map(entry, offered) if each.count > 1)
    if method and not is_offered:
        fitted = (Candidate(each, each.fit(space).labels) for each in map(method.with_count, counts))
        yield from ((each, False) for each in map(entry, fitted) if each.count > 1)


def _competes(space: FittedSpace, entry: Entry, method: Clusterer | None, only: Sequence[int] | None) -> bool:
    if method:
        return entry.family == name_of(method) and (only is None or entry.asked in only)
    is_shown = entry.count <= limits.MAX_CLUSTERS
    return is_shown and (space.distance.fits_means or not entry.source.clusterer.takes_means)
