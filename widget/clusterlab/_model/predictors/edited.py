"""After edits, a row is labelled as before them, and then goes where that cluster's rows went."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._files.errors import require, within
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._model.predictors.base import Numbers, Predictor
from clusterlab._model.predictors.centers import NearestCenter
from clusterlab._model.predictors.components import LikeliestComponent
from clusterlab._model.predictors.means import NearestMean
from clusterlab._model.predictors.rows import NearestRow
from clusterlab._tables.wording import count

Part: TypeAlias = NearestCenter | LikeliestComponent | NearestMean | NearestRow


class Fork(NamedTuple):
    """Labels the rows of an earlier cluster, or of the noise, that went more than one way."""

    cluster: int
    weights: Numbers | None
    """Each feature is first multiplied by its weight, since a split scales its rows afresh."""
    predictor: Part


@dataclass(frozen=True, eq=False)
class Edited(Predictor):
    """Its labels are for the earlier clusters, and last for the earlier noise."""

    earlier: Part
    forks: tuple[Fork, ...]

    kind = "edited"

    @property
    def references(self) -> Matrix:
        return self.earlier.references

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
        divided = f", which divide {count(len(self.forks), 'cluster')}" if self.forks else ""
        return f"{self.earlier.describe()} It then follows the edits{divided}."

    def check(self, n_clusters: int, width: int) -> None:
        self._check_labels(n_clusters)
        with within("earlier"):
            self.earlier.check(len(self.labels) - 1, width)
        for at, (cluster, weights, predictor) in enumerate(self.forks):
            with within("forks", at):
                require(-1 <= cluster < len(self.labels) - 1, "be an earlier cluster", "cluster")
                require(weights is None or len(weights) == width, f"have a length of {width:,}", "weights")
                with within("predictor"):
                    predictor.check(n_clusters, width)


def weigh(rows: Matrix, weights: np.ndarray | None) -> Matrix:
    if weights is None:
        return rows
    return as_matrix(rows.multiply(weights)) if sparse.issparse(rows) else rows * weights
