"""The data that an explorer is on: the user's, an example from the picker, or painted points."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab import datasets
from clusterlab._analysis.rivals import Pinned
from clusterlab._tables import Source, read_source

EXAMPLES = (
    *("blobs", "unequal_sizes", "unequal_densities", "elongated", "moons", "rings"),
    *("outliers", "uniform", "topics"),
)


@dataclass(frozen=True, eq=False)
class Material:
    source: Source
    truth: Pinned | None = None
    """A generator's own clusters, to compare with."""
    example: str | None = None
    """Which of ``EXAMPLES`` this is or was painted from. With one, the picker shows."""
    before_stroke: "tuple[Material, np.ndarray] | None" = None
    """For painted points, what undo returns to, and where each point was in it."""


def read_material(data: Any, column_names: list[str] | None) -> Material:
    if data is None:
        return read_example(EXAMPLES[0])
    if isinstance(data, datasets.Dataset):
        return _from_dataset(data, None)
    return Material(read_source(data, column_names))


def read_example(name: str) -> Material:
    return _from_dataset(getattr(datasets, name)(), name)


def _from_dataset(dataset: datasets.Dataset, example: str | None) -> Material:
    levels = [f"True {cluster}" for cluster in range(dataset.labels.max() + 1)]
    truth = Pinned("True clusters", dataset.labels.copy(), levels)
    return Material(read_source(dataset.data, dataset.columns), truth, example)


def points_of(source: Source) -> np.ndarray:
    return np.column_stack([source.numbers(column) for column in source.columns])
