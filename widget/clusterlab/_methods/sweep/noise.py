"""What k-means finds in rows that have no groups, which real clusters have to beat."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._arrays import group_means
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.kmeans import KMeansSettings, Rows, fit_kmeans, prepare
from clusterlab._methods.kmeans.descent import descend
from clusterlab._methods.kmeans.in_memory import RowPartition
from clusterlab._methods.kmeans.picks import pick_rows
from clusterlab._methods.pca import fit_pca
from clusterlab._methods.silhouette import measure_silhouettes
from clusterlab._methods.sweep.ladder import Effort, climb

_LEAST_COMPONENTS = 16
_EPSILON = np.finfo(np.float64).eps
_SPECTRUM_ROWS = 500  # Their products give the shape of wide rows in a few hundredths of a second.


@dataclass(frozen=True, eq=False)
class Baseline:
    """The means and standard errors of two measures over sets of noise, at some numbers of clusters."""

    counts: np.ndarray
    log_cost: np.ndarray
    log_cost_error: np.ndarray
    margin: np.ndarray
    margin_error: np.ndarray

    def at(self, counts: np.ndarray) -> "Baseline":
        """The same at other numbers. Noise favours none, so its curves can be interpolated."""
        curves = self.log_cost, self.log_cost_error, self.margin, self.margin_error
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


def undo_rounding(matrix: Matrix) -> Matrix:
    """The rows with each count or rating spread evenly over its step, since the steps are not gaps.

    Such a column has at least four values, each used four times on average, and mostly one step apart.
    """
    if sparse.issparse(matrix):
        return matrix
    rises = np.diff(np.sort(matrix, axis=0), axis=0)
    n_steps = np.count_nonzero(rises, axis=0)
    steps = rises.min(axis=0, where=rises > 0, initial=np.inf)
    n_single_steps = np.count_nonzero((rises > 0) & (rises < 1.01 * steps), axis=0)
    is_rounded = (n_steps >= 3) & (4 * (n_steps + 1) <= len(matrix)) & (2 * n_single_steps > n_steps)
    if not is_rounded.any():
        return matrix
    return matrix + np.where(is_rounded, steps, 0) * np.random.default_rng(0).uniform(-0.5, 0.5, matrix.shape)


def measure_noise(scores: np.ndarray, counts: np.ndarray, rng: np.random.Generator) -> Baseline:
    """The reference of Tibshirani, Walther and Hastie's gap.

    Their noise fills the box that the scores span. This noise has the scores' variances instead, so
    one far row cannot stretch it, and one cluster has a gap of exactly 0.
    """
    n_references = int(np.clip(5000 // len(scores), 8, 24))
    measures = np.empty((n_references, len(counts), 2))
    for reference in range(n_references):
        checkpoint(reference / n_references)
        rows = _uniform_like(scores, rng)
        for at, partition in enumerate(climb(rows, counts, rng, Effort.QUICK)):
            nearest, second = rows.two_nearest(partition.centers)
            measures[reference, at] = _log_cost(partition.cost, len(scores)), _mean_margin(nearest, second)
    means, errors = measures.mean(axis=0).T, measures.std(axis=0, ddof=1).T * np.sqrt(1 + 1 / n_references)
    return Baseline(counts, means[0], errors[0], means[1], errors[1])


def measure_labels(rows: Rows, labels: np.ndarray) -> tuple[float, float]:
    """The log cost and the mean margin of some clusters, to set against a ``Baseline``.

    A row's *margin* is its silhouette with distances to centres in place of mean distances to rows.
    """
    centers = group_means(rows.matrix, labels, labels.max() + 1)
    own, (nearest, second) = np.square(rows.matrix - centers[labels]).sum(axis=1), rows.two_nearest(centers)
    return _log_cost(own.sum(), len(own)), _mean_margin(
        own, np.where(own > nearest * 1.000001, nearest, second)
    )


def rough_gap(scores: np.ndarray, count: int, rng: np.random.Generator) -> float:
    """The gap at one large number of clusters, from one descent on the scores and one on noise."""
    costs = [
        _descend_once(rows, count, rng).cost
        for rows in (_uniform_like(scores, rng), prepare(as_matrix(scores)))
    ]
    return _log_cost(costs[0], len(scores)) - _log_cost(costs[1], len(scores))


def noise_silhouette(matrix: Matrix, count: int, metric: Distance) -> float:
    """The mean silhouette that k-means reaches in one Gaussian with the rows' whole covariance."""
    rng, n_rows = np.random.default_rng(0), matrix.shape[0]
    sample = matrix[np.sort(rng.choice(n_rows, min(n_rows, _SPECTRUM_ROWS), replace=False))]
    if sparse.issparse(sample):
        products = (sample @ sample.T).toarray()
        products -= products.mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
    else:
        sample = sample - sample.mean(axis=0)
        products = sample @ sample.T if len(sample) < sample.shape[1] else sample.T @ sample
    variances = np.maximum(np.linalg.eigvalsh(products / abs(products).max()), 0)
    noise = as_matrix(
        rng.normal(size=(min(n_rows, max(_SPECTRUM_ROWS, 8 * count)), len(variances))) * variances**0.5
    )
    labels = fit_kmeans(noise, count, KMeansSettings(refine=False)).labels
    return measure_silhouettes(noise, labels, metric=metric).mean


def _uniform_like(scores: np.ndarray, rng: np.random.Generator) -> Rows:
    noise = rng.random(scores.shape)
    return prepare(as_matrix(noise * (scores.std(axis=0) / noise.std(axis=0))))


def _descend_once(rows: Rows, count: int, rng: np.random.Generator) -> RowPartition:
    partition = rows.partition(rows.take(np.fromiter(pick_rows(rows, count, 2, None, rng), np.intp)))
    descend(partition, 30, 1e-3)
    return partition


def _log_cost(cost: float, n_rows: int) -> float:
    # A cost of 0 has no logarithm, and one below this floor is only rounding.
    return float(np.log(max(cost, n_rows * _EPSILON**2)))


def _mean_margin(own: np.ndarray, other: np.ndarray) -> float:
    own, other = np.sqrt(own), np.sqrt(other)
    return float(((other - own) / np.maximum(np.maximum(own, other), _EPSILON)).mean())
