"""Labels that came from another tool."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._analysis.clusterers.base import PLAIN_METHOD, Clusterer
from clusterlab._analysis.core.clustering import Clustering, from_labels
from clusterlab._analysis.core.limits import check_cluster_limit
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._tables import Source, read_source
from clusterlab._tables.read.alignment import in_table_order


@dataclass(frozen=True, eq=False, repr=False)
class GivenLabels:
    original: Any
    """A copy of what the user passed."""
    codes: np.ndarray
    levels: list[str]


@dataclass(frozen=True)
class Given(Clusterer):
    labels: GivenLabels | None = None

    label, has_keywords, takes_count, keeps_numbers, can_be_refitted = "Given", True, True, True, False

    @property
    def title(self) -> str:
        return "Given labels"

    @property
    def is_offered(self) -> bool:
        return self.labels is not None

    def check(self, space: FittedSpace) -> None:
        if self.labels is None:
            raise ValueError("method is 'labels', but no labels were given. Set labels first.")
        check_cluster_limit(len(self.labels.levels))
        if not self.names(space):
            raise ValueError("labels marks every row as noise, so there is no cluster to inspect.")

    def fit(self, space: FittedSpace) -> Clustering:
        assert self.labels is not None
        return from_labels(space, self.labels.codes[space.prepared.rows])

    def names(self, space: FittedSpace) -> list[str]:
        assert self.labels is not None
        used = np.unique(self.labels.codes[space.prepared.rows])  # Set-aside rows may have other levels.
        return [self.labels.levels[code] for code in used if code >= 0]

    def adjust(self, changes: dict[str, Any]) -> dict[str, Any]:
        return {"method": PLAIN_METHOD} | changes if "n_clusters" in changes else changes


def read_labels(labels: Any, source: Source) -> tuple[np.ndarray, list[str]]:
    """A code for each input row and the levels, from a column's name or from one label for each row.

    Missing labels and negative numbers, which other tools give to noise, have code -1.
    """
    is_name = isinstance(labels, str | int | np.integer) or (
        isinstance(labels, tuple) and source.header.find(labels) is not None
    )
    if is_name:
        holder, column = source, source.column(labels)
    else:
        holder = _read_one_column(in_table_order(labels, source, "labels", None), source)
        column = holder.columns[0]
    codes, levels = holder.groups(column)
    if holder.values(column.position).kind == "number" and any("." in level for level in levels):
        fraction = next(level for level in levels if "." in level)
        raise ValueError(f"labels must be whole numbers or text, but one is {fraction}.")
    codes = codes if holder.n_rows == source.n_rows else codes[source.sampled_rows]
    is_cluster = np.array([not re.fullmatch(r"-\d+", level) for level in levels], bool)
    is_cluster &= np.bincount(codes[codes >= 0], minlength=len(levels)) > 0
    if not is_cluster.any():
        raise ValueError("labels has no clusters: every label is missing or noise (-1).")
    renumbered = np.append(np.where(is_cluster, np.cumsum(is_cluster) - 1, -1), -1)
    return renumbered[codes], [level for level, is_kept in zip(levels, is_cluster, strict=True) if is_kept]


def _read_one_column(labels: Any, source: Source) -> Source:
    advice = f"Give one label for each of the {source.n_rows_in_full:,} rows, or the name of a column."
    try:
        holder = read_source(labels)
    except (TypeError, ValueError) as error:
        raise type(error)(f"labels cannot be read. {advice}") from error
    if holder.header.width != 1:
        raise ValueError(f"labels has {holder.header.width:,} columns. {advice}")
    if holder.n_rows_in_full != source.n_rows_in_full and holder.n_rows != source.n_rows:
        raise ValueError(f"labels has {holder.n_rows_in_full:,} values. {advice}")
    return holder
