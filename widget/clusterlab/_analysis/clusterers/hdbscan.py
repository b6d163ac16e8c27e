"""HDBSCAN. Its tree is a stage, so a new smallest size costs only one pass over that."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from clusterlab._analysis import limits
from clusterlab._analysis.clusterers.base import Clusterer, Count
from clusterlab._analysis.clustering import Clustering, from_labels
from clusterlab._analysis.controls import Control, menu
from clusterlab._analysis.neighbors import density_model
from clusterlab._analysis.space import FittedSpace
from clusterlab._methods.density import DensityModel
from clusterlab._methods.density.model import NOISE_CHOICES
from clusterlab._methods.density.selection import check_cluster_size
from clusterlab._methods.inputs import check_choice
from clusterlab._tables.finding import MISLEADING, Finding

_NOISE = {"keep": "Keep", "nearest": "Give to the nearest cluster"}


@dataclass(frozen=True)
class HDBSCAN(Clusterer):
    min_cluster_size: Count = "auto"
    noise: str = "keep"

    label, has_keywords = "HDBSCAN", True

    def __post_init__(self) -> None:
        size = self.min_cluster_size
        if not isinstance(size, str):
            check_cluster_size(size)
        elif size != "auto":
            raise ValueError(f"min_cluster_size must be a whole number or 'auto', not {size!r}.")
        check_choice(self.noise, "noise", NOISE_CHOICES)

    def fit(self, space: FittedSpace) -> Clustering:
        model = density_model(space)
        asked = size = model.automatic_size if self.min_cluster_size == "auto" else self.min_cluster_size
        labels, probabilities = model.cluster(size, self.noise)
        while labels.max() >= limits.MAX_CLUSTERS:
            size *= 2
            labels, probabilities = model.cluster(size, self.noise)
        raised = (
            f"A smallest cluster of {asked:,} rows gives over {limits.MAX_CLUSTERS} clusters, "
            f"which is more than the explorer shows, so it is {size:,} here."
        )
        return from_labels(
            space,
            labels,
            row_values={"probability": probabilities},
            findings=[Finding(raised, MISLEADING, f"Use {size:,}", {"min_cluster_size": size})]
            * (size > asked),
            notes=list(_notes(space, model)),
        )

    def controls(self, space: FittedSpace) -> list[Control]:
        hint = "The fewest rows that count as a cluster"
        return [
            Control("min_cluster_size", "Smallest", self.min_cluster_size, hint, place="steps"),
            menu("noise", "Noise", self.noise, _NOISE, place="steps"),
        ]

    def adjust(self, changes: dict[str, Any]) -> dict[str, Any]:
        is_cleared = changes.get("min_cluster_size", "auto") is None
        return changes | {"min_cluster_size": "auto"} if is_cleared else changes


def _notes(space: FittedSpace, model: DensityModel) -> Iterator[str]:
    if model.is_embedded:
        yield (
            f"HDBSCAN works on a neighbour map of the {space.width:,} columns, "
            "as density says little in so many."
        )
    if model.leaf_of_row is not None:
        yield (
            f"HDBSCAN is fitted to a sample of {len(model.tree) + 1:,} rows, and each other row "
            f"follows its nearest among them. {limits.FOR_EVERY_ROW}"
        )
