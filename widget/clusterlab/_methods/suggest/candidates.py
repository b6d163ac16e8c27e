"""The clusterings to choose among. Each is fitted with the explorer's default settings."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.density import DensityModel
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, prepare
from clusterlab._methods.landscape import Landscape, Relief
from clusterlab._methods.mixture import MixtureSettings, fit_mixture
from clusterlab._methods.sweep.noise import undo_rounding

_MOST_MIXTURE_COLUMNS = 40  # A covariance then has 820 values, more than most clusters have rows.
_FEWEST_DIAGONAL_COLUMNS = 5  # From here on, half or more of a full component's values are correlations.
_SIZE_FACTORS = (1, 0.5, 2, 4, 8)  # Of HDBSCAN's automatic size, which comes first.
_SMALLEST_SIZE = 5


@dataclass(frozen=True, eq=False)
class Candidate:
    """A clustering of the sample. Only a mixture has the two criteria, of which lower is better.

    ``icl`` is the BIC plus a charge for each row whose component is uncertain (Biernacki and others).
    """

    settings: dict[str, Any]
    labels: np.ndarray
    relief: Relief
    bic: float = np.nan
    icl: float = np.nan

    @property
    def method(self) -> str:
        return self.settings["method"]

    @property
    def n_clusters(self) -> int:
        return len(self.relief.peaks)


def is_wide(matrix: Matrix) -> bool:
    """Whether there are too many columns for mixtures, or for densities to be trusted."""
    return matrix.shape[1] > _MOST_MIXTURE_COLUMNS


def by_kmeans(sample: Matrix, counts: list[int], landscape: Landscape) -> Iterator[Candidate]:
    rows = prepare(sample)
    for at, count in enumerate(counts):
        with portion(at / len(counts), (at + 1) / len(counts)):
            labels = fit_kmeans(rows, count, KMeansSettings()).labels
        yield Candidate({"method": "kmeans", "n_clusters": count}, labels, landscape.relief(labels))


def by_mixture(sample: Matrix, counts: list[int], landscape: Landscape) -> Iterator[Candidate]:
    n_rows, n_columns = sample.shape
    if is_wide(sample):
        return
    dense = sample.toarray() if sparse.issparse(sample) else sample
    rounding_variances = (undo_rounding(dense) - dense).var(axis=0)
    # A covariance needs one row more than there are columns to exist at all, and twice that to mean much.
    rows_needed = {"full": 2 * (n_columns + 1)}
    if n_columns >= _FEWEST_DIAGONAL_COLUMNS:
        rows_needed["diag"] = 2 * _FEWEST_DIAGONAL_COLUMNS
    trials = [(kind, k) for kind, needed in rows_needed.items() for k in counts if needed * k <= n_rows]
    for at, (covariance, count) in enumerate(trials):
        with portion(at / len(trials), (at + 1) / len(trials)):
            fit = fit_mixture(sample, count, MixtureSettings(covariance))
        variances = fit.covariances if covariance == "diag" else fit.covariances.diagonal(0, 1, 2)
        # A component on one value of a count has any likelihood that the floor allows, and is no group.
        if len(fit.centers) < count or (variances < rounding_variances / 2).any():
            continue
        settings = {"method": "mixture", "covariance": covariance, "n_clusters": count}
        icl = fit.bic - 2 * np.log(fit.probabilities.max(axis=1)).sum()
        yield Candidate(settings, fit.labels, landscape.relief(fit.labels), fit.bic, icl)


def by_density(model: DensityModel, positions: np.ndarray, landscape: Landscape) -> Iterator[Candidate]:
    """``positions`` are those of the sample among the model's rows."""
    sizes = (max(_SMALLEST_SIZE, int(model.automatic_size * factor)) for factor in _SIZE_FACTORS)
    for size in dict.fromkeys(sizes):
        checkpoint()
        labels = model.cluster(size, "nearest")[0][positions]
        settings = {"method": "hdbscan", "min_cluster_size": size, "noise": "nearest"}
        yield Candidate(settings, labels, landscape.relief(labels))
