"""Under precomputed distances, a new row is its distances to the original rows, and joins the nearest."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._files.errors import require
from clusterlab._methods.inputs import Matrix
from clusterlab._model.predictors.base import Integers, Predictor
from clusterlab._tables.wording import count


@dataclass(frozen=True, eq=False)
class NearestByDistances(Predictor):
    kept: Integers
    """The original rows that were clustered, and so the columns that count."""

    kind = "distances"

    @property
    def references(self) -> Matrix:
        return np.empty((0, 0))

    def __call__(self, rows: Matrix) -> np.ndarray:
        distances = rows[:, self.kept].toarray() if sparse.issparse(rows) else rows[:, self.kept]
        return self.labels[distances.argmin(axis=1)]

    def describe(self) -> str:
        return (
            "A row is its distances to the original rows, and joins the nearest. "
            f"The model holds the clusters of {count(len(self.kept), 'original row')}, and no distances."
        )

    def check(self, n_clusters: int, width: int) -> None:
        self._check_labels(n_clusters)
        is_valid = len(self.kept) == len(self.labels) and 0 <= self.kept.min() <= self.kept.max() < width
        require(is_valid, f"hold a number from 0 to {width - 1:,} for each label", "kept")
