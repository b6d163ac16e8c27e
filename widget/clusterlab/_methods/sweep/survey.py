"""The measures of a sweep while they are gathered."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.distances import Distance
from clusterlab._methods.distinct import undo_rounding
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.silhouette import measure_silhouettes
from clusterlab._methods.sweep.fitters import Fit, Fitter, GivenFitter, KMeansFitter
from clusterlab._methods.sweep.noise import Baseline, leading_scores, log_cost_of, measure_noise
from clusterlab._methods.sweep.result import SweepStage

_RESAMPLES = 8


@dataclass
class _Measures:
    inertia: float = np.nan
    silhouette: float = np.nan
    gap: float = np.nan
    gap_error: float = np.nan
    stability: float = np.nan


class Survey:
    """Fits and measures counts in any order. Each cost is multiplied by ``cost_scale``."""

    def __init__(
        self,
        matrix: Matrix,
        metric: Distance,
        fit: Fit | None,
        rng: np.random.Generator,
        *,
        cost_scale: float,
    ) -> None:
        self._matrix, self._metric, self._cost_scale, self._rng = matrix, metric, cost_scale, rng
        self.coordinates = _coordinates(matrix, metric)
        self._fitter: Fitter = (
            KMeansFitter(self.coordinates, rng) if fit is None else GivenFitter(matrix, metric, fit)
        )
        self._measures: dict[int, _Measures] = {}
        self._labelings: dict[int, np.ndarray] = {}
        self._scores: np.ndarray | None = None
        self._baseline: Baseline | None = None

    @property
    def result(self) -> SweepStage:
        names = "inertia", "silhouette", "gap", "gap_error", "stability"
        counts = np.array(sorted(self._measures))
        inertia, silhouette, gap, gap_error, stability = map(self._column, names)
        return SweepStage(counts, inertia, silhouette, gap, gap_error, stability, None)

    def _column(self, name: str) -> np.ndarray:
        return np.array([getattr(self._measures[count], name) for count in sorted(self._measures)])

    def fit(self, counts: np.ndarray, start: float, stop: float) -> Iterator[SweepStage]:
        """Measure the cost and silhouette at more counts, as the work from ``start`` to ``stop``."""
        for count in counts.tolist():
            self._measures[count] = _Measures(gap=0.0, gap_error=0.0) if count == 1 else _Measures()
        fits, marks = self._fitter.fit(counts), np.linspace(start, stop, 2 * len(counts) + 1)
        for at, count in enumerate(counts.tolist()):
            with portion(*marks[2 * at : 2 * at + 2]):
                found, cost = next(fits)
            self._measures[count].inertia = cost * self._cost_scale
            clusters, labels = np.unique_inverse(found)
            if len(clusters) == count > 1:
                with portion(*marks[2 * at + 1 : 2 * at + 3]):
                    silhouettes = measure_silhouettes(self._matrix, labels, metric=self._metric)
                self._measures[count].silhouette = silhouettes.mean
                if count < len(labels):  # With a cluster for each row, noise fits as well as any data.
                    self._labelings[count] = labels
            yield self.result

    def compare_with_noise(self) -> None:
        """Measure the gap of each count that lacks one."""
        counts = np.array(sorted(count for count in self._labelings if np.isnan(self._measures[count].gap)))
        if not counts.size:
            return
        if self._scores is None:
            self._scores = leading_scores(undo_rounding(self.coordinates), counts[-1])
        if not self._scores.size:
            return
        if self._baseline is None:
            self._baseline = measure_noise(self._scores, counts, self._rng)
        elif (beyond := counts[counts > self._baseline.counts[-1]]).size:
            self._baseline = self._baseline.followed_by(measure_noise(self._scores, beyond, self._rng))
        noise = self._baseline.at(counts)
        for at, count in enumerate(counts.tolist()):
            checkpoint()
            measures, log_cost = self._measures[count], log_cost_of(self._scores, self._labelings[count])
            measures.gap, measures.gap_error = noise.log_cost[at] - log_cost, noise.log_cost_error[at]

    def measure_stability(self) -> None:
        """How well each labelling agrees with those that bootstrap resamples lead to."""
        n_rows, labelings, agreements = self._matrix.shape[0], dict(sorted(self._labelings.items())), []
        for resample in range(_RESAMPLES):
            with portion(resample / _RESAMPLES, (resample + 1) / _RESAMPLES):
                agreements.append(self._fitter.agreements(self._rng.integers(n_rows, size=n_rows), labelings))
        for count, stability in zip(labelings, np.mean(agreements, axis=0), strict=True):
            self._measures[count].stability = stability


def _coordinates(matrix: Matrix, metric: Distance) -> Matrix:
    """Rows whose Euclidean distances stand in for the metric, where k-means and noise need them."""
    rows = metric.coordinates(matrix)
    if sparse.issparse(rows) and rows.nnz:  # Centres are dense, and would pay for every empty column.
        return as_matrix(rows[:, np.unique(rows.indices)])
    return rows
