"""Columns with a long upper tail, in which a few large values decide the distance."""

from collections.abc import Iterator

import numpy as np

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import take_logs
from clusterlab._analysis.advice.findings.sample import Sample, ratio, unit_of
from clusterlab._findings import NOTE, WORTH_A_LOOK, Finding
from clusterlab._tables.prepare.transforms import TRANSFORMS
from clusterlab._tables.wording import LISTED, quote, quoted_listing

SKEWED, VERY_SKEWED = 1, 2  # An exponential distribution has a skewness of 2.
FEWEST_VALUES = 10  # A flag or a rating is lopsided, but has no tail.
WIDE, NEARLY_ALL = 50, 0.9  # So many columns are of one kind, and too many to list.
# The skewed columns' weight in the result, for a note and for each higher gravity.
WEIGHTS = (0.05, 0.25, 0.5)


def find_skew(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    prepared = evidence.prepared
    plain = _untransformed(sample, sample.measured)
    very, somewhat = cured_by_logs(sample, plain)
    if not len(very):
        return
    gravity = int(np.searchsorted(WEIGHTS, sample.weight(very), "right")) - 1
    if (sample.weighty[very] & (sample.explained[very] >= 0.5)).any():  # The clusters follow a tail.
        gravity = max(gravity, WORTH_A_LOOK)
    if gravity < NOTE:
        return
    labels = [sample.column(feature).label for feature in very[:LISTED]]
    if len(very) == 1:
        text = f"{quote(labels[0])} is very skewed"
    else:
        text = f"{quoted_listing(labels) if len(very) == 2 else f'{len(very):,} columns'} are very skewed"
    # Like columns should be treated alike, on whichever side of the threshold they fall.
    logged, remedy = np.union1d(very, somewhat), "Take logs"
    is_wide = len(plain) >= WIDE
    # Without scaling, any column that kept its units would drown those in logs.
    if prepared.scale not in ("standard", "robust") or (is_wide and len(logged) >= NEARLY_ALL * len(plain)):
        logged, remedy = plain, remedy if len(plain) == len(very) else "Take logs of all"
    elif len(somewhat):
        text += f", and {len(somewhat):,} more {'is' if len(somewhat) == 1 else 'are'} skewed"
    changes = take_logs(evidence, [sample.column(feature) for feature in logged])
    if len(logged) == len(sample.features) and (is_wide or not evidence.source.is_table):
        changes = {"transform": "log"}
    yield Finding("skew", f"{text}.", gravity, remedy, changes)


def cured_by_logs(sample: Sample, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of these measurements, the very skewed and the somewhat skewed ones that logs would even out."""
    features = _untransformed(sample, features)
    if not len(features):
        return features, features
    values = sample.originals[:, features]
    skews = _skewness(values)
    features, values, skews = features[skews >= SKEWED], values[:, skews >= SKEWED], skews[skews >= SKEWED]
    if not len(features):
        return features, features
    values = np.sort(values, axis=0)
    logs = TRANSFORMS["log"].fit(values).forward(values, slice(None))
    # The body of a column lacks the last hundredth at each end, where any mistyped cells are.
    ends = max(1, len(values) // 100)
    body_skews, log_skews = _skewness(values[ends:-ends]), _skewness(logs[ends:-ends])
    has_tail = np.count_nonzero(np.diff(values, axis=0), axis=0) + 1 >= FEWEST_VALUES
    is_cured = has_tail & (-skews < log_skews) & (log_skews < np.minimum(skews / 2, VERY_SKEWED))
    # The largest of n normal values is about sqrt(2 ln n) standard deviations out. Far more is a mistake.
    top = ratio(logs[-1] - logs[:-ends].mean(axis=0), logs[:-ends].std(axis=0))
    has_likely_top = top < np.sqrt(2 * np.log(len(values))) + 1.5
    is_genuine = (body_skews >= VERY_SKEWED) | (has_likely_top & (body_skews >= SKEWED / 2))
    is_very = is_cured & is_genuine & (skews >= VERY_SKEWED)
    is_somewhat = is_cured & (is_genuine | (body_skews >= SKEWED)) & ~is_very
    return features[is_very], features[is_somewhat]


def _untransformed(sample: Sample, features: np.ndarray) -> np.ndarray:
    return features[np.array([sample.features[feature].transform is None for feature in features], bool)]


def _skewness(values: np.ndarray) -> np.ndarray:
    centred = values / unit_of(values, axis=0)
    centred -= centred.mean(axis=0)
    squares = centred * centred
    return ratio(np.einsum("ij,ij->j", squares, centred) / len(values), squares.mean(axis=0) ** 1.5)
