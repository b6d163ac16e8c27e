"""From many candidates to the best, and to up to two that differ from it."""

import math
from collections.abc import Iterable

from clusterlab._methods.agreement import adjusted_rand_index
from clusterlab._methods.suggest.candidates import Candidate

FAINT = 0.2
"""Up to this clarity, skewed noise can match a clustering, so densities say little."""

_MOST_SUGGESTIONS = 3
_FAVOUR = 1.5  # What each independent sign of being right multiplies the clarity by.
_DIFFERENT, _SAME = 0.8, 0.97  # Adjusted Rand indices.
_SURE = 0.05  # The ICL's charge for each row, when a row's own component has a probability of 97.5%.


def choose(
    candidates: list[Candidate], swept: Candidate | None, *, are_apart: bool, is_wide: bool
) -> list[Candidate]:
    """``swept`` is k-means at the sweep's count, and ``are_apart`` says whether its clusters are separate."""
    mixtures = [each for each in candidates if not math.isnan(each.bic)]
    by_density = [each for each in candidates if each.finds_own_count]
    scores = _score_wide(candidates, by_density) if is_wide else _score(candidates, mixtures)
    ranked = sorted(candidates, key=scores.__getitem__, reverse=True)
    best = ranked[0]
    if best.relief.clarity <= FAINT and mixtures:
        # Groups that overlap leave no valley, so the likelihood decides, unless two unlike methods agree.
        is_confirmed = swept and by_density and _agreement(swept, by_density[0]) >= _DIFFERENT
        best = swept if swept and is_confirmed else min(mixtures, key=lambda each: each.icl)
    if swept and are_apart and swept.n_clusters >= best.n_clusters:
        best = swept
    least_clarity = best.relief.clarity / 2 if best.relief.clarity > FAINT and not is_wide else 0
    chosen = [best]

    def add_one_of(options: Iterable[Candidate], least_clarity: float = least_clarity) -> None:
        for option in options:
            if option.relief.clarity >= least_clarity and all(
                _agreement(option, other) < _DIFFERENT for other in chosen
            ):
                chosen.append(option)
                return

    # Each method fails in its own way, so each gets to offer what its own criterion likes.
    if not best.finds_own_count:
        add_one_of(sorted(by_density, key=scores.__getitem__, reverse=True)[:1])
    likeliest = sorted(mixtures, key=lambda each: each.bic)[:2]
    # A mixture ignores the columns' units, so it can be sure of groups that distances do not show.
    is_sure = likeliest and likeliest[0].icl - likeliest[0].bic < _SURE * len(best.labels)
    add_one_of(likeliest, 0 if is_sure else least_clarity)
    add_one_of([swept] if swept else [])
    for _ in range(_MOST_SUGGESTIONS - len(chosen)):
        add_one_of(by_density[:2] if is_wide else (each for each in ranked if each.relief.has_peaks))
    return [_simplest_like(each, candidates) for each in chosen[:_MOST_SUGGESTIONS]]


def _score(candidates: list[Candidate], mixtures: list[Candidate]) -> dict[Candidate, float]:
    scores = {each: each.relief.clarity / (1 if each.relief.has_peaks else _FAVOUR) for each in candidates}
    if mixtures:
        likeliest, clearest = min(mixtures, key=lambda each: each.icl), max(scores, key=scores.__getitem__)
        # Groups that touch have high borders, so clarity would sooner merge them than the likelihood would.
        if likeliest.relief.has_peaks and likeliest.n_clusters > clearest.n_clusters:
            scores[likeliest] *= _FAVOUR
    return scores


def _score_wide(candidates: list[Candidate], by_density: list[Candidate]) -> dict[Candidate, float]:
    """In many columns real groups lack peaks, and the neighbour map shows them better than densities do."""
    return {each: each.relief.clarity * (_FAVOUR if each in by_density[:1] else 1) for each in candidates}


def _simplest_like(chosen: Candidate, candidates: list[Candidate]) -> Candidate:
    alike = (
        each
        for each in candidates
        if each.n_clusters == chosen.n_clusters and _agreement(each, chosen) >= _SAME
    )
    simplest_first = [each.method for each in candidates]
    return min([chosen, *alike], key=lambda each: simplest_first.index(each.method))


def _agreement(one: Candidate, other: Candidate) -> float:
    return adjusted_rand_index(one.labels, other.labels)
