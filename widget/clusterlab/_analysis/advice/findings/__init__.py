"""Say how a table, as it is prepared, may make its clusters mislead, and which settings would remedy that."""

from collections.abc import Callable, Iterable

from clusterlab._analysis.advice.findings.doubt import find_doubts
from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.extreme_cells import find_extreme_cells
from clusterlab._analysis.advice.findings.gaps import find_gaps
from clusterlab._analysis.advice.findings.left_out_categories import find_left_out_categories
from clusterlab._analysis.advice.findings.redundant_columns import find_redundant_columns
from clusterlab._analysis.advice.findings.repeated_column import find_repeated_column
from clusterlab._analysis.advice.findings.row_totals import find_row_totals
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._analysis.advice.findings.shared_levels import find_shared_levels
from clusterlab._analysis.advice.findings.skew import find_skew
from clusterlab._analysis.advice.findings.tiny_clusters import find_tiny_clusters
from clusterlab._findings import Finding

__all__ = ["Evidence", "find"]

FINDERS: list[Callable[[Evidence, Sample], Iterable[Finding]]] = [
    find_gaps,
    find_extreme_cells,
    find_skew,
    find_doubts,
    find_redundant_columns,
    find_row_totals,
    find_repeated_column,
    find_shared_levels,
    find_tiny_clusters,
    find_left_out_categories,
]


def find(evidence: Evidence) -> list[Finding]:
    """Every finding, including those that were made while reading the table."""
    sample = Sample(evidence)
    judged = [finding for finder in FINDERS for finding in finder(evidence, sample)]
    return [*evidence.prepared.findings, *judged]
