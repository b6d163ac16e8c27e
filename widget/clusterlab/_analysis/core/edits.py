"""Changes that the user makes to a method's clusters: splits, merges and clusters picked by hand."""

import hashlib
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterlab._analysis.core.clustering import Clustering, from_labels
from clusterlab._analysis.core.data import check_codes
from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._cached import cached
from clusterlab._tables.wording import count, listing


@dataclass(frozen=True, eq=False)
class Edit:
    """Some rows become one cluster, or are split into several. ``kind`` is the explorer's method for it.

    To *carry* is to keep a session's clusters, where the method no longer gives quite the same.
    """

    kind: Literal["split", "merge", "make_cluster", "carry"]
    rows: RowSet
    clusters: tuple[int, ...] = ()
    """The clusters that those rows were, as they were numbered then."""
    n_clusters: int | Literal["auto"] = 1
    call: str | None = None
    """The id of the Python call that made it, in a session's journal."""
    labels: np.ndarray | None = None
    """Those that are carried, one for each input row."""

    def __post_init__(self) -> None:
        is_split, n_named = self.kind == "split", len(self.clusters)
        is_well_named = {"split": n_named == 1, "merge": n_named > 1}.get(self.kind, n_named == 0)
        has_parts = self.n_clusters == "auto" or self.n_clusters > 1
        if not is_well_named or has_parts != is_split:
            raise ValueError(f"{self.kind} cannot make {self.n_clusters} clusters of {list(self.clusters)}.")
        if (self.kind == "carry") != (self.labels is not None):
            raise ValueError("Labels belong to carried clusters, and to no other edit.")
        if self.labels is not None:
            check_codes(self.labels, MAX_CLUSTERS)

    @cached
    def key(self) -> tuple[str, bytes, int | str]:
        content = self.rows.key if self.labels is None else self.labels.tobytes()
        return self.kind, hashlib.blake2b(content, digest_size=16).digest(), self.n_clusters

    @property
    def phrase(self) -> str:
        if self.kind == "make_cluster":
            return f"made a cluster of {count(int(self.rows.mask.sum()), 'row')}"
        numbers = listing(list(map(str, self.clusters)))
        return f"split cluster {numbers}" if self.kind == "split" else f"merged clusters {numbers}"


def join(space: FittedSpace, before: Clustering, edit: Edit) -> Clustering:
    """Merged clusters take the lowest of their numbers. A cluster that is made by hand comes last."""
    if edit.labels is not None:
        carried = edit.labels[space.prepared.rows]
        return _edited(space, before.unedited or before, carried, np.ones(len(carried), bool))
    rows, labels = space.among_kept(edit.rows), before.labels.copy()
    labels[rows] = labels[rows].min(initial=before.count) if edit.clusters else before.count
    return _edited(space, before, labels, rows)


def divide(
    space: FittedSpace, before: Clustering, rows: np.ndarray, within: FittedSpace, parts: Clustering
) -> Clustering:
    """The largest part keeps the cluster's number and any rows that are in no part. The others come last."""
    found = within.for_input_rows(parts.labels, -1)[space.prepared.rows]
    labels, others = before.labels.copy(), np.argsort(-parts.sizes, kind="stable")[1:]
    for number, part in enumerate(others, before.count):
        labels[rows & (found == part)] = number
    return _edited(space, before, labels, rows)


def _edited(space: FittedSpace, before: Clustering, labels: np.ndarray, rows: np.ndarray) -> Clustering:
    """It has no steps and is no cut, since neither leads to these clusters.

    What the method said of each row, such as its probability, holds only outside the edited ``rows``.
    """
    return from_labels(
        space,
        labels,
        row_values={name: np.where(rows, np.nan, values) for name, values in before.row_values.items()},
        findings=before.findings,
        notes=before.notes,
        unedited=before.unedited or before,
    )
