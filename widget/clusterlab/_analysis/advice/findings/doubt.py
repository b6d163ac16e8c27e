"""Columns in use that may be of another kind than they are taken for."""

from collections.abc import Iterator

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._findings import MISLEADING, NOTE, WORTH_A_LOOK, Finding

WEIGHTY = 0.02  # Below this weight in the result, a doubt is only a note.
DECISIVE = 0.5  # The share of a column's variance between the clusters, past which they are built on it.


def find_doubts(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    for proposal, changes in sample.doubts:
        features = [each for each in sample.features_of(proposal.columns) if sample.weighty[each]]
        if features:
            yield Finding(
                proposal.kind, proposal.question, _gravity(sample, features), proposal.remedy, changes
            )


def _gravity(sample: Sample, features: list[int]) -> int:
    if sample.weight(features) < WEIGHTY:
        return NOTE
    return MISLEADING if sample.explained[features].max() >= DECISIVE else WORTH_A_LOOK
