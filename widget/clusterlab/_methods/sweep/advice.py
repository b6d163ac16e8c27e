"""From the measures to a number of clusters, and to words."""

import re

import numpy as np

from clusterlab._methods.silhouette import Silhouettes
from clusterlab._methods.sweep.reach import EVERY_COUNT_UP_TO
from clusterlab._methods.sweep.result import SweepResult, SweepStage

# Mean silhouettes this close are a tie, which the smaller number of clusters wins.
_TIE = 0.02
_NEAR = 0.05
WEAK = 0.25
"""Kaufman and Rousseeuw read a mean silhouette up to this as no substantial structure, in few columns."""
# Distances even out in many columns, so there it is enough to lead noise by this much.
_CLEAR_LEAD = 0.05
_STABLE = 0.75
_MOST_CANDIDATES = 3
_DOUBTFUL = 0.1


def suggest(
    result: SweepStage, separate: np.ndarray, has_wide_margins: np.ndarray, is_sliced: np.ndarray
) -> int:
    """The best silhouette if the rows beat noise, or a larger count whose clusters are all separate.

    Silhouettes alone would merge clusters that are distinct but close, when others lie far away.
    Groups that touch cost no less than noise, but have fewer rows on their borders: wider margins.
    """
    is_allowed = ~is_sliced & ((result.n_clusters < result.n_clusters[-1]) | (not result.is_open_ended))
    counts = result.n_clusters[separate & is_allowed].tolist()
    # Noise gets a try at every count, so the first test is strict. Then a count need only be plausible.
    is_tight = _beats_noise(result, by_errors=1) & _beats_noise(result, by_errors=4).any()
    is_touching = has_wide_margins & (result.gap > -result.gap_error)
    picks = [
        _best_silhouette(result.n_clusters, np.where(is_plausible, result.silhouette, -np.inf))
        for is_plausible in (is_tight & is_allowed, is_touching & is_allowed)
        if is_plausible.any()
    ]
    if picks:
        counts.append(int(result.n_clusters[max(picks, key=lambda at: result.silhouette[at])]))
    return max(counts, default=1)


def _best_silhouette(counts: np.ndarray, silhouettes: np.ndarray) -> int:
    """The position of the smallest count that ties with the best."""
    best = silhouettes.max()
    at = int(np.argmax(silhouettes >= best - _TIE))
    if counts[at] >= EVERY_COUNT_UP_TO:
        # Among many clusters, a wrong merge costs less than a tie, so go on to a peak that is near the best.
        at = max(at, int(np.argmax(silhouettes >= best - _NEAR * abs(best))))
        while at + 1 < len(counts) and silhouettes[at + 1] > silhouettes[at]:
            at += 1
    return at


def doubtful_below(silhouettes: Silhouettes | np.ndarray) -> float:
    """The silhouette under which a row is doubtful: a quarter of the mean, to two places, from 0 to 0.1."""
    values = silhouettes.values if isinstance(silhouettes, Silhouettes) else np.asarray(silhouettes)
    known = values[~np.isnan(values)]
    return round(float(np.clip(known.mean() / 4, 0, _DOUBTFUL)), 2) if known.size else _DOUBTFUL


def _beats_noise(result: SweepResult, by_errors: float) -> np.ndarray:
    # The margin allows for noise being fitted less thoroughly than the data.
    return result.gap > by_errors * result.gap_error + 0.01 * np.sqrt(result.n_clusters)


def candidates(result: SweepResult) -> list[int]:
    """The numbers of clusters worth a look, in rising order. Empty until there is a suggestion above 1."""
    if result.suggested is None or result.suggested == 1:
        return []
    if isinstance(result, SweepStage) and result.criterion_name:
        return [result.suggested]
    at, silhouettes, gaps = _position(result), result.silhouette, result.gap
    is_better_next = (result.n_clusters == result.suggested + 1) & (gaps > gaps[at] + 3 * result.gap_error)
    stands_out = _peaks(silhouettes) | _elbows(result) | is_better_next
    is_rival = stands_out & _beats_noise(result, by_errors=1) & (silhouettes >= 0.8 * silhouettes[at])
    rivals = result.n_clusters[is_rival][np.argsort(-silhouettes[is_rival], kind="stable")]
    chosen = [result.suggested]
    for rival in rivals.tolist():
        # Counts within a tenth of each other give much the same clusters.
        if all(10 * abs(rival - count) >= max(rival, count) for count in chosen):
            chosen.append(rival)
    return sorted(chosen[:_MOST_CANDIDATES])


def _peaks(values: np.ndarray) -> np.ndarray:
    """Which values top both neighbours. The last cannot, since nothing shows what follows it."""
    padded = np.pad(np.nan_to_num(values, nan=-np.inf), 1, constant_values=(-np.inf, np.inf))
    return values > np.maximum(padded[:-2], padded[2:])


def _elbows(result: SweepResult) -> np.ndarray:
    """Where the cost falls three times as steeply before as after."""
    falls = np.pad(-np.diff(result.inertia) / np.diff(result.n_clusters), 1, constant_values=np.nan)
    return falls[:-1] > 3 * falls[1:]


def describe_sweep(result: SweepResult) -> str:
    """What the measures suggest and how far they agree, in a sentence or two. Empty until that is known."""
    if result.suggested is None:
        return ""
    if isinstance(result, SweepStage) and result.criterion_name:
        return _describe_criterion(result, result.suggested)
    if result.suggested == 1:
        return "No clear structure: no number of clusters tried fits these rows clearly better than noise."
    count, at = result.suggested, _position(result)
    silhouette = result.silhouette[at]
    noise = result.noise_silhouette if isinstance(result, SweepStage) else np.nan
    if silhouette <= WEAK and silhouette >= np.maximum(noise, 0) + _CLEAR_LEAD:
        verdict = f"{count} clusters fit clearly better than noise, with a silhouette of {silhouette:.2f}."
    elif silhouette <= WEAK:
        verdict = f"Weak structure: {count} clusters, with a silhouette of only {silhouette:.2f}."
    elif dissent := _dissent(result, at):
        verdict = f"{count} clusters fit well, though {dissent}."
    else:
        verdict = f"The measures agree on {count} clusters."
    if result.stability[at] < _STABLE:
        return f"{verdict} They change when the rows are resampled."
    named = re.findall(r"(?<= at )\d+", verdict)
    if others := [str(other) for other in candidates(result) if other != count and str(other) not in named]:
        return f"{verdict} Also look at {' and '.join(others)}."
    if at == len(result.n_clusters) - 1 and result.inertia[at] != 0:
        return f"{verdict} More than that were not tried."
    return verdict


def _describe_criterion(result: SweepStage, count: int) -> str:
    name, values = result.first_measure
    if count == 1:
        return f"No clear structure: the {name} is lowest for a single cluster."
    if np.isnan(values[result.n_clusters > count]).all():
        return f"The {name} still falls at {count} clusters, and more could not be judged."
    verdict = f"The {name} is lowest at {count} clusters."
    is_unstable = result.stability[_position(result)] < _STABLE
    return f"{verdict} They change when the rows are resampled." if is_unstable else verdict


def _dissent(result: SweepResult, at: int) -> str:
    """Where the measures that are clearly better elsewhere have their best."""
    gaps, errors, clauses = result.gap, result.gap_error, []
    best = int(np.nanargmax(result.silhouette))
    if result.silhouette[best] > result.silhouette[at] + _TIE:
        clauses.append(f"the silhouette {_best_at(result, best)}")
    best = int(np.nanargmax(gaps))
    if gaps[best] > gaps[at] + 2 * errors[best]:
        clauses.append(f"the gap {_best_at(result, best)}")
    return " and ".join(clauses)


def _best_at(result: SweepResult, best: int) -> str:
    """The end of an open-ended sweep is no best, since nothing shows what follows it."""
    if isinstance(result, SweepStage) and result.is_open_ended and best == len(result.n_clusters) - 1:
        return "keeps rising with more"
    return f"is best at {result.n_clusters[best]}"


def _position(result: SweepResult) -> int:
    return result.n_clusters.tolist().index(result.suggested)
