"""The public ``seed_centers``."""

import warnings
from typing import Any

import numpy as np

from clusterlab._methods.distance_matrices import warn_if_distances
from clusterlab._methods.inputs import as_matrix, check_cluster_count, check_integer, check_not_negative
from clusterlab._methods.kmeans.api import too_few_rows
from clusterlab._methods.kmeans.fit import prepare
from clusterlab._methods.kmeans.picks import pick_rows
from clusterlab._methods.kmeans.settings import check_random_state


def seed_centers(
    X: Any,
    n_clusters: int,
    *,
    power: float = 2.0,
    trials: int | None = None,
    random_state: int | np.random.Generator | None = 0,
) -> np.ndarray:
    """Choose rows to start k-means from.

    The first is drawn uniformly. Each later one is drawn with odds of ``D(x) ** power``, where D(x) is
    the distance to the nearest row chosen so far. A copy of a chosen row is never drawn.

    Parameters
    ----------
    X : array or sparse matrix
        One row per point. A 1-D input is one column.
    n_clusters : int
        How many rows to choose.
    power : float
        From 0 (uniform) through 2 (k-means++) to infinity (farthest first).
    trials : int, optional
        How many rows are drawn for each pick. The one that leaves the lowest k-means cost is kept, so
        1 is the textbook rule. The default is ``2 + ln(n_clusters)``, or 1 at a power of 0.
    random_state : int, Generator or None
        The seed. ``kmeans`` starts from the same rows when given the same one.

    Returns
    -------
    ndarray
        Row positions in the order chosen. With too few distinct rows there are fewer, and a warning.

    Examples
    --------
    >>> seed_centers([0, 1, 2, 10, 11, 12], 3, power=float("inf"))
    array([5, 0, 2])
    """
    check_not_negative(power, "power")
    if trials is not None:
        check_integer(trials, "trials")
    check_random_state(random_state)
    matrix = as_matrix(X)
    count = check_cluster_count(n_clusters, matrix.shape[0])
    rng = np.random.default_rng(random_state)
    picks = np.fromiter(pick_rows(prepare(matrix), count, float(power), trials, rng), np.intp)
    warn_if_distances(matrix)
    if len(picks) < count:
        warnings.warn(too_few_rows(len(picks), count), stacklevel=2)
    return picks
