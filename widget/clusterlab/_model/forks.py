"""Fit the predictor of an edited clustering. Clusters that no edit touched keep their rule."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from clusterlab._arrays import group_means
from clusterlab._methods.inputs import Matrix
from clusterlab._model.predictors import NearestCenter
from clusterlab._model.predictors.edited import Edited, Fork, Part, weigh
from clusterlab._model.sampling import WRONG_SHARE
from clusterlab._model.summaries import FEWEST_ROWS
from clusterlab._tables.scaling import fit_moments

Follow: TypeAlias = Callable[[Matrix, np.ndarray], Part]
"""Fits a predictor of any shapes to some rows and their labels."""


def follow_edits(
    earlier: Part, matrix: Matrix, before: np.ndarray, after: np.ndarray, follow: Follow, is_scaled: bool
) -> Edited:
    """``before`` and ``after`` are the rows' labels without and with the edits."""
    n_earlier = max(before.max(), earlier.labels.max()) + 1
    labels, forks = np.full(n_earlier + 1, -1), []
    for cluster in np.unique(before).tolist():
        members = np.flatnonzero(before == cluster)
        labels[cluster] = after[members[0]]
        if (after[members] != labels[cluster]).any():
            rows = matrix[members]
            weights = 1 / fit_moments(rows).spread if is_scaled else None
            forks.append(Fork(cluster, weights, _tell_apart(weigh(rows, weights), after[members], follow)))
    return Edited(labels, earlier, tuple(forks))


def _tell_apart(rows: Matrix, labels: np.ndarray, follow: Follow) -> Part:
    """By the parts' centres where that works, as after a split. Noise has no centre."""
    used, parts = np.unique(labels, return_inverse=True)
    sizes, by_centers = np.bincount(parts), NearestCenter(used, group_means(rows, parts, len(used)))
    is_faithful = (np.bincount(parts, by_centers(rows) != labels) <= WRONG_SHARE * sizes).all()
    return by_centers if is_faithful and used[0] >= 0 and sizes.min() >= FEWEST_ROWS else follow(rows, labels)
