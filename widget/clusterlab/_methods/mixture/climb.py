"""One run of EM, from its start to a local optimum."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from clusterlab._kernels.gaussians import Densities, Moments
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans.engine import NO_MOVES, Moves
from clusterlab._methods.kmeans.recorder import StepListener
from clusterlab._methods.mixture.components import Components
from clusterlab._methods.mixture.estimate import estimate
from clusterlab._methods.mixture.passes import group_moments, read_rows
from clusterlab._methods.mixture.recorder import MixtureRecorder, mixture_step
from clusterlab._methods.mixture.settings import MixtureSettings
from clusterlab._methods.trace import Step, StepKind


class Summit(NamedTuple):
    """Where a run ended. ``log_likelihood`` is summed over the rows that were fitted."""

    components: Components
    labels: np.ndarray
    log_likelihood: float
    n_iter: int
    converged: bool
    steps: list[Step]


@dataclass(frozen=True, eq=False)
class Climber:
    """Runs EM on ``matrix``, which is the rows at ``positions`` of a table of ``n_rows``."""

    matrix: Matrix
    positions: np.ndarray
    n_rows: int
    floors: np.ndarray
    settings: MixtureSettings
    on_step: StepListener | None = None

    def climb(self, centers: np.ndarray, labels: np.ndarray) -> Summit:
        """Start at the centres, with the sizes and covariances of their groups, none of which is empty."""
        moments_about = partial(group_moments, self.matrix, labels, covariance=self.settings.covariance)
        start = replace(self._estimate(moments_about(centers), moments_about), centers=centers)
        summit = self._ascend(start, 0)
        # Dropping a component is no step of EM and may lower the likelihood, so the trace starts afresh.
        while not (sizes := np.bincount(summit.labels, minlength=len(summit.components.centers))).all():
            summit = self._ascend(summit.components.keeping(sizes > 0), summit.n_iter)
        return summit

    def _ascend(self, components: Components, n_iter: int) -> Summit:
        recorder, n_fitted = MixtureRecorder(self.on_step), len(self.positions)

        def record(kind: StepKind, moves: Moves) -> None:
            cost = -found.log_likelihood * (self.n_rows / n_fitted)
            recorder.append(mixture_step(kind, components, cost, moves))

        densities = components.densities()
        found = read_rows(self.matrix, densities, origins=components.centers)
        record("assign", Moves(self.positions, found.labels))
        gain, converged = math.inf, False
        while n_iter < self.settings.max_iter and not converged:
            checkpoint(n_iter / self.settings.max_iter)
            # As in scikit-learn, the update that follows a small gain is the last.
            converged = bool(gain < self.settings.tol)
            proposal = self._estimate(found.moments, partial(self._moments_about, densities))
            densities = proposal.densities()
            if converged or n_iter + 1 == self.settings.max_iter:
                trial = read_rows(self.matrix, densities)  # No update follows, so no moments are needed.
            else:
                trial = read_rows(self.matrix, densities, origins=proposal.centers)
            gain = (trial.log_likelihood - found.log_likelihood) / n_fitted
            if not gain > 0:  # Only rounding is left, so this update changes nothing.
                proposal, trial, converged = components, found, True
            moves = Moves.between(found.labels, trial.labels)
            components, found, n_iter = proposal, trial, n_iter + 1
            record("update", NO_MOVES)
            record("assign", Moves(self.positions[moves.rows], moves.labels))
        return Summit(components, found.labels, found.log_likelihood, n_iter, converged, recorder.steps)

    def _estimate(self, moments: Moments, moments_about: Callable[[np.ndarray], Moments]) -> Components:
        return estimate(moments, moments_about, self.settings.covariance, self.floors)

    def _moments_about(self, densities: Densities, origins: np.ndarray) -> Moments:
        return read_rows(self.matrix, densities, origins=origins).moments
