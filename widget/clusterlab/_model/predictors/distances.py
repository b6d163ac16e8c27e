"""Under precomputed distances, a new row is its distances to the original rows, and joins the nearest."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix
from clusterlab._model.fields import Fields
from clusterlab._model.predictors.base import Predictor, read_labels
from clusterlab._tables.wording import count


@dataclass(frozen=True, eq=False)
class NearestByDistances(Predictor):
    kept: np.ndarray
    """The original rows that were clustered, and so the columns that count."""

    kind = "distances"

    def __call__(self, rows: Matrix) -> np.ndarray:
        distances = rows[:, self.kept].toarray() if sparse.issparse(rows) else rows[:, self.kept]
        return self.labels[distances.argmin(axis=1)]

    def describe(self) -> str:
        return (
            "A row is its distances to the original rows, and joins the nearest. "
            f"The model holds the clusters of {count(len(self.kept), 'original row')}, and no distances."
        )

    def write(self) -> dict[str, Any]:
        return {"kept": self.kept.tolist()}

    @classmethod
    def read(cls, fields: Fields, n_clusters: int, width: int) -> Self:
        labels = read_labels(fields, n_clusters)
        return cls(labels, fields.integers("kept", len(labels), 0, width - 1))
