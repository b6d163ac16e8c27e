"""From the measures to a number of clusters, and to words."""

import re

import numpy as np

from clusterlab._methods.sweep.result import SweepResult

# Mean silhouettes this close are a tie, which the smaller number of clusters wins.
_TIE = 0.02
# Kaufman and Rousseeuw read a mean silhouette up to this as no substantial structure.
_WEAK = 0.25
_STABLE = 0.75
_MOST_CANDIDATES = 3


def suggest(result: SweepResult, separate: np.ndarray) -> int:
    """The best silhouette if the rows beat noise, or a larger count whose clusters are all separate.

    Silhouettes alone would merge clusters that are distinct but close, when others lie far away.
    """
    counts = result.n_clusters[separate].tolist()
    # Noise gets a try at every count, so the first test is strict. Then a count need only be plausible.
    if _beats_noise(result, by_errors=4).any():
        silhouettes = np.where(_beats_noise(result, by_errors=1), result.silhouette, -np.inf)
        counts.append(int(result.n_clusters[silhouettes >= silhouettes.max() - _TIE][0]))
    return max(counts, default=1)


def _beats_noise(result: SweepResult, by_errors: float) -> np.ndarray:
    # The margin allows for noise being fitted less thoroughly than the data.
    return result.gap > by_errors * result.gap_error + 0.01 * np.sqrt(result.n_clusters)


def candidates(result: SweepResult) -> list[int]:
    """The numbers of clusters worth a look, in rising order. Empty until there is a suggestion above 1."""
    if result.suggested is None or result.suggested == 1:
        return []
    at, silhouettes, gaps = _position(result), result.silhouette, result.gap
    is_better_next = (result.n_clusters == result.suggested + 1) & (gaps > gaps[at] + 3 * result.gap_error)
    stands_out = _peaks(silhouettes) | _elbows(result) | is_better_next
    is_rival = stands_out & _beats_noise(result, by_errors=1) & (silhouettes >= 0.8 * silhouettes[at])
    rivals = result.n_clusters[is_rival][np.argsort(-silhouettes[is_rival], kind="stable")]
    return sorted(list(dict.fromkeys([result.suggested, *rivals.tolist()]))[:_MOST_CANDIDATES])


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
    if result.suggested == 1:
        return "No clear structure: no number of clusters tried fits these rows clearly better than noise."
    count, at = result.suggested, _position(result)
    if (silhouette := result.silhouette[at]) <= _WEAK:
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
    if at == len(result.n_clusters) - 1 and result.inertia[at] > 0:
        return f"{verdict} More than that were not tried."
    return verdict


def _dissent(result: SweepResult, at: int) -> str:
    """Where the measures that are clearly better elsewhere have their best."""
    counts, gaps, errors, clauses = result.n_clusters, result.gap, result.gap_error, []
    best = np.nanargmax(result.silhouette)
    if result.silhouette[best] > result.silhouette[at] + _TIE:
        clauses.append(f"the silhouette is best at {counts[best]}")
    best = np.nanargmax(gaps)
    if gaps[best] > gaps[at] + 2 * errors[best]:
        clauses.append(f"the gap is best at {counts[best]}")
    return " and ".join(clauses)


def _position(result: SweepResult) -> int:
    return result.n_clusters.tolist().index(result.suggested)
