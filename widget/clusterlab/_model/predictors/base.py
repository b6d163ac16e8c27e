"""What a predictor declares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from clusterlab._methods.inputs import Matrix
from clusterlab._model.fields import Fields


@dataclass(frozen=True, eq=False)
class Predictor(ABC):
    """It matches each row with one of its *references*, such as a centre, and gives it that one's label."""

    labels: np.ndarray
    """One for each reference, with -1 for noise."""

    kind: ClassVar[str]

    @property
    def n_sample_rows(self) -> int:
        """How many rows of the data it holds."""
        return 0

    @abstractmethod
    def __call__(self, rows: Matrix) -> np.ndarray: ...

    @abstractmethod
    def describe(self) -> str:
        """How it labels a row, in whole sentences."""

    @abstractmethod
    def write(self) -> dict[str, Any]:
        """Its fields but ``labels``, as JSON values."""

    @classmethod
    @abstractmethod
    def read(cls, fields: Fields, n_clusters: int, width: int) -> Self:
        """The inverse of ``write_predictor``, for prepared rows of this width."""

    def renumbered(self, numbers: np.ndarray) -> Self:
        """With ``numbers[label]`` for each label. Noise stays noise."""
        return replace(self, labels=np.append(numbers, -1)[self.labels])


def write_predictor(predictor: Predictor) -> dict[str, Any]:
    return {"kind": predictor.kind, "labels": predictor.labels.tolist()} | predictor.write()


def read_predictor(
    fields: Fields, kinds: Sequence[type[Predictor]], n_clusters: int, width: int
) -> Predictor:
    by_name = {each.kind: each for each in kinds}
    return by_name[fields.choice("kind", by_name)].read(fields, n_clusters, width)


def read_labels(fields: Fields, n_clusters: int) -> np.ndarray:
    return fields.integers("labels", None, -1, n_clusters - 1)
