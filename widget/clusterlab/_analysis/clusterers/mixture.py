"""A Gaussian mixture. It shares k-means's seed, restarts and limit on iterations, but not its start."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.clusterers.base import (
    Candidate,
    Clusterer,
    Count,
    Criterion,
    Series,
    ignores_distance,
)
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering, squared_error
from clusterlab._analysis.core.controls import Control, menu
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import report, stage
from clusterlab._findings import WORTH_A_LOOK, Finding
from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import Matrix, check_integer
from clusterlab._methods.mixture import (
    MixtureResult,
    MixtureSettings,
    check_mixture,
    choose_mixture_count,
    fit_mixture,
    mixture_sample_size,
)
from clusterlab._methods.mixture.settings import CORRELATED, TRIAL_ITERATIONS
from clusterlab._methods.suggest.candidates import is_wide
from clusterlab._methods.sweep import sweep_sample_size
from clusterlab._methods.sweep.noise import undo_rounding
from clusterlab._model.predictors import LikeliestComponent

_SHAPES = {"full": "Any ellipse", "tied": "One for all", "diag": "Along the columns", "spherical": "Round"}
_FEWEST_DIAGONAL_COLUMNS = 5  # From here on, half or more of a full component's values are correlations.
_SEARCH_OPTIONS = {
    "random_state": ("Seed", "Equal seeds give equal runs"),
    "n_init": ("Restarts", "How many starts to try, keeping the likeliest"),
    "max_iter": ("Most iterations", "Stop after this many, converged or not"),
}


@dataclass(frozen=True)
class Mixture(Clusterer):
    n_clusters: Count = "auto"
    covariance: str = MixtureSettings.covariance
    n_init: int = MixtureSettings.n_init
    max_iter: int = MixtureSettings.max_iter
    random_state: int = 0

    label, has_keywords = "Mixture", True
    shares = (*Clusterer.shares, "n_init", "max_iter")

    def __post_init__(self) -> None:
        check_integer(self.random_state, "random_state", lowest=0)
        self._settings()

    @property
    def title(self) -> str:
        return "Gaussian mixture"

    @property
    def subject(self) -> str:
        return "A mixture"

    def check(self, space: FittedSpace) -> None:
        check_mixture(space.n_rows, space.width, sparse.issparse(space.matrix), self.covariance)

    def needs(self, space: FittedSpace) -> dict[str, Any]:
        try:
            self.check(space)
        except ValueError:
            return {"covariance": "diag"}
        return {}

    def criterion(self, space: FittedSpace) -> Criterion:
        return _bic_by_count(space, self.covariance, self.random_state)

    def series(self, space: FittedSpace) -> Series | None:
        def fits(rows: Matrix, counts: np.ndarray) -> Iterator[np.ndarray]:
            return (fit_mixture(rows, count, self._settings()).labels for count in counts.tolist())

        # A resample holds about two thirds of the sweep's rows, which must outnumber a covariance's columns.
        n_rows = min(space.n_rows, sweep_sample_size(space.matrix))
        is_estimable = self.covariance not in CORRELATED or n_rows >= 3 * (space.width + 3)
        return Series(fits) if is_estimable else None

    def fit(self, space: FittedSpace) -> Clustering:
        matrix, count = space.matrix, int(self.count or 0)
        affordable = mixture_sample_size(matrix, count, self.covariance)
        sample = affordable if space.is_sampled_past(affordable) else None
        result = fit_mixture(matrix, count, self._settings(), on_step=report, sample_size=sample)
        labels = result.labels.astype(np.int16)
        sampled = f"The mixture is fitted to a sample of {affordable:,} rows, and then labels every row."
        return Clustering(
            *(labels, result.centers, squared_error(matrix, labels, result.centers)),
            numbers=np.arange(len(result.centers), dtype=np.int16),
            trace=result.trace,
            converged=bool(result.converged),
            predictor=LikeliestComponent.of(result.components),
            row_values={"probability": result.probabilities.max(axis=1)},
            findings=[*ignores_distance(space, self.subject), *self._doubts(space, result)],
            notes=[f"{sampled} {limits.FOR_EVERY_ROW}"] if sample else [],
        )

    @classmethod
    def candidates(cls, space: FittedSpace, rows: np.ndarray, counts: Sequence[int]) -> Iterator[Candidate]:
        if is_wide(space.matrix):
            return
        sample = space.matrix[rows]
        dense = sample.toarray() if sparse.issparse(sample) else sample
        rounding_variances = (undo_rounding(dense) - dense).var(axis=0)
        # A covariance needs one row more than there are columns to exist, and twice that to mean much.
        rows_needed = {"full": 2 * (space.width + 1)}
        if space.width >= _FEWEST_DIAGONAL_COLUMNS:
            rows_needed["diag"] = 2 * _FEWEST_DIAGONAL_COLUMNS
        trials = [
            (kind, k) for kind, needed in rows_needed.items() for k in counts if needed * k <= len(rows)
        ]
        for at, (covariance, count) in enumerate(trials):
            with portion(at / len(trials), (at + 1) / len(trials)):
                fit = fit_mixture(sample, count, MixtureSettings(covariance, max_iter=TRIAL_ITERATIONS))
            variances = fit.covariances if covariance == "diag" else fit.covariances.diagonal(0, 1, 2)
            # A component on one value of a count has any likelihood that the floor allows, and is no group.
            if len(fit.centers) < count or (variances < rounding_variances / 2).any():
                continue
            icl = fit.bic - 2 * np.log(fit.probabilities.max(axis=1)).sum()
            options = {"covariance": covariance, "n_clusters": count}
            yield Candidate(options, fit.labels, "{} clusters, each with its own spread", fit.bic, icl)

    def controls(self, space: FittedSpace) -> list[Control]:
        hint = "The covariance: which shapes the clusters may take"
        return [
            menu("covariance", "Shapes", self.covariance, _SHAPES, hint=hint, place="steps"),
            *(Control(name, label, vars(self)[name], why) for name, (label, why) in _SEARCH_OPTIONS.items()),
        ]

    def _settings(self) -> MixtureSettings:
        return MixtureSettings(
            self.covariance, n_init=self.n_init, max_iter=self.max_iter, random_state=self.random_state
        )

    def _doubts(self, space: FittedSpace, result: MixtureResult) -> Iterator[Finding]:
        if not result.converged:
            yield Finding(
                "iteration limit",
                f"The mixture stopped at max_iter={self.max_iter} before it converged.",
                WORTH_A_LOOK,
            )
        sizes = np.bincount(result.labels)
        if self.covariance == "full" and 2 * sizes[sizes <= space.width].sum() > space.n_rows > len(sizes):
            text = (
                f"Most rows are in clusters too small to estimate a shape in {space.width:,} columns, "
                "so their probabilities mean little."
            )
            yield Finding(
                "too small for a shape", text, WORTH_A_LOOK, "Use round shapes", {"covariance": "spherical"}
            )


@stage("Choosing the number of clusters")
def _bic_by_count(space: FittedSpace, covariance: str, seed: int) -> Criterion:
    return Criterion("BIC", *choose_mixture_count(space.matrix, covariance, random_state=seed))
