"""A row joins its nearest centre. A cluster may have several."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from clusterlab._methods.inputs import Matrix, check_values
from clusterlab._methods.kmeans import nearest_centers
from clusterlab._model.fields import Fields
from clusterlab._model.predictors.base import Predictor, read_labels
from clusterlab._tables.wording import count


@dataclass(frozen=True, eq=False)
class NearestCenter(Predictor):
    centers: np.ndarray

    kind = "centers"

    def __call__(self, rows: Matrix) -> np.ndarray:
        return self.labels[nearest_centers(rows, self.centers)]

    def describe(self) -> str:
        return f"A row joins the nearest of {count(len(self.centers), 'centre')}."

    def write(self) -> dict[str, Any]:
        return {"centers": self.centers.tolist()}

    @classmethod
    def read(cls, fields: Fields, n_clusters: int, width: int) -> Self:
        labels = read_labels(fields, n_clusters)
        check_values(centers := fields.numbers("centers", len(labels), width), f"{fields.path}centers")
        return cls(labels, centers)

    def renumbered(self, numbers: np.ndarray) -> Self:
        """In the new order, so that a tie goes to the lowest number."""
        labels = super().renumbered(numbers).labels
        order = labels.argsort(kind="stable")
        return replace(self, labels=labels[order], centers=self.centers[order])
