"""What a predictor declares."""

from abc import ABC, abstractmethod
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

    @abstractmethod
    def __call__(self, rows: Matrix) -> np.ndarray: ...

    @abstractmethod
    def describe(self) -> str:
        """How it labels a row and what of the data it holds, in whole sentences."""

    @abstractmethod
    def write(self) -> dict[str, Any]:
        """Its fields but ``labels``, as JSON values."""

    @classmethod
    @abstractmethod
    def read(cls, fields: Fields, labels: np.ndarray, width: int) -> Self:
        """The inverse of ``write``, for prepared rows of this width."""

    def renumbered(self, numbers: np.ndarray) -> Self:
        """With ``numbers[label]`` for each label. Noise stays noise."""
        return replace(self, labels=np.append(numbers, -1)[self.labels])
