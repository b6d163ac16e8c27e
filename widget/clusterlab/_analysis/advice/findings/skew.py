"""Columns with a long upper tail, in which a few large values decide the distance."""

from collections.abc import Iterator

import numpy as np

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import take_logs
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._findings import NOTE, WORTH_A_LOOK, Finding
from clusterlab._tables.kinds.survey import WIDE
from clusterlab._tables.prepare.long_tails import NEARLY_ALL, find_tails
from clusterlab._tables.wording import LISTED, listing, quote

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
    names = listing([quote(label) for label in labels], len(very))
    text = f"{names} {'is' if len(very) == 1 else 'are'} very skewed"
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
    very, somewhat = find_tails(sample.originals[:, features])
    return features[very], features[somewhat]


def _untransformed(sample: Sample, features: np.ndarray) -> np.ndarray:
    return features[np.array([sample.features[feature].transform is None for feature in features], bool)]
