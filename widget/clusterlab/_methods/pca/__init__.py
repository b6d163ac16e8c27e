"""Principal component analysis of tall, wide and sparse data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix, as_matrix, check_integer, check_memory
from clusterlab._methods.pca.decomposition import largest_loading_positive
from clusterlab._methods.pca.tall import decompose_tall
from clusterlab._methods.pca.wide import decompose_wide

# Beyond this, iterating for a few components costs less than forming the whole scatter matrix.
_MOST_TALL_COLUMNS = 600
_EPSILON = np.finfo(np.float64).eps


@dataclass(frozen=True, eq=False)
class PCAResult:
    """Principal components, in order of falling variance.

    Attributes
    ----------
    scores
        Each row's coordinates along the components: ``(X - mean) @ components.T``. Along a
        component with no variance they are exactly 0.
    components
        One unit vector per row. The largest loading of each is positive.
    explained_variance
        The variance along each component, with ``n - 1`` as the divisor.
    explained_variance_ratio
        Each component's share of the variance of all columns.
    mean
        The mean of each column.
    """

    scores: np.ndarray
    components: np.ndarray
    explained_variance: np.ndarray
    explained_variance_ratio: np.ndarray
    mean: np.ndarray


def pca(X: Any, n_components: int = 2) -> PCAResult:
    """Find the directions in which rows vary most, and project the rows onto them.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_columns)
        Columns are centred but not scaled. Sparse input stays sparse.
    n_components : int
        At most the number of columns.

    Returns
    -------
    PCAResult

    Examples
    --------
    >>> pca([[0, 0], [3, 4], [6, 8]], 1).components
    array([[0.6, 0.8]])
    """
    matrix = as_matrix(X)
    count, n_columns = check_integer(n_components, "n_components"), matrix.shape[1]
    if count > n_columns:
        raise ValueError(
            f"n_components is {count:,}, but can be at most the number of columns: {n_columns:,}."
        )
    return fit_pca(matrix, count, may_compile=True)


def fit_pca(
    matrix: Matrix, n_components: int, *, n_scores: int | None = None, may_compile: bool = False
) -> PCAResult:
    """Up to ``n_components``, but no more than there are columns, with scores for the first ``n_scores``.

    Without ``may_compile`` only large data waits for the compiler, so that a first picture comes at once.
    """
    n_rows, n_columns = matrix.shape
    count = min(n_components, n_columns)
    check_memory(8 * (n_rows + n_columns) * count, f"PCA with {count:,} components", "Ask for fewer.")
    is_tall = not sparse.issparse(matrix) and n_columns <= min(n_rows, _MOST_TALL_COLUMNS)
    found = (
        decompose_tall(matrix, count, may_compile=may_compile) if is_tall else decompose_wide(matrix, count)
    )

    # What rounding alone leaves along a component: that of the arithmetic, and that of the stored values.
    arithmetic = 8 * np.sqrt(max(matrix.shape)) * np.sqrt(found.squares[0])
    storage = np.sqrt(n_rows) * (abs(found.axes) @ abs(found.mean))
    squares = np.where(np.sqrt(found.squares) > _EPSILON * (arithmetic + storage), found.squares, 0)
    order = np.argsort(-squares, kind="stable")
    squares, components = squares[order], largest_loading_positive(found.axes[order])

    total = found.total - (found.squares.sum() - squares.sum())
    return PCAResult(
        scores=found.project(np.where(squares[:, None] > 0, components, 0)[:n_scores]),
        components=components,
        explained_variance=squares / max(1, n_rows - 1),
        explained_variance_ratio=squares / max(total, squares.sum()) if squares.any() else squares,
        mean=found.mean,
    )
