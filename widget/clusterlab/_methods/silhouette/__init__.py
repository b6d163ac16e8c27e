"""Silhouettes: how much nearer each row is to its own cluster than to the next."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.distances import EUCLIDEAN, Distance, find_distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.silhouette.angular import angular_means
from clusterlab._methods.silhouette.grouping import group_rows, number_labels
from clusterlab._methods.silhouette.means import estimated_means, exact_means

SAMPLE_SIZE = 1500
"""Enough reference rows for a standard error of about 0.001 in the mean."""


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """The silhouette of each row, and what it is made of. NaN marks what is undefined.

    Attributes
    ----------
    values
        ``(nearest - within) / max(nearest, within)``, or 0 for the only row of a cluster.
    within
        The mean distance to the other rows of the row's own cluster.
    nearest, runner_up
        The least mean distance to the rows of another cluster, and that cluster (-1 for none).
    mean
        Of ``values``, over the rows that are in a cluster.
    error
        The standard error of ``mean`` when it is an estimate, and None when it is exact.
    """

    values: np.ndarray
    within: np.ndarray
    nearest: np.ndarray
    runner_up: np.ndarray
    mean: float
    error: float | None


def silhouette_samples(X: Any, labels: Any, *, metric: str = "euclidean") -> np.ndarray:
    """The silhouette of each row: near 1 deep inside its cluster, and below 0 if nearer another.

    Every pair of rows counts, in memory that grows only with the number of rows.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_columns)
        With ``metric="precomputed"``, the distances among the rows: square, or condensed as by ``pdist``.
    labels : sequence of length n_rows
        Numbers, text or any hashable values. Each distinct value is a cluster, -1 included.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "correlation", "precomputed"}
        Cosine refuses a row of zeros, and correlation a constant row.

    Returns
    -------
    ndarray of shape (n_rows,)
        The only row of a cluster has 0. With one cluster silhouettes are undefined, and all are NaN.

    Raises
    ------
    MemoryError
        If a precomputed matrix of n rows is too large: 12 n² bytes must fit in 80% of the memory.

    Examples
    --------
    >>> silhouette_samples([0, 2, 10], ["a", "a", "b"]).round(2)
    array([0.8 , 0.75, 0.  ])
    """
    distance = find_distance(metric)
    matrix = distance.read(X)
    numbers = number_labels(labels, matrix.shape[0])
    return measure_silhouettes(matrix, numbers, metric=distance).values


def measure_silhouettes(
    matrix: Matrix,
    labels: np.ndarray,
    *,
    metric: Distance = EUCLIDEAN,
    sample_size: int | None = None,
    random_state: int | None = 0,
) -> Silhouettes:
    """Silhouettes of checked values. Labels count from 0 and may skip; -1 is a row in no cluster.

    With more rows than ``sample_size``, every row is measured against a sample of about that many.
    Cosine and correlation need no sample. Under "precomputed" the matrix is from ``as_square_distances``.
    """
    groups = group_rows(labels)
    values, within, nearest = (np.full(len(labels), np.nan) for _ in range(3))
    runner_up = np.full(len(labels), -1)
    if len(groups.sizes) < 2:
        return Silhouettes(values, within, nearest, runner_up, np.nan, None)

    rows = metric.prepare(matrix)
    sample = groups if sample_size is None else groups.sample(sample_size, random_state)
    if metric.is_half_square:
        means, error = angular_means(rows, metric, groups), None
    # Exact distances serve two rows each, so a sample saves nothing until it is under half of the rows.
    elif 2 * len(sample.order) >= len(groups.order):
        means, error = exact_means(rows, metric, groups), None
    else:
        means, error = estimated_means(rows, metric, groups, sample)
    silhouettes = means.silhouettes(groups.sizes)
    values[groups.order], within[groups.order] = silhouettes, means.within
    nearest[groups.order], runner_up[groups.order] = means.nearest, groups.labels[means.runner_up]
    return Silhouettes(values, within, nearest, runner_up, float(silhouettes.mean()), error)
