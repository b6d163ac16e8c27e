"""A level that several categories share, such as "no contract" in each column about the contract.

Each copy adds to the distance, so one fact outweighs all the others.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import mark_as_categories
from clusterlab._analysis.advice.findings.repeated_column import ALIKE
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._findings import WORTH_A_LOOK, Finding
from clusterlab._tables.wording import quote

FEWEST_COPIES = 3  # Two columns may well agree on a group that is real.
SMALL_TABLE = 100  # In fewer rows, levels coincide by chance.


def find_shared_levels(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    if len(sample.rows) < SMALL_TABLE or sample.labels.max() > 1:
        return  # With more than two clusters, the other columns have had their say too.
    by_rows: dict[bytes, list[int]] = defaultdict(list)
    for place, feature in enumerate(sample.features):
        if feature.kind == "level" and sample.explained[place] >= ALIKE:
            by_rows[np.packbits(sample.originals[:, place] > 0.5).tobytes()].append(place)
    first, *copies = max(by_rows.values(), key=len, default=[0])
    if len(copies) + 1 >= FEWEST_COPIES:
        text = (
            f"The clusters merely repeat {quote(sample.features[first].label)}, "
            f"because {len(copies)} more columns have a level for the same rows."
        )
        changes = mark_as_categories(evidence, [sample.column(place) for place in copies])
        yield Finding("shared levels", text, WORTH_A_LOOK, f"Leave those {len(copies)} out", changes)
