"""Clusters that follow a flag, code or category which has little to do with the other columns.

Splitting a two-valued column removes all of its variance, and splitting a bell curve only 64%. So k-means
takes a flag first, whether or not it means anything.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import mark_as_categories, them
from clusterlab._analysis.advice.findings.sample import Sample, explained_by
from clusterlab._findings import MISLEADING, WORTH_A_LOOK, Finding
from clusterlab._tables import Column
from clusterlab._tables.wording import quote, quoted_listing

ALIKE = 0.95  # How much of one grouping the other must tell.
BORNE_OUT = 1 / 3  # The share of another column's variance between the groups that shows them to be real.
MOSTLY = 0.75


def find_repeated_column(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    is_clustered = sample.labels >= 0
    if not len(sample.measured) or len(np.unique(sample.labels[is_clustered])) < 2:
        return
    codes = sample.features_of([c for each, _ in sample.doubts if each.kind == "codes" for c in each.columns])
    flags = [
        feature for feature, levels in sample.levels.items() if len(levels) == 2 and feature not in codes
    ]
    # A category in the distance was asked for, so it may split the clusters, if it does not make them alone.
    unasked = [feature for feature in flags if sample.column(feature).role == "measurement"]
    features_of: dict[Column, list[int]] = defaultdict(list)
    for feature in [*flags, *codes]:
        features_of[sample.column(feature)] = [feature]
    for place, each in enumerate(sample.features):
        if each.kind == "level":
            features_of[each.column].append(place)
    discrete = [feature for features in features_of.values() for feature in features]
    if sample.weight(discrete) == 0 or len(discrete) == len(sample.variances):
        return
    labels, matrix = sample.labels[is_clustered], sample.matrix[is_clustered]
    repeated: list[Column] = []
    splitting: list[Column] = []
    for column, features in features_of.items():
        if sample.explained[features].max() < BORNE_OUT:
            continue
        groups = evidence.source.groups(column)[0][evidence.prepared.rows[sample.rows[is_clustered]]] + 1
        is_repeat = _tells(groups, labels) >= ALIKE
        if not is_repeat and not (features[0] in unasked and _tells(labels, groups) >= ALIKE):
            continue
        # The column may only name groups that the other columns make too.
        if np.delete(explained_by(labels if is_repeat else groups, matrix), discrete).max() < BORNE_OUT:
            (repeated if is_repeat else splitting).append(column)
    if repeated:
        yield _repeats(evidence, repeated)
    # In a table that is mostly flags, the flags are what the user means to cluster.
    elif splitting and len(flags) <= MOSTLY * len(evidence.settings["columns"]):
        # The sample may have missed a third value.
        columns = [each for each in map(sample.column, unasked) if len(evidence.source.groups(each)[1]) == 2]
        if splitting[0] in columns:
            yield _splits(evidence, splitting[0], columns)


def _tells(groups: np.ndarray, other: np.ndarray) -> float:
    """Goodman and Kruskal's lambda: the share of wrong guesses at ``other`` that the group prevents."""
    width = int(other.max()) + 1
    pairs, counts = np.unique(groups.astype(np.int64) * width + other, return_counts=True)
    right = np.maximum.reduceat(counts, np.unique(pairs // width, return_index=True)[1]).sum()
    blind = np.bincount(other).max()
    return float((right - blind) / max(1, len(other) - blind))


def _repeats(evidence: Evidence, columns: list[Column]) -> Finding:
    text = f"The clusters merely repeat {quoted_listing([column.label for column in columns])}."
    remedy = f"Leave {them(len(columns))} out"
    # The mark records the decision, so that no other finding offers to bring the column back.
    return Finding("repeated column", text, MISLEADING, remedy, mark_as_categories(evidence, columns))


def _splits(evidence: Evidence, column: Column, flags: list[Column]) -> Finding:
    """The remedy takes every flag, or the next would take this one's place."""
    text = f"The clusters are split along {quote(column.label)}, "
    text += "which has" if len(flags) == 1 else f"one of {len(flags)} columns with"
    remedy = f"Leave {them(len(flags))} out"
    return Finding(
        "repeated column",
        f"{text} only two values.",
        WORTH_A_LOOK,
        remedy,
        mark_as_categories(evidence, flags),
    )
