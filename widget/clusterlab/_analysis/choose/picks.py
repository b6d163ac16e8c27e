"""From the chooser's ranking to methods that are ready to fit: the winner, and its runners-up."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from clusterlab._analysis.choose.contest import Ranking, rank_all
from clusterlab._analysis.choose.counts import DIFFERENT, MOST_OFFERED
from clusterlab._analysis.clusterers import CLUSTERERS, name_of
from clusterlab._analysis.clusterers.base import Clusterer, fit
from clusterlab._analysis.clusterers.unique import fit_distinct
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._methods.agreement import adjusted_rand_index
from clusterlab._methods.choose import Entry

_SAME = 0.95  # At this adjusted Rand index, only rows on the borders differ.


@dataclass(frozen=True)
class Pick:
    clusterer: Clusterer
    finds: str


def find_pick(space: FittedSpace, rank: int, seed: int = 0, method_seed: int = 0) -> Pick | None:
    """The best, at rank 0, or a runner-up. There is none if the rows show no groups."""
    ranking = rank_all(space, seed)
    if not (entry := _place(space, ranking, rank)):
        return None
    found = entry.source
    clusterer = found.clusterer.for_share(1 / ranking.judged.share).with_seed(method_seed)
    return Pick(free_of_order(space, clusterer, ranking.judged.share == 1), found.finds)


@stage("Comparing the methods")
def free_of_order(space: FittedSpace, method: Clusterer, is_small: bool) -> Clusterer:
    """With ``unique_rows``, unless a quick check shows that the plain method finds the very same."""
    if not hasattr(method, "unique_rows"):
        return method
    unique = replace(method, unique_rows=True)  # type: ignore[call-arg]
    if not is_small:
        return unique
    with quietly():
        is_same = adjusted_rand_index(fit(space, unique).labels, fit(space, method).labels) == 1
    return method if is_same else unique


@stage("Comparing the methods")
def _place(space: FittedSpace, ranking: Ranking, rank: int) -> Entry | None:
    """The best that differs from those in the places above, and that its method really finds."""
    above = [_place(space, ranking, each) for each in range(rank)]
    if not (ranking.has_groups and all(above)):
        return None
    least = min(ranking.scores[0], ranking.scores[0] / 2)
    worthy = [entry for entry, score in zip(ranking.entries, ranking.scores, strict=True) if score >= least]

    def is_new(entry: Entry) -> bool:
        return all(entry.agreement(other) < DIFFERENT for other in above if other)

    # A likelihood ignores the columns' units, and so can see what no distance does.
    if rank == MOST_OFFERED - 1:
        worthy = _likeliest(ranking.entries, is_new) + worthy
    for entry in (_simplest_like(each, ranking) for each in worthy):
        if is_new(entry) and _is_found(ranking, entry):
            return entry
    return None if rank else ranking.entries[0]


def _likeliest(entries: list[Entry], is_new: Callable[[Entry], bool]) -> list[Entry]:
    """Each sort of mixture's best by BIC, or its second if that is on offer. Fewest clusters first."""
    by_sort = defaultdict[str, list[Entry]](list)
    for entry in sorted((each for each in entries if each.has_likelihood), key=lambda each: each.source.bic):
        by_sort[entry.source.finds].append(entry)
    found = (next(filter(is_new, own[:2]), None) for own in by_sort.values())
    return sorted(filter(None, found), key=lambda each: each.count)


def _is_found(ranking: Ranking, entry: Entry) -> bool:
    """A candidate had a quicker start than its method has, which may lead elsewhere."""
    method = entry.source.clusterer
    if not method.takes_means:
        return True
    return adjusted_rand_index(fit_distinct(ranking.judged.space, method).labels, entry.labels) >= DIFFERENT


def _simplest_like(chosen: Entry, ranking: Ranking) -> Entry:
    """The earliest method in the registry that finds the same: k-means, if it can. Then the plainest."""
    alike = [
        each for each in ranking.entries if each.count == chosen.count and each.agreement(chosen) >= _SAME
    ]
    return min(
        alike, key=lambda each: (list(CLUSTERERS).index(each.family), len(settings_of(each.source.clusterer)))
    )


def settings_of(method: Clusterer) -> dict[str, Any]:
    """The explorer's keywords for a method and those of its options that are not the defaults."""
    defaults = vars(type(method)())
    return {"method": name_of(method)} | {
        n: value for n, value in vars(method).items() if value != defaults[n]
    }
