"""A few cells so far from the rest of their column that they squeeze it flat, as a mistyped number does."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import set_aside
from clusterlab._analysis.advice.findings.sample import LEAST_WEIGHT, Sample, a_few, ratio, unit_of
from clusterlab._analysis.advice.findings.skew import cured_by_logs
from clusterlab._findings import MISLEADING, Finding
from clusterlab._tables.wording import LISTED, listing, quote, quoted_listing

FAR = 8  # Standard deviations of the other cells.
GAP = 2  # How many times farther out than any other cell. A long tail has no such gap.
MOST_COLUMNS = 50
# The extreme cells' share of all the variance, for a note and for each higher gravity.
WEIGHTS = (LEAST_WEIGHT, 0.02, 0.25)


class Extremes(NamedTuple):
    feature: int
    rows: np.ndarray  # Of the matrix, the farthest first.
    weight: float


def find_extreme_cells(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    found = extreme_cells(evidence, sample)
    if not found:
        return
    rows = list(dict.fromkeys(row for each in found for row in each.rows.tolist()))
    gravity = int(np.searchsorted(WEIGHTS, sum(each.weight for each in found), "right")) - 1
    labels = np.asarray(evidence.labels, np.intp)
    clusters = np.setdiff1d(labels[rows], -1)
    if len(clusters) and np.bincount(labels + 1)[clusters + 1].min() <= a_few(len(labels)):
        gravity = MISLEADING  # They have taken a cluster for themselves.
    positions = evidence.prepared.rows[rows]
    names = listing(evidence.source.row_names(positions[:LISTED]), len(rows))
    columns = [sample.column(each.feature) for each in found]
    where = quoted_listing([column.label for column in columns])
    if len(rows) > 1:
        text = f"{names} have extreme values in {where}."
    elif len(columns) > 1:
        text = f"{names} has extreme values in {where}."
    else:
        value = evidence.source.numbers(columns[0])[positions[0]]
        text = f"{names} has {value:,.7g} in {quote(columns[0].label)}, far from every other row."
    remedy = "Set the row aside" if len(rows) == 1 else f"Set {len(rows):,} rows aside"
    yield Finding("extreme cells", text, gravity, remedy, set_aside(evidence, rows))


def extreme_cells(evidence: Evidence, sample: Sample) -> list[Extremes]:
    """The weightiest first. A sample would miss a single cell, so every row is looked at."""
    matrix = evidence.prepared.matrix
    # In a row of unit length no cell can be far out.
    if not len(sample.measured) or not evidence.prepared.is_reversible:
        return []
    features = _suspects(matrix, sample)
    features = features[~np.isin(features, cured_by_logs(sample, features)[0])]
    found: list[Extremes] = []
    taken = np.empty(0, np.intp)
    for feature in features[:MOST_COLUMNS].tolist():
        each = _examine(matrix[:, feature], feature, sample)
        if each and each.weight >= LEAST_WEIGHT:
            if len(taken := np.union1d(taken, each.rows)) > 2 * a_few(len(matrix)):
                break
            found.append(each)
    return sorted(found, key=lambda each: -each.weight)


def _suspects(matrix: np.ndarray, sample: Sample) -> np.ndarray:
    """The measurements whose farthest cell is far and could carry weight, the farthest first."""
    middle = sample.matrix.mean(axis=0) * sample.unit
    reach = np.maximum(matrix.max(axis=0) - middle, middle - matrix.min(axis=0))
    total = sample.unit * np.sqrt(sample.variances.sum() * len(matrix))
    features = sample.measured[reach[sample.measured] >= total * np.sqrt(LEAST_WEIGHT / a_few(len(matrix)))]
    few = a_few(len(sample.rows))
    spreads = np.sort(sample.matrix[:, features], axis=0)[few:-few].std(axis=0) * sample.unit
    # The mean is drawn towards extreme cells, so this first screen asks for only half the distance.
    features = features[(spreads > 0) & (reach[features] >= FAR / 2 * spreads)]
    return features[np.argsort(-reach[features], kind="stable")]


def _examine(cells: np.ndarray, feature: int, sample: Sample) -> Extremes | None:
    unit = max(float(unit_of(cells)), sample.unit)
    cells = cells / unit
    lower, middle, upper = np.percentile(cells[sample.rows], [25, 50, 75])
    # Where most cells are alike, as in a rare flag or a word count, the others are no mistake.
    if lower == upper:
        return None
    offsets = abs(cells - middle)
    few = a_few(len(cells))
    farthest = np.argpartition(-offsets, few)[: few + 1]
    farthest = farthest[np.argsort(-offsets[farthest], kind="stable")]
    for last in np.flatnonzero(offsets[farthest[:-1]] >= GAP * offsets[farthest[1:]])[::-1]:
        rows = farthest[: last + 1]
        if offsets[rows[-1]] >= FAR * np.delete(cells, rows).std():
            elsewhere = np.delete(sample.variances, feature).sum() * (sample.unit / unit) ** 2
            total = len(cells) * (elsewhere + cells.var())
            return Extremes(feature, rows, float(ratio((offsets[rows] ** 2).sum(), total)))
    return None
