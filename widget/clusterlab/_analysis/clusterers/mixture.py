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
from clusterlab._analysis.clusterers.rungs import rung
from clusterlab._analysis.clusterers.unique import check_unique_rows, fit_unique, unique_rows_control
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering, squared_error
from clusterlab._analysis.core.controls import Control, menu
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import report, stage
from clusterlab._analysis.core.subspace import distinct_rows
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
from clusterlab._methods.sweep import sweep_sample_size
from clusterlab._model.predictors import LikeliestComponent

_SHAPES = {"full": "Any ellipse", "tied": "One for all", "diag": "Along the columns", "spherical": "Round"}
_MOST_TRIED_COLUMNS = 40  # A covariance then has 820 values, more than most clusters have rows.
_MOST_TRIED_COMPONENTS = 50  # More are slow, and find what k-means does.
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
    unique_rows: bool = False

    label, has_keywords, takes_means = "Mixture", True, True
    shares = (*Clusterer.shares, "n_init", "max_iter", "unique_rows")

    def __post_init__(self) -> None:
        check_integer(self.random_state, "random_state", lowest=0)
        check_unique_rows(self.unique_rows)
        self._settings()

    @property
    def title(self) -> str:
        return "Gaussian mixture"

    @property
    def subject(self) -> str:
        return "A mixture"

    @property
    def full_subject(self) -> str:
        return f"A Gaussian mixture with {self.covariance} covariances"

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
        if self.unique_rows:
            return fit_unique(self, space)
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
    def candidates(cls, space: FittedSpace, counts: Sequence[int]) -> Iterator[Candidate]:
        if space.width > _MOST_TRIED_COLUMNS:
            return
        # A covariance needs one row more than there are columns to exist, and twice that to mean much.
        n_covariances = space.n_rows // (2 * (space.width + 1))
        trials = [
            cls(count, covariance)
            for count in counts
            for covariance, needed in (("tied", 1), ("full", count))
            if needed <= n_covariances and count <= _MOST_TRIED_COMPONENTS
        ]
        for at, method in enumerate(trials):
            with portion(at / len(trials), (at + 1) / len(trials)):
                labels, bic = _try(space, method)
            finds = "{} clusters" + (
                " of one shape" if method.covariance == "tied" else ", each with its own spread"
            )
            yield Candidate(method, labels, finds, bic)

    def controls(self, space: FittedSpace) -> list[Control]:
        hint = "The covariance: which shapes the clusters may take"
        return [
            menu("covariance", "Shapes", self.covariance, _SHAPES, hint=hint, place="steps"),
            *(Control(name, label, vars(self)[name], why) for name, (label, why) in _SEARCH_OPTIONS.items()),
            unique_rows_control(self.unique_rows),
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
    rows = distinct_rows(space)[0].matrix
    rows = rows if rows.shape[0] > space.width else space.matrix  # Fewer would be refused.
    return Criterion("BIC", *choose_mixture_count(rows, covariance, random_state=seed))


@stage("Trying mixtures")
def _try(space: FittedSpace, method: Mixture) -> tuple[np.ndarray, float]:
    centers = rung(space, int(method.n_clusters))[1]
    settings = MixtureSettings(method.covariance, init=centers, max_iter=TRIAL_ITERATIONS)
    found = fit_mixture(space.matrix, len(centers), settings)
    return found.labels.astype(np.int16), found.bic
