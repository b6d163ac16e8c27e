"""Say how a table, as it is prepared, may make its clusters mislead, and which settings would remedy that."""

from collections.abc import Callable, Iterable

from clusterlab._analysis.advice.findings.codes import find_codes
from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.extreme_cells import find_extreme_cells
from clusterlab._analysis.advice.findings.gaps import find_gaps
from clusterlab._analysis.advice.findings.identifiers import find_identifiers
from clusterlab._analysis.advice.findings.left_out_categories import find_left_out_categories
from clusterlab._analysis.advice.findings.repeated_column import find_repeated_column
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._analysis.advice.findings.shared_levels import find_shared_levels
from clusterlab._analysis.advice.findings.skew import find_skew
from clusterlab._analysis.advice.findings.tiny_clusters import find_tiny_clusters
from clusterlab._analysis.advice.findings.years import find_years
from clusterlab._findings import Finding

__all__ = ["Evidence", "find"]

FINDERS: list[Callable[[Evidence, Sample], Iterable[Finding]]] = [
    find_gaps,
    find_extreme_cells,
    find_skew,
    find_identifiers,
    find_repeated_column,
    find_shared_levels,
    find_codes,
    find_years,
    find_tiny_clusters,
    find_left_out_categories,
]


def find(evidence: Evidence) -> list[Finding]:
    """Every finding, including those that were made while reading the table."""
    sample = Sample(evidence)
    judged = [finding for finder in FINDERS for finding in finder(evidence, sample)]
    return [*evidence.prepared.findings, *judged]
