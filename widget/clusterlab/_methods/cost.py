"""The public ``cost``."""

from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._methods.distances import EUCLIDEAN, Distance, find_distance
from clusterlab._methods.inputs import Matrix, as_matrix, check_values
from clusterlab._methods.loss import Loss, as_loss


def cost(X: Any, centers: Any, *, loss: str | Loss = "squared", metric: str = "euclidean") -> float:
    """The mean loss from each row to its nearest centre: Pollard's Phi(A, P_n).

    Parameters
    ----------
    X, centers : array or sparse matrix
        One row per point. A 1-D input is one column.
    loss : {"squared", "absolute", "truncated"} or Loss
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "correlation"}

    Examples
    --------
    >>> cost([0, 2, 10, 14], [1, 12])
    2.5
    """
    phi, distance = as_loss(loss), find_distance(metric, may_be_given=False)
    rows, points = distance.prepare_both(*comparable(X, "X", centers, "centers"), "centers")
    return float(phi(nearest_distances(rows, points, distance)).mean())


def comparable(first: Any, first_name: str, second: Any, second_name: str) -> tuple[Matrix, Matrix]:
    """Two checked matrices with the same columns, both dense or both sparse."""
    left, right = as_matrix(first, first_name), as_matrix(second, second_name)
    if left.shape[1] != right.shape[1]:
        raise ValueError(
            f"{first_name} and {second_name} need the same number of columns, not {left.shape[1]} and "
            f"{right.shape[1]}. A 1-D input is one column, so a single point is written [[x, y]]."
        )
    check_values(left, first_name)
    check_values(right, second_name)
    if sparse.issparse(left) or sparse.issparse(right):
        return as_matrix(sparse.csr_array(left)), as_matrix(sparse.csr_array(right))
    return left, right


def nearest_distances(rows: Matrix, points: Matrix, metric: Distance = EUCLIDEAN) -> np.ndarray:
    spans = row_spans(rows.shape[0], points.shape[0], cells=2**20, fewest=1)
    return np.concatenate([metric.between(rows[span], points).min(axis=1) for span in spans])
