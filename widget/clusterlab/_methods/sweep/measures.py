"""Whether clusters are more than k-means would find in anything: gap, separation and stability."""

from collections.abc import Collection

import numpy as np

from clusterlab._arrays import group_means
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.agreement import adjusted_rand_index
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.kmeans import prepare
from clusterlab._methods.pca import fit_pca
from clusterlab._methods.sweep.ladder import Effort, climb

_LEAST_COMPONENTS = 16
_RESAMPLES = 8
_EPSILON = np.finfo(np.float64).eps


def leading_scores(matrix: Matrix, most_clusters: int) -> np.ndarray:
    """Rows along the principal components that vary, enough to span the centres, with a variance of 1 in all.

    Noise can be made to match these whatever the data's width, and however sparse it is.
    """
    scores = fit_pca(matrix, max(_LEAST_COMPONENTS, most_clusters)).scores
    scores = scores[:, scores.any(axis=0)]
    return scores / np.sqrt(scores.var(axis=0).sum())


def gap_statistic(
    scores: np.ndarray, labelings: Collection[np.ndarray], counts: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Tibshirani, Walther and Hastie's gap for each labelling, and its standard error.

    Their noise fills the box that the scores span. This noise has the scores' variances instead, so
    one far row cannot stretch it, and one cluster has a gap of exactly 0.
    """
    n_references = int(np.clip(5000 // len(scores), 8, 24))
    spreads, noise_costs = scores.std(axis=0), []
    for reference in range(n_references):
        checkpoint(reference / n_references)
        noise = rng.random(scores.shape)
        rows = prepare(as_matrix(noise * (spreads / noise.std(axis=0))))
        noise_costs.append([partition.cost for partition in climb(rows, counts, rng, Effort.QUICK)])
    costs = [(_centers_and_offsets(scores, labels)[1] ** 2).sum() for labels in labelings]
    floor = len(scores) * _EPSILON**2  # A cost of 0 has no logarithm, and one below this is only rounding.
    logs = np.log(np.maximum(noise_costs, floor))
    gaps = logs.mean(axis=0) - np.log(np.maximum(costs, floor))
    errors = logs.std(axis=0, ddof=1) * np.sqrt(1 + 1 / n_references)
    return gaps, errors


def are_separate(scores: np.ndarray, labels: np.ndarray) -> bool:
    """Whether every two clusters lie far apart for their spread along the line between their centres.

    The halves of a Gaussian are 2.7 of their standard deviations apart, and those of a box 3.5. This
    asks for 4.5, and for more of small clusters, which can be far apart by chance.
    """
    centers, offsets = _centers_and_offsets(scores, labels)
    sizes = np.bincount(labels)
    lengths, spreads = np.empty((2, len(sizes), len(sizes)))
    for cluster, center in enumerate(centers):
        lines = centers - center
        lengths[cluster] = np.linalg.norm(lines, axis=1)
        directions = lines / np.maximum(lengths[cluster], _EPSILON)[:, None]
        spreads[cluster] = (offsets[labels == cluster] @ directions.T).std(axis=0)
    # A cluster of a row or two shows no spread of its own, so none counts as tighter than the average.
    spreads = np.maximum(np.maximum(spreads, spreads.T), offsets.std())
    is_apart = lengths > spreads * (4.5 + 12 / np.minimum.outer(sizes, sizes))
    return bool((is_apart | np.eye(len(sizes), dtype=bool)).all())


def _centers_and_offsets(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centers = group_means(scores, labels, labels.max() + 1)
    return centers, scores - centers[labels]


def stability(
    matrix: Matrix, labelings: Collection[np.ndarray], counts: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """How well each labelling agrees, over all rows, with those that bootstrap resamples lead to."""
    n_rows, agreements = matrix.shape[0], []
    for resample in range(_RESAMPLES):
        checkpoint(resample / _RESAMPLES)
        weights = np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows).astype(np.float64)
        partitions = climb(prepare(matrix, weights), counts, rng, Effort.CAREFUL)
        pairs = zip(labelings, partitions, strict=True)
        agreements.append([adjusted_rand_index(labels, partition.labels) for labels, partition in pairs])
    return np.mean(agreements, axis=0)
