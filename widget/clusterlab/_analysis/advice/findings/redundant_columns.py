"""Several columns that hold one fact, and so count it several times."""

from collections.abc import Iterator

import numpy as np

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import leave_out
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._findings import WORTH_A_LOOK, Finding
from clusterlab._tables.kinds.survey import named
from clusterlab._tables.wording import quote

SAME = 0.99
"""Clear groups alone can correlate two columns nearly this much: the petals of irises reach 0.96."""
FEWEST_COPIES = 3
DROWNING = 0.5  # Their share of all the variance.


def find_redundant_columns(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    features = np.array([*sample.levels], np.intp)
    features = features[sample.variances[features] > 0] if len(features) else features
    if len(features) <= FEWEST_COPIES or not evidence.source.is_table:
        return
    is_same = abs(np.corrcoef(sample.matrix[:, features].T)) >= SAME
    copies = features[is_same[is_same.sum(axis=1).argmax()]]
    share = sample.variances[copies].sum() / sample.variances.sum()
    if FEWEST_COPIES <= len(copies) < len(features) and share > DROWNING:
        first, *others = columns = [sample.column(feature) for feature in copies]
        text = f"{named(columns)} say the same, and so count {len(columns)} times."
        remedy = f"Keep only {quote(first.label)}"
        yield Finding("redundant columns", text, WORTH_A_LOOK, remedy, leave_out(evidence, others))
