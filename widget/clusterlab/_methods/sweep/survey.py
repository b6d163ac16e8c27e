"""The measures of a sweep while they are gathered."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._cached import cached
from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.distances import COSINE, EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.kmeans import prepare
from clusterlab._methods.landscape import Landscape, survey_landscape
from clusterlab._methods.silhouette import measure_silhouettes
from clusterlab._methods.sweep.advice import WEAK, suggest
from clusterlab._methods.sweep.fitters import Fit, Fitter, GivenFitter, KMeansFitter
from clusterlab._methods.sweep.noise import (
    Baseline,
    leading_scores,
    measure_labels,
    measure_noise,
    noise_silhouette,
    rough_gap,
    undo_rounding,
)
from clusterlab._methods.sweep.reach import CLEAR_RISE, EVERY_COUNT_UP_TO
from clusterlab._methods.sweep.result import SweepStage
from clusterlab._methods.sweep.separation import are_separate

_RESAMPLES = 8
_MARGIN_ALLOWANCE = 0.03  # For noise being fitted less thoroughly than the data.
_FEW_DIMENSIONS = 4  # In more, real groups often lack density peaks too.
_PEAKED_SHARE = 0.75


@dataclass
class _Measures:
    inertia: float = np.nan
    silhouette: float = np.nan
    gap: float = np.nan
    gap_error: float = np.nan
    stability: float = np.nan
    is_separate: bool = False
    has_wide_margins: bool = False
    is_sliced: bool = False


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
        is_open_ended: bool,
    ) -> None:
        self._matrix, self._metric, self._cost_scale, self._rng = matrix, metric, cost_scale, rng
        self._is_open_ended = is_open_ended
        self.coordinates = _coordinates(matrix, metric)
        self._fitter: Fitter = (
            KMeansFitter(self.coordinates, rng) if fit is None else GivenFitter(matrix, metric, fit)
        )
        self._measures: dict[int, _Measures] = {}
        self._labelings: dict[int, np.ndarray] = {}
        self._scores: np.ndarray | None = None
        self._baseline: Baseline | None = None
        self._suggested: int | None = None
        self._noise_silhouette = np.nan

    @property
    def result(self) -> SweepStage:
        names = "inertia", "silhouette", "gap", "gap_error", "stability"
        counts = np.array(sorted(self._measures))
        inertia, silhouette, gap, gap_error, stability = map(self._column, names)
        verdict = self._suggested, self._noise_silhouette, self._is_open_ended
        return SweepStage(counts, inertia, silhouette, gap, gap_error, stability, *verdict)

    @property
    def ends_separate(self) -> bool:
        """Whether the clusters at the largest count are all separate."""
        return self._measures[max(self._measures)].is_separate

    @property
    def ends_sliced(self) -> bool:
        """Whether the clusters at the largest count are slices."""
        return self._measures[max(self._measures)].is_sliced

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
        noise, rows = self._baseline.at(counts), prepare(as_matrix(self._scores))
        for at, count in enumerate(counts.tolist()):
            checkpoint()
            measures, labels = self._measures[count], self._labelings[count]
            log_cost, margin = measure_labels(rows, labels)
            measures.gap, measures.gap_error = noise.log_cost[at] - log_cost, noise.log_cost_error[at]
            measures.has_wide_margins = (
                margin > noise.margin[at] + 3 * noise.margin_error[at] + _MARGIN_ALLOWANCE
            )
            measures.is_separate = are_separate(self._scores, labels)
            if self._is_open_ended and count > EVERY_COUNT_UP_TO and not measures.is_separate:
                measures.is_sliced = self._are_slices(labels)

    def _are_slices(self, labels: np.ndarray) -> bool:
        """Pieces of a curve or a sheet beat noise ever more clearly, but few have a density peak."""
        if self._landscape is None or self._landscape.dimension >= _FEW_DIMENSIONS:
            return False
        return bool(np.mean(self._landscape.relief(labels).peaks >= 1) < _PEAKED_SHARE)

    @cached
    def _landscape(self) -> Landscape | None:
        with portion(1, 1):
            return survey_landscape(undo_rounding(self.coordinates))

    def has_finer_structure(self, count: int) -> bool:
        """Whether the gap at a far larger count is clearly above the last one.

        Many groups on a grid look like noise until the count nears theirs, but the gap stays high past it.
        """
        if self._scores is None or not self._scores.size:
            return False
        last_gap = self._measures[max(self._measures)].gap
        return rough_gap(self._scores, count, self._rng) > last_gap + CLEAR_RISE

    def favourite(self) -> int:
        """The count that the measures so far suggest."""
        return suggest(self.result, *map(self._column, ("is_separate", "has_wide_margins", "is_sliced")))

    def settle_on(self, count: int) -> None:
        self._suggested = count
        if count > 1 and self._measures[count].silhouette <= WEAK:
            # The angular distances are squared Euclidean ones, as they are between wide rows of noise.
            metric = COSINE if self._metric.is_half_square else EUCLIDEAN
            self._noise_silhouette = noise_silhouette(self.coordinates, count, metric)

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
