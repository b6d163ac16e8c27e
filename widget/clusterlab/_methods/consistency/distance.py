"""The Hausdorff distance, in which sets of centres converge."""

from typing import Any

import numpy as np
import scipy

from clusterlab._methods.cost import comparable, nearest_distances


def hausdorff(A: Any, B: Any) -> float:
    """The farthest that a point of either set lies from the other set.

    It needs no matching of the two sets' points, and their order, number and repeats do not matter.

    Parameters
    ----------
    A, B : array or sparse matrix
        One row per point. A 1-D input is one column, so a single point in the plane is ``[[x, y]]``.

    Examples
    --------
    >>> hausdorff([0, 10], [9, 0, 4])
    4.0
    """
    first, second = comparable(A, "A", B, "B")
    return float(max(nearest_distances(first, second).max(), nearest_distances(second, first).max()))


def set_distance(first: np.ndarray, second: np.ndarray) -> float:
    """``hausdorff`` without its checks, for two small arrays of centres."""
    pairs = scipy.spatial.distance.cdist(first, second)
    return float(max(pairs.min(axis=0).max(), pairs.min(axis=1).max()))
