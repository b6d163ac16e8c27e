"""Columns that look like calendar years, under a name that does not say so."""

from collections.abc import Iterator

import numpy as np

from clusterlab._analysis.advice.findings.doubt import gravity_of_doubt
from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import leave_out, them
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._findings import Finding
from clusterlab._tables.wording import quoted_listing

EARLIEST, LATEST = 1800, 2100


def find_years(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    features = [feature for feature, levels in sample.whole.items() if are_years(levels)]
    if not features or len(features) == len(evidence.settings["columns"]):
        return
    columns = [sample.column(feature) for feature in features]
    yield Finding(
        "years",
        f"{quoted_listing([column.label for column in columns])} may hold years, not measurements.",
        gravity_of_doubt(sample, features),
        f"Leave {them(len(features))} out",
        leave_out(evidence, columns),
    )


def are_years(levels: np.ndarray) -> bool:
    """Whether these sorted whole numbers all lie in recent centuries."""
    return bool(levels[0] >= EARLIEST and levels[-1] <= LATEST)
