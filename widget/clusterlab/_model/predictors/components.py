"""A row joins the component of a Gaussian mixture that most likely gave it."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from clusterlab._cached import cached
from clusterlab._files.codec import Listed
from clusterlab._files.errors import require
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.mixture.components import Components
from clusterlab._methods.mixture.settings import CORRELATED
from clusterlab._model.predictors.base import Numbers, Points, Predictor
from clusterlab._tables.wording import count


@dataclass(frozen=True, eq=False)
class LikeliestComponent(Predictor):
    covariance: str
    weights: Numbers
    centers: Points
    covariances: Annotated[np.ndarray, Listed(float, None)]

    kind = "components"

    @classmethod
    def of(cls, fitted: Components) -> Self:
        labels = np.arange(len(fitted.weights))
        return cls(labels, fitted.covariance, fitted.weights, fitted.centers, fitted.covariances)

    @cached
    def components(self) -> Components:
        return Components(self.weights, self.centers, self.covariances, self.covariance)

    @property
    def references(self) -> Matrix:
        return self.centers

    def __call__(self, rows: Matrix) -> np.ndarray:
        return self.labels[self.components.labels(self._within_horizon(rows))]

    def describe(self) -> str:
        return f"A row joins the likeliest of {count(len(self.labels), 'Gaussian component')}."

    def check(self, n_clusters: int, width: int) -> None:
        super().check(n_clusters, width)
        weights, covariances = self.components.weights, self.components.covariances
        require(weights.min() >= 0 < weights.max(), "be 0 or more, and not all 0", "weights")
        require(self.covariance in CORRELATED or covariances.min() > 0, "be positive", "covariances")
        self.components.densities()  # Refuses a matrix that is not positive definite.
