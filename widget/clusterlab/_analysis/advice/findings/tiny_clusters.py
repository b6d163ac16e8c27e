"""Clusters that are spent on a few remote rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.extreme_cells import extreme_cells
from clusterlab._analysis.advice.findings.remedies import set_aside
from clusterlab._analysis.advice.findings.sample import FEWEST_ROWS, Sample, a_few, unit_of
from clusterlab._analysis.advice.findings.skew import cured_by_logs
from clusterlab._findings import MISLEADING, WORTH_A_LOOK, Finding
from clusterlab._tables.wording import LISTED, listing, quote

TINY = 0.1  # Of an even share of the rows, so that asking for many clusters does not make them all tiny.
REMOTE = 3  # How many times farther from the middle than the other rows are, in root mean square.
APART = 1.5  # And than the farthest of them, or the end of any tail would be cut off, again and again.
MOST_CLUSTERS = 20


def find_tiny_clusters(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    labels, matrix = np.asarray(evidence.labels, np.intp), evidence.prepared.matrix
    clusters, sizes = np.unique(labels[labels >= 0], return_counts=True)
    is_tiny = are_tiny(sizes, len(labels))
    is_ordinary = np.isin(sample.labels, clusters[~is_tiny])
    if not is_tiny.any() or 2 * is_ordinary.sum() < len(sample.rows):
        return
    named = [row for each in extreme_cells(evidence, sample) for row in each.rows]
    tiny = clusters[is_tiny][np.argsort(sizes[is_tiny], kind="stable")][:MOST_CLUSTERS]
    members = [np.flatnonzero(labels == cluster) for cluster in tiny]
    members = [rows for rows in members if not np.isin(rows, named).all()]
    middle, bound = _middle_and_bound(matrix[sample.rows[is_ordinary]])
    remote: list[tuple[float, int, np.ndarray]] = []
    for rows in members:
        offset = _mean(matrix[rows]) - middle
        distance, feature = float(np.hypot.reduce(abs(offset))), int(abs(offset).argmax())
        is_tail = feature in sample.measured and len(cured_by_logs(sample, np.array([feature]))[0])
        is_flag = len(sample.levels.get(feature, ())) == 2  # Its rarer value is no outlier.
        if distance > bound and not is_tail and not is_flag:
            remote.append((distance, feature, rows))
    if not remote:
        return
    remote.sort(key=lambda each: -each[0])
    rows = np.concatenate([each[2] for each in remote])
    names = listing(evidence.source.row_names(evidence.prepared.rows[rows[:LISTED]]), len(rows))
    column = quote(evidence.prepared.features[remote[0][1]].label)
    if len(remote) > 1:
        text = f"{names} form {len(remote)} tiny clusters, of which the remotest differs most in {column}."
    elif len(rows) > 1:
        text = f"{names} form a tiny cluster, which differs most in {column}."
    else:
        text = f"{names} is a cluster on its own, and differs most in {column}."
    remedy = "Set the row aside" if len(rows) == 1 else f"Set {len(rows):,} rows aside"
    # With one cluster left, the result says nothing about the other rows.
    gravity = MISLEADING if len(clusters) - len(remote) == 1 else WORTH_A_LOOK
    yield Finding("tiny clusters", text, gravity, remedy, set_aside(evidence, rows.tolist()))


def are_tiny(sizes: np.ndarray, n_rows: int) -> np.ndarray:
    if len(sizes) < 2 or n_rows < FEWEST_ROWS:
        return np.zeros(len(sizes), bool)
    return sizes <= min(a_few(n_rows), max(1, TINY * sizes.mean()))


def _mean(rows: Any) -> np.ndarray:
    return np.asarray(rows.mean(axis=0)).ravel()


def _middle_and_bound(rows: Any) -> tuple[np.ndarray, float]:
    """The mean of dense or sparse rows, and the distance from it past which a row is remote."""
    unit = float(unit_of(np.append(rows.data, 0) if sparse.issparse(rows) else rows))
    rows = rows / unit
    middle = _mean(rows)
    if sparse.issparse(rows):
        squares = np.maximum(rows.power(2).sum(axis=1) - 2 * (rows @ middle) + middle @ middle, 0)
    else:
        squares = ((rows - middle) ** 2).sum(axis=1)
    return middle * unit, float(max(REMOTE * np.sqrt(squares.mean()), APART * np.sqrt(squares.max()))) * unit
