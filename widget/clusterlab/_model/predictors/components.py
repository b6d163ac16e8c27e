"""A row joins the component of a Gaussian mixture that most likely gave it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from clusterlab._methods.inputs import Matrix, check_values
from clusterlab._methods.mixture.components import Components
from clusterlab._methods.mixture.settings import CORRELATED, COVARIANCES
from clusterlab._model.fields import Fields
from clusterlab._model.predictors.base import Predictor, read_labels
from clusterlab._tables.wording import count


@dataclass(frozen=True, eq=False)
class LikeliestComponent(Predictor):
    components: Components

    kind = "components"

    def __call__(self, rows: Matrix) -> np.ndarray:
        return self.labels[self.components.labels(rows)]

    def describe(self) -> str:
        return f"A row joins the likeliest of {count(len(self.labels), 'Gaussian component')}."

    def write(self) -> dict[str, Any]:
        arrays = {name: getattr(self.components, name) for name in ("weights", "centers", "covariances")}
        return {"covariance": self.components.covariance} | {name: arrays[name].tolist() for name in arrays}

    @classmethod
    def read(cls, fields: Fields, n_clusters: int, width: int) -> Self:
        labels = read_labels(fields, n_clusters)
        k, d, covariance = len(labels), width, fields.choice("covariance", COVARIANCES)
        shape = {"full": (k, d, d), "tied": (d, d), "diag": (k, d), "spherical": (k,)}[covariance]
        weights, covariances = fields.numbers("weights", k), fields.numbers("covariances", *shape)
        fields.require(weights.min() >= 0 < weights.max(), "weights", "be 0 or more, and not all 0")
        fields.require(covariance in CORRELATED or covariances.min() > 0, "covariances", "be positive")
        check_values(centers := fields.numbers("centers", k, d), f"{fields.path}centers")
        components = Components(weights, centers, covariances, covariance)
        components.densities()  # Refuses a matrix that is not positive definite.
        return cls(labels, components)
