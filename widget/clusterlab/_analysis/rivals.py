"""The other labellings that a clustering can be compared with."""

from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.compare import Comparison, compare
from clusterlab._analysis.run import Run

_COLUMN = "column:"
MOST_OFFERED_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class Pinned:
    """An earlier clustering. It has a label per input row, so it outlives a change of columns."""

    title: str
    labels: np.ndarray
    levels: list[str]

    @staticmethod
    def of(run: Run, names: dict[int, str]) -> "Pinned":
        count = run.clustering.count
        levels = [names.get(cluster, f"Pinned {cluster}") for cluster in range(count)]
        title = f"Pinned: {_title(run, run.settings.method)}, k = {count}"
        return Pinned(title, run.for_input_rows(run.clustering.labels, np.int16(-1)), levels)


def list_rivals(run: Run, pinned: Pinned | None) -> dict[str, str]:
    """Each rival's title by its key, with the default first."""
    methods = ["tree", "kmeans", *(["labels"] if run.given_labels else [])]
    rivals = {method: _title(run, method) for method in methods if method != run.settings.method}
    if pinned:
        rivals["pinned"] = pinned.title
    if len(run.source.columns) <= MOST_OFFERED_COLUMNS:
        used = set(run.prepared.columns)
        # Known classes are often stored as whole numbers, so any number that is left out is offered too.
        rivals |= {
            _COLUMN + column.label: column.label
            for column in run.source.columns
            if column.role == "category" or (column.role == "measurement" and column not in used)
        }
    return rivals


def compare_with(run: Run, rival: str, pinned: Pinned | None) -> Comparison:
    rows = run.prepared.rows
    if rival == "pinned" and pinned:
        other, levels = pinned.labels[rows], pinned.levels
    elif rival.startswith(_COLUMN):
        codes, levels = run.source.groups(rival.removeprefix(_COLUMN))
        other = codes[rows]
    elif rival == "labels":
        other, levels = run.given_clusters()
    else:
        clustering = run.with_method(rival).clustering
        prefix = run.settings.linkage.capitalize() if rival == "tree" else "k-means"
        other, levels = clustering.labels, [f"{prefix} {cluster}" for cluster in range(clustering.count)]
    return compare(run.clustering.labels, other, levels)


def _title(run: Run, method: str) -> str:
    tree = f"{run.settings.linkage.capitalize()} tree"
    return {"kmeans": "k-means", "tree": tree, "labels": "Given labels"}[method]
