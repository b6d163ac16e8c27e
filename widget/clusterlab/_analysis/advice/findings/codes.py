"""Columns of a few whole numbers that may name categories rather than measure anything."""

from collections.abc import Iterator

import numpy as np

from clusterlab._analysis.advice.findings.doubt import gravity_of_doubt
from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import mark_as_categories, them
from clusterlab._analysis.advice.findings.sample import Sample, explained_by, ratio
from clusterlab._analysis.advice.findings.years import are_years
from clusterlab._findings import Finding
from clusterlab._tables.wording import cell_text, listing, quote, quoted_listing

MOST_CODES = 12
ROWS_PER_CODE = 5
TREND = 0.2  # The share of another column's variance that a quantity's straight line explains.


def find_codes(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    codes = suspected_codes(sample)
    if not codes or len(codes) == len(evidence.settings["columns"]):
        return
    features, columns = list(codes), [sample.column(feature) for feature in codes]
    if len(codes) == 1:
        text = f"{quote(columns[0].label)} holds only {_describe(codes[features[0]])}, and may be a code."
    else:
        labels = quoted_listing([column.label for column in columns])
        text = f"{labels} hold only a few whole numbers, and may be codes."
    remedy = f"Leave {them(len(codes))} out"
    yield Finding(
        "codes", text, gravity_of_doubt(sample, features), remedy, mark_as_categories(evidence, columns)
    )


def suspected_codes(sample: Sample) -> dict[int, np.ndarray]:
    """Each feature that may be a code, and its values. Flags, ratings, counts and doses are not."""
    most = min(MOST_CODES, len(sample.rows) // ROWS_PER_CODE)
    few_valued = {feature: levels for feature, levels in sample.whole.items() if len(levels) <= most}
    if len(few_valued) == len(sample.measured):  # A table of nothing else is meant as it is.
        return {}
    codes = {}
    for feature, sampled in few_valued.items():
        if _shares_a_scale(sampled, sample) or (values := sample.whole_numbers(feature)) is None:
            continue
        levels, counts = np.unique(values, return_counts=True)
        if len(levels) <= most and _looks_coded(levels, counts) and not _has_trend(feature, sample):
            codes[feature] = levels
    return codes


def _shares_a_scale(levels: np.ndarray, sample: Sample) -> bool:
    """Whether several columns have this range, as a questionnaire's items do, or this and one more step."""
    lowest, highest = levels[0], levels[-1]
    ranges = [(each[0], each[-1]) for each in sample.whole.values()]
    # Two codes often have the same two or three values by chance, but seldom the same five.
    return any(
        ranges.count((low, high)) >= max(2, 6 - (high - low))
        for low, high in [(lowest, highest), (lowest - 1, highest), (lowest, highest + 1)]
        if (low, high) == (lowest, highest) or len(levels) >= 4
    )


def _looks_coded(levels: np.ndarray, counts: np.ndarray) -> bool:
    if levels[0] < 0:
        return False
    if len(levels) == 2:  # The distance treats 0 and 1 as it should. Only its effect can be wrong.
        return bool(0 < levels[0] == levels[1] - 1 and not are_years(levels))
    if levels[0] > 1:
        # Codes that do not count from the start are long and arbitrary, like 101, 205 and 317.
        is_round = np.gcd.reduce(levels.astype(np.int64)) % 5 == 0
        is_alike = len(cell_text(levels[0])) == len(cell_text(levels[-1])) >= 3
        return bool(is_alike and not is_round and not are_years(levels))
    if levels[-1] - levels[0] >= 1.5 * len(levels):  # Doses and times spread out as they grow.
        return False
    if len(levels) == 3 and levels[0] == 1:
        return True
    return not _has_one_peak(counts)


def _has_one_peak(counts: np.ndarray) -> bool:
    """Whether counts rise and then fall, as those of a count or a rating do, by more than chance would."""
    # The square root of a count has a standard deviation of about a half, whatever its size.
    roots, peak = np.sqrt(counts), int(counts.argmax())
    slopes = (roots[: peak + 1], roots[peak:][::-1])
    dip = max((np.maximum.accumulate(slope) - slope).max() for slope in slopes)
    rise = roots[peak] - min(roots[0], roots[-1])
    is_clear = rise > min(2.5, roots[peak] / 2.5) and rise > roots[peak] / 4
    return bool(is_clear and dip < max(1.5, 0.2 * rise))


def _has_trend(feature: int, sample: Sample) -> bool:
    """Whether another measurement climbs or falls steadily along this one, which then has an order."""
    # With fewer steps, any three groups may happen to lie in a line.
    if len(sample.levels[feature]) < 4:
        return False
    others = sample.matrix[:, [each for each in sample.levels if each != feature]]
    others = others - others.mean(axis=0)
    own = sample.matrix[:, feature] - sample.matrix[:, feature].mean()
    straight = ratio((own @ others) ** 2, (own @ own) * (others**2).sum(axis=0))
    any_shape = explained_by(np.unique(own, return_inverse=True)[1], others)
    return bool(straight.max(initial=0) >= TREND and straight.sum() >= 0.75 * any_shape.sum())


def _describe(levels: np.ndarray) -> str:
    if len(levels) <= 4:
        return listing([cell_text(level) for level in levels])
    return f"{len(levels)} whole numbers from {cell_text(levels[0])} to {cell_text(levels[-1])}"
