"""What k-means finds in rows that have no groups, which real clusters have to beat."""

from dataclasses import dataclass

import numpy as np

from clusterlab._arrays import group_means
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.kmeans import Rows, prepare
from clusterlab._methods.pca import fit_pca
from clusterlab._methods.sweep.ladder import Effort, climb

_LEAST_COMPONENTS = 16
_EPSILON = np.finfo(np.float64).eps


@dataclass(frozen=True, eq=False)
class Baseline:
    """The mean and standard error of the log cost over sets of noise, at some numbers of clusters."""

    counts: np.ndarray
    log_cost: np.ndarray
    log_cost_error: np.ndarray

    def at(self, counts: np.ndarray) -> "Baseline":
        """The same at other numbers. Noise favours none, so its curves can be interpolated."""
        curves = self.log_cost, self.log_cost_error
        return Baseline(counts, *(np.interp(np.log(counts), np.log(self.counts), curve) for curve in curves))

    def followed_by(self, later: "Baseline") -> "Baseline":
        return Baseline(*map(np.concatenate, zip(vars(self).values(), vars(later).values(), strict=True)))


def leading_scores(matrix: Matrix, most_clusters: int) -> np.ndarray:
    """Rows along the principal components that vary, enough to span the centres, with a variance of 1 in all.

    Noise can be made to match these whatever the data's width, and however sparse it is.
    """
    scores = fit_pca(matrix, max(_LEAST_COMPONENTS, most_clusters)).scores
    scores = scores[:, scores.any(axis=0)]
    return scores / np.sqrt(scores.var(axis=0).sum())


def measure_noise(scores: np.ndarray, counts: np.ndarray, rng: np.random.Generator) -> Baseline:
    """The reference of Tibshirani, Walther and Hastie's gap.

    Their noise fills the box that the scores span. This noise has the scores' variances instead, so
    one far row cannot stretch it, and one cluster has a gap of exactly 0.
    """
    n_references = int(np.clip(5000 // len(scores), 8, 24))
    costs = np.empty((n_references, len(counts)))
    for reference in range(n_references):
        checkpoint(reference / n_references)
        partitions = climb(_uniform_like(scores, rng), counts, rng, Effort.QUICK)
        costs[reference] = [_log_cost(partition.cost, len(scores)) for partition in partitions]
    return Baseline(counts, costs.mean(axis=0), costs.std(axis=0, ddof=1) * np.sqrt(1 + 1 / n_references))


def log_cost_of(scores: np.ndarray, labels: np.ndarray) -> float:
    """To set against a ``Baseline``."""
    centers = group_means(scores, labels, labels.max() + 1)
    return _log_cost(np.square(scores - centers[labels]).sum(), len(scores))


def _uniform_like(scores: np.ndarray, rng: np.random.Generator) -> Rows:
    noise = rng.random(scores.shape)
    return prepare(as_matrix(noise * (scores.std(axis=0) / noise.std(axis=0))))


def _log_cost(cost: float, n_rows: int) -> float:
    # A cost of 0 has no logarithm, and one below this floor is only rounding.
    return float(np.log(max(cost, n_rows * _EPSILON**2)))
