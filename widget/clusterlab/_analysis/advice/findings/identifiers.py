"""Columns whose numbers look issued rather than measured."""

from collections.abc import Iterator

import numpy as np
import scipy

from clusterlab._analysis.advice.findings.codes import MOST_CODES
from clusterlab._analysis.advice.findings.doubt import gravity_of_doubt
from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import leave_out, them
from clusterlab._analysis.advice.findings.sample import Sample, ratio
from clusterlab._analysis.advice.findings.years import are_years
from clusterlab._findings import Finding
from clusterlab._tables.wording import quote, quoted_listing

FEWEST_VALUES = 20
# By chance, two rows tie half as often as they are 1 apart. So this many such pairs and no tie is a design.
NEIGHBORS = 16
LONG = 100_000
RELATED = 0.7  # The correlation with a measurement that clears a column against which there is only a hint.


def find_identifiers(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    signs, hints = {}, {}
    for feature, levels in sample.whole.items():
        if (
            len(levels) <= MOST_CODES
            or levels[0] < 0
            or are_years(levels)
            or not _is_suspect(feature, sample)
        ):
            continue
        if (values := sample.whole_numbers(feature)) is None:
            continue
        levels, counts = np.unique(values, return_counts=True)
        if sign := _sign(values, levels, counts):
            signs[feature] = sign
        elif hint := _hint(values, levels, counts):
            hints[feature] = hint
    others = [feature for feature in sample.levels if feature not in signs | hints]
    signs |= {feature: hint for feature, hint in hints.items() if not _is_related(feature, others, sample)}
    features = sorted(signs)
    if not features or len(features) == len(evidence.settings["columns"]):
        return
    columns = [sample.column(feature) for feature in features]
    if len(features) == 1:
        text = f"{quote(columns[0].label)} may be an identifier: {signs[features[0]]}."
    else:
        text = f"{quoted_listing([column.label for column in columns])} may be identifiers."
    remedy = f"Leave {them(len(features))} out"
    yield Finding(
        "identifiers", text, gravity_of_doubt(sample, features), remedy, leave_out(evidence, columns)
    )


def _is_suspect(feature: int, sample: Sample) -> bool:
    """A quick look at the sample, which spares most measurements the sorting of every row."""
    levels = sample.levels[feature]
    is_varied = levels[0] >= 100 or 2 * len(levels) > len(sample.rows)
    return bool(is_varied or _is_in_runs(sample.originals[:, feature], levels))


def _sign(values: np.ndarray, levels: np.ndarray, counts: np.ndarray) -> str | None:
    """What a measurement would hardly ever do."""
    if len(levels) == len(values):
        is_close = np.count_nonzero(np.diff(levels) == 1) >= NEIGHBORS
        return "its numbers lie close together, yet none repeats" if is_close else None
    # Unless the table is sorted by it, a measurement that rows share would come back in a later run.
    is_unsorted_fill = not _is_ordered(values) and np.median(np.diff(levels)) == 1 and np.median(counts) > 1
    if _is_in_runs(values, levels) and (is_unsorted_fill or _has_designed_counts(levels, counts)):
        return "each of its numbers fills one run of rows"
    return None


def _has_designed_counts(levels: np.ndarray, counts: np.ndarray) -> bool:
    """Whether the numbers occur too evenly, or too raggedly, for a table that is sorted by a measurement.

    A measurement's counts vary like Poisson's about a smooth curve, and leave holes where they are low.
    """
    steps = np.diff(levels).astype(np.int64)
    steps //= np.gcd.reduce(steps)
    if np.median(steps) > 2:
        return bool(np.mean(counts > 1) >= 0.9 and not _is_rounded(levels))
    # Holes count as zeros where chance could leave them. A wide jump, as between two sites, counts little.
    n_holes = int(np.minimum(steps - 1, 3).sum())
    every = counts if counts.mean() >= 5 else np.append(counts, np.zeros(n_holes))
    if scipy.special.chdtr(len(every) - 1, len(every) * every.var() / every.mean()) < 1e-4:
        return True
    jumps, sums = abs(np.diff(counts)), counts[1:] + counts[:-1]
    # Chance gives the first median 0.45. The second passes over the mild ripples of a census.
    is_ragged = np.median(jumps**2 / sums) > 1.5 and np.median(jumps / sums) > 0.2
    return bool(is_ragged and len(levels) >= FEWEST_VALUES and levels[0] <= 1)


def _hint(values: np.ndarray, levels: np.ndarray, counts: np.ndarray) -> str | None:
    """What a measurement seldom does."""
    if len(levels) < FEWEST_VALUES:
        return None
    if np.ptp(np.diff(values)) == 0:
        return "it changes by the same step from row to row"
    if _is_rounded(levels):
        return None
    if len(levels) == len(values):
        if _is_ordered(values) and _is_flat(levels):
            return "its numbers are in order, and none repeats"
        if levels[0] >= LONG and _has_one_length(levels) and _is_flat(levels):
            return "its numbers are long and evenly spread, and none repeats"
        return None
    is_scattered = np.median(np.diff(levels)) >= 5 or levels[0] >= LONG
    if is_scattered and np.mean(counts > 1) >= 0.6 and levels[0] >= 1000 and _has_one_length(levels):
        return "the same long numbers keep coming back"
    return None


def _is_ordered(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _is_in_runs(values: np.ndarray, levels: np.ndarray) -> bool:
    return np.count_nonzero(np.diff(values)) + 1 == len(levels)


def _is_rounded(levels: np.ndarray) -> bool:
    """Whether one last digit is common, as in prices and salaries."""
    return bool(np.bincount((levels % 10).astype(np.intp)).max() >= 0.45 * len(levels))


def _has_one_length(levels: np.ndarray) -> bool:
    return len(str(int(levels[0]))) == len(str(int(levels[-1])))


def _is_flat(levels: np.ndarray) -> bool:
    """Whether sorted values are spread evenly over their range, where measurements thin out at the ends."""
    shares = (levels - levels[0]) / (levels[-1] - levels[0])
    # Kolmogorov's distance passes 2 / sqrt(n) in one uniform sample in 1,500.
    is_near = abs(shares - np.linspace(0, 1, len(levels))).max() < max(2 / np.sqrt(len(levels)), 0.05)
    # A short column passes that whatever its shape, so the flat law must also be 400 times likelier than
    # the normal one.
    log_odds = len(levels) * np.log(2 * np.pi * np.e * shares.var()) / 2
    return bool(is_near and log_odds > np.log(400))


def _is_related(feature: int, others: list[int], sample: Sample) -> bool:
    values = sample.matrix[:, [feature, *others]]
    values = values - values.mean(axis=0)
    squares = (values**2).sum(axis=0)
    return bool((ratio((values[:, 0] @ values[:, 1:]) ** 2, squares[0] * squares[1:]) >= RELATED**2).any())
