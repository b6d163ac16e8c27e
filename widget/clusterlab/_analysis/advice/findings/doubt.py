"""How grave it is that some columns may not be measurements."""

from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._findings import MISLEADING, NOTE, WORTH_A_LOOK

WEIGHTY = 0.02  # Below this weight in the result, a doubt is only a note.
DECISIVE = 0.5  # The share of a column's variance between the clusters, past which they are built on it.


def gravity_of_doubt(sample: Sample, features: list[int]) -> int:
    if sample.weight(features) < WEIGHTY:
        return NOTE
    return MISLEADING if sample.explained[features].max() >= DECISIVE else WORTH_A_LOOK
