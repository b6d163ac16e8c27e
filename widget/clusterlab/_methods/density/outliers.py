"""Rows that a map has drawn into a cluster from far away."""

import numpy as np
from scipy import sparse

from clusterlab._arrays import group_means
from clusterlab._methods.inputs import Matrix

_FAR_OUT = 3  # Tukey's outer fence, in interquartile ranges.


def far_from_center(matrix: Matrix, labels: np.ndarray) -> np.ndarray:
    """Whether each row's log distance from its cluster's mean is far out among that cluster's."""
    is_far = np.zeros(len(labels), bool)
    for cluster, center in enumerate(group_means(matrix, labels, int(labels.max()) + 1)):
        members = np.flatnonzero(labels == cluster)
        if not len(members):
            continue
        rows = matrix[members]
        if sparse.issparse(rows):
            squares = rows.power(2).sum(axis=1) - 2 * rows @ center + center @ center
        else:
            squares = np.square(rows - center).sum(axis=1)
        logs = np.log(np.maximum(squares, np.finfo(float).tiny))
        low, high = np.quantile(logs, [0.25, 0.75])
        # Rows on a sphere are all equally far, and half as far again is still no outlier.
        is_far[members] = logs > high + max(_FAR_OUT * (high - low), np.log(2))
    return is_far
