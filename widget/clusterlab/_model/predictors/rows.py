"""A row joins the nearest of some sample rows, which can follow clusters of any shape."""

from dataclasses import dataclass

import numpy as np

from clusterlab._files.errors import require
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._model.predictors.base import Predictor
from clusterlab._model.predictors.points import AnyPoints, Metric


@dataclass(frozen=True, eq=False)
class NearestRow(Predictor):
    rows: AnyPoints
    metric: Metric
    reach: float | None
    """A row that is further than this from every sample row is noise."""

    kind = "rows"

    @property
    def references(self) -> Matrix:
        return self.rows

    @property
    def n_sample_rows(self) -> int:
        return len(self.labels)

    def __call__(self, rows: Matrix) -> np.ndarray:
        found = nearest_rows(self.rows, self._within_horizon(rows), 1, metric=self.metric)
        labels = self.labels[found.indices[:, 0]]
        return labels if self.reach is None else np.where(found.distances[:, 0] <= self.reach, labels, -1)

    def describe(self) -> str:
        unless = "" if self.reach is None else ", or is noise if that is far"
        return f"A row joins the nearest sample row{unless}."

    def check(self, n_clusters: int, width: int) -> None:
        super().check(n_clusters, width)
        require(self.reach is None or self.reach >= 0, "be null, or 0 or more", "reach")
