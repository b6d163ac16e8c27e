"""A row joins the nearest mean of a small group of rows. Such means follow any shape, and are no rows."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from clusterlab._files.codec import Listed
from clusterlab._files.errors import require
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._model.predictors.base import Predictor
from clusterlab._model.predictors.points import AnyPoints, Metric
from clusterlab._tables.wording import count


@dataclass(frozen=True, eq=False)
class NearestMean(Predictor):
    means: AnyPoints
    metric: Metric
    reaches: Annotated[np.ndarray, Listed(float, null=np.inf)]
    """For each mean, the distance past which a row that is nearest to it is noise."""

    kind = "means"

    @property
    def references(self) -> Matrix:
        return self.means

    def __call__(self, rows: Matrix) -> np.ndarray:
        found = nearest_rows(self.means, self._within_horizon(rows), 1, metric=self.metric)
        nearest = found.indices[:, 0]
        return np.where(found.distances[:, 0] <= self.reaches[nearest], self.labels[nearest], -1)

    def describe(self) -> str:
        unless = ", or is noise if that is far" if np.isfinite(self.reaches).any() else ""
        return f"A row joins the nearest of {count(len(self.labels), 'mean')} of small groups{unless}."

    def check(self, n_clusters: int, width: int) -> None:
        super().check(n_clusters, width)
        is_valid = len(self.reaches) == len(self.labels) and self.reaches.min() >= 0
        require(is_valid, "hold null, or 0 or more, for each mean", "reaches")
