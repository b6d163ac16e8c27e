"""After edits, a row is labelled as before them, and then goes where that cluster's rows went."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._model.fields import Fields
from clusterlab._model.predictors.base import Predictor, read_labels, read_predictor, write_predictor
from clusterlab._model.predictors.centers import NearestCenter
from clusterlab._model.predictors.components import LikeliestComponent
from clusterlab._model.predictors.rows import NearestRow
from clusterlab._tables.wording import count

PARTS: tuple[type[Predictor], ...] = (NearestCenter, LikeliestComponent, NearestRow)


class Fork(NamedTuple):
    """Labels the rows of an earlier cluster, or of the noise, that went more than one way."""

    cluster: int
    weights: np.ndarray | None
    """Each feature is first multiplied by its weight, since a split scales its rows afresh."""
    predictor: Predictor


@dataclass(frozen=True, eq=False)
class Edited(Predictor):
    """Its references are the earlier clusters, and last the earlier noise."""

    earlier: Predictor
    forks: tuple[Fork, ...]

    kind = "edited"

    @property
    def n_sample_rows(self) -> int:
        return self.earlier.n_sample_rows + sum(fork.predictor.n_sample_rows for fork in self.forks)

    def __call__(self, rows: Matrix) -> np.ndarray:
        before = self.earlier(rows)
        labels = self.labels[before]
        for cluster, weights, predictor in self.forks:
            if len(members := np.flatnonzero(before == cluster)):
                labels[members] = predictor(weigh(rows[members], weights))
        return labels

    def describe(self) -> str:
        divided = f", which divide {count(len(self.forks), 'cluster')}" * bool(self.forks)
        return f"{self.earlier.describe()} It then follows the edits{divided}."

    def write(self) -> dict[str, Any]:
        forks = [
            {
                "cluster": cluster,
                "weights": None if weights is None else weights.tolist(),
                "predictor": write_predictor(predictor),
            }
            for cluster, weights, predictor in self.forks
        ]
        return {"earlier": write_predictor(self.earlier), "forks": forks}

    @classmethod
    def read(cls, fields: Fields, n_clusters: int, width: int) -> Self:
        labels = read_labels(fields, n_clusters)
        forks = tuple(
            Fork(
                part.integer("cluster", -1, len(labels) - 2),
                part.numbers("weights", width) if part.has("weights") else None,
                read_predictor(part.part("predictor"), PARTS, n_clusters, width),
            )
            for part in fields.parts("forks")
        )
        return cls(labels, read_predictor(fields.part("earlier"), PARTS, len(labels) - 1, width), forks)


def weigh(rows: Matrix, weights: np.ndarray | None) -> Matrix:
    if weights is None:
        return rows
    return as_matrix(rows.multiply(weights)) if sparse.issparse(rows) else rows * weights
