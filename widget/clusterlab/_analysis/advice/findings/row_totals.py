"""Counts whose rows differ mostly in their totals, as cells do in the depth to which they were read."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._findings import MISLEADING, Finding
from clusterlab._tables.kinds.survey import is_whole
from clusterlab._tables.statistics import explained_by

FEWEST_COLUMNS = 20
"""With fewer, the columns are seldom counts of one kind, and their total means nothing."""
UNEVEN = 3
"""How many times the ninth decile of the totals is the first. Sums of ratings stay below it."""
FOLLOWED = 1 / 3
"""The share of the variance of the totals' logs that lies between the clusters."""


def find_row_totals(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    prepared, is_sparse = evidence.prepared, evidence.source.is_sparse
    if len(prepared.features) < FEWEST_COLUMNS or evidence.settings["transform"] == "shares":
        return
    if not prepared.is_reversible or not (is_sparse or len(sample.measured) == len(prepared.features)):
        return
    counts: Any = sample.originals
    cells = counts.data if sparse.issparse(counts) else counts.ravel()
    if not len(cells) or cells.min() < 0 or cells.max() <= 1 or not is_whole(cells):
        return
    totals = np.asarray(counts.sum(axis=1))
    low, high = np.percentile(totals, [10, 90])
    if high >= UNEVEN * low and explained_by(sample.labels, np.log1p(totals)[:, None])[0] >= FOLLOWED:
        text = f"The clusters follow the rows' totals, which run from about {low:,.0f} to {high:,.0f}."
        yield Finding("row totals", text, MISLEADING, "Use each row's shares", {"transform": "shares"})
