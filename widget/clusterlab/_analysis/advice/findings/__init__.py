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
from clusterlab._tables.finding import Finding

__all__ = ["FINDERS", "Evidence", "Finding", "find"]

# Among equally grave findings the earlier comes first, since its remedy may cure the later ones.
FINDERS: dict[str, Callable[[Evidence, Sample], Iterable[Finding]]] = {
    "gaps": find_gaps,
    "extreme cells": find_extreme_cells,
    "skew": find_skew,
    "identifiers": find_identifiers,
    "repeated column": find_repeated_column,
    "shared levels": find_shared_levels,
    "codes": find_codes,
    "years": find_years,
    "tiny clusters": find_tiny_clusters,
    "left-out categories": find_left_out_categories,
}


def find(evidence: Evidence) -> list[Finding]:
    """Every finding, gravest first, including those that were made while reading the table."""
    sample = Sample(evidence)
    judged = [finding for finder in FINDERS.values() for finding in finder(evidence, sample)]
    return sorted([*evidence.prepared.findings, *judged], key=lambda finding: -finding.gravity)
