"""A row joins its nearest centre. A cluster may have several."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans import nearest_centers
from clusterlab._model.predictors.base import Points, Predictor
from clusterlab._tables.wording import count


@dataclass(frozen=True, eq=False)
class NearestCenter(Predictor):
    centers: Points

    kind = "centers"

    @property
    def references(self) -> Matrix:
        return self.centers

    def __call__(self, rows: Matrix) -> np.ndarray:
        return self.labels[nearest_centers(self._within_horizon(rows), self.centers)]

    def describe(self) -> str:
        return f"A row joins the nearest of {count(len(self.centers), 'centre')}."

    def renumbered(self, numbers: np.ndarray) -> Self:
        """In the new order, so that a tie goes to the lowest number."""
        labels = super().renumbered(numbers).labels
        order = labels.argsort(kind="stable")
        return replace(self, labels=labels[order], centers=self.centers[order])
