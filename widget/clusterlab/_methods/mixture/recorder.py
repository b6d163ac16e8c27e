"""The steps of EM, recorded within the byte budget of a k-means trace."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from clusterlab._methods.kmeans.engine import Moves
from clusterlab._methods.kmeans.recorder import Recorder
from clusterlab._methods.mixture.components import Components
from clusterlab._methods.trace import Step, StepKind


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureStep(Step):
    """An E step, of kind ``"assign"``, or an M step, of kind ``"update"``.

    ``cost`` is the negative log-likelihood of the step's components, summed over the rows, so only
    updates change it. ``rows`` and ``labels`` are the changes of the most likely component.
    """

    weights: np.ndarray
    covariances: np.ndarray = field(repr=False)
    covariance: str

    @property
    def components(self) -> Components:
        return Components(self.weights, self.centers, self.covariances, self.covariance)

    def taking(self, clusters: np.ndarray) -> Self:
        covariances = self.covariances if self.covariance == "tied" else self.covariances[clusters]
        return replace(super().taking(clusters), weights=self.weights[clusters], covariances=covariances)


def mixture_step(kind: StepKind, components: Components, cost: float, moves: Moves) -> MixtureStep:
    labels = moves.labels.astype(np.int8 if len(components.centers) <= 128 else np.int32)
    return MixtureStep(kind=kind, cost=cost, rows=moves.rows, labels=labels, **vars(components))


class MixtureRecorder(Recorder):
    def parameter_bytes(self, step: Step) -> int:
        assert isinstance(step, MixtureStep)
        return step.centers.nbytes + step.weights.nbytes + step.covariances.nbytes
