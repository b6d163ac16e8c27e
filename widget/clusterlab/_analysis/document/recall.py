"""What generated code says of the clusters, and how that is put back on the same table or on another."""

import base64
import zlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.identity.colors import carry_colors
from clusterlab._analysis.identity.marks import digest, marks_of
from clusterlab._analysis.run import Run
from clusterlab._methods.inputs import check_integer
from clusterlab._tables.wording import quoted_listing

Remembered: TypeAlias = tuple[str | None, int, str]
"""A cluster's name, its colour, and the marks of a few of its rows."""

_MARKS, _FEWEST_MARKS, _TOGETHER = 12, 2, 0.75
_LONGEST_ROW_LIST = 50


def fingerprint(run: Run) -> str:
    """Equal where the rows, their order and the method's own labels are."""
    clustering = run.clustering.unedited or run.clustering
    return digest(marks_of(run.space), clustering.labels.astype("<i2"))


def remember_edits(run: Run) -> list[tuple[Any, ...]]:
    """Each is the name of the explorer's method, and its arguments."""
    calls: list[tuple[Any, ...]] = []
    for edit in run.state.edits:
        rows: Any = np.flatnonzero(edit.rows.mask)
        if edit.clusters:
            calls.append((edit.kind, *edit.clusters, *[edit.n_clusters] * (edit.kind == "split")))
        elif len(rows) <= _LONGEST_ROW_LIST:
            calls.append((edit.kind, rows.tolist()))
        else:
            calls.append((edit.kind, base64.b64encode(zlib.compress(edit.rows.key)).decode()))
    return calls


def unpack_rows(text: str, n_rows: int) -> RowSet:
    bits = np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8)
    return RowSet(np.unpackbits(bits, count=n_rows).view(bool))


def remember_clusters(run: Run) -> list[Remembered]:
    """The lowest marks are a fair sample of a cluster, whatever the order of its rows."""
    marks, labels = marks_of(run.space)[run.space.prepared.rows], run.clustering.labels
    by_cluster = np.split(marks[np.argsort(labels, kind="stable")], np.cumsum(np.bincount(labels + 1)))[1:]
    lowest = (np.unique(np.sort(each)[: 100 * _MARKS])[:_MARKS].astype("<u4") for each in by_cluster)
    return [
        (run.naming.texts.get(cluster), color, base64.b64encode(few.tobytes()).decode())
        for cluster, (color, few) in enumerate(zip(run.outcome.colors, lowest, strict=False))
    ]


def recall_clusters(
    run: Run, clusters: Sequence[Remembered], is_same: bool
) -> tuple[dict[int, str], list[int]]:
    """The names and colours of the run's clusters. One that is not recognised keeps the name that it has."""
    colors = [check_integer(color, "A colour", lowest=0) for _, color, _ in clusters]
    if len({*colors}) < len(colors) or max(colors, default=0) > MAX_CLUSTERS:
        raise ValueError(f"The colours must differ, and be at most {MAX_CLUSTERS}.")
    count = run.clustering.count
    is_same &= len(clusters) == count
    earlier = np.arange(count) if is_same else _recognise(run, [marks for *_, marks in clusters])
    names = run.naming.texts | {now: clusters[was][0] for now, was in enumerate(earlier.tolist()) if was >= 0}
    texts = {cluster: name for cluster, name in names.items() if name is not None}
    return texts, carry_colors(earlier, colors, np.arange(count), count) if count else []


def describe_loss(clusters: Sequence[Remembered], names: dict[int, str], lost_edits: bool) -> tuple[str, ...]:
    lost = [name for name, *_ in clusters if name is not None and name not in names.values()]
    parts = ["its edits were not made"] * lost_edits
    parts += [f"no cluster is named {quoted_listing(lost)}"] if lost else []
    opening = "The rows or the clusters are not those that this code was written for, so"
    return (f"{opening} {', and '.join(parts)}.",) if parts else ()


def _recognise(run: Run, packed: Sequence[str]) -> np.ndarray:
    """Which earlier cluster each one is: that whose marked rows it has, if it has no other's. Else -1."""
    marks, firsts = np.unique(marks_of(run.space)[run.space.prepared.rows], return_index=True)
    labels, count = run.clustering.labels[firsts], run.clustering.count
    earlier, claims = np.full(count, -1), np.zeros(count, int)
    for was, text in enumerate(packed):
        wanted = np.frombuffer(base64.b64decode(text), "<u4")
        found = labels[np.intersect1d(marks, wanted, assume_unique=True, return_indices=True)[1]]
        if len(found) >= min(_FEWEST_MARKS, max(1, len(wanted))):
            shares = np.bincount(found + 1, minlength=count + 1)[1:] / len(found)
            earlier[shares >= _TOGETHER] = was
            claims += shares > 0.5
    return np.where(claims == 1, earlier, -1)
