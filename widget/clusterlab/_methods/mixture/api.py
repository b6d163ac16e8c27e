"""The public ``mixture``."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._methods.distance_matrices import warn_if_distances
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.kmeans.api import too_few_rows
from clusterlab._methods.mixture.fit import MixtureResult, fit_mixture
from clusterlab._methods.mixture.settings import MixtureSettings


def mixture(
    X: Any,
    n_clusters: int,
    *,
    covariance: str = "full",
    init: Any = "kmeans",
    n_init: int = 1,
    max_iter: int = 300,
    tol: float = 1e-3,
    random_state: int | np.random.Generator | None = 0,
) -> MixtureResult:
    """Fit a weighted sum of Gaussians to the rows, by expectation and maximisation (EM).

    Parameters
    ----------
    X : array or sparse matrix
        One row per point. A 1-D input is one column. Sparse rows are made dense a few at a time.
    n_clusters : int
        How many Gaussians, or components, to fit.
    covariance : {"full", "tied", "diag", "spherical"}
        The components' shapes: any ellipsoid each, one ellipsoid for all, ellipsoids along the columns,
        or balls. The first two need more rows than columns, and fewer than 2,000 columns.
    init : "kmeans" or array
        Start from the centres that ``kmeans`` finds, or from these. The rows nearest to a centre give
        its first weight and covariance.
    n_init : int
        How many times to start afresh from k-means. The likeliest result is kept.
    max_iter : int
        The most updates in one run.
    tol : float
        A run stops one update after the mean log-likelihood gains less than this, or when it gains
        nothing.
    random_state : int, Generator or None
        The seed. One seed gives one result, with any number of threads.

    Returns
    -------
    MixtureResult
        With ``labels``, ``probabilities``, ``weights``, ``centers``, ``covariances``,
        ``log_likelihood``, ``bic``, ``n_iter``, ``converged`` and ``trace``.

    Warns
    -----
    UserWarning
        If the result has fewer components than were asked for, because there are too few distinct rows
        or because some were the most likely for no row. Also if ``X`` looks like a matrix of distances.

    Examples
    --------
    >>> result = mixture([0, 1, 2, 10, 11, 12], 2, init=[0, 10])
    >>> result.centers.ravel(), result.weights
    (array([ 1., 11.]), array([0.5, 0.5]))
    """
    settings = MixtureSettings(covariance, init, n_init, max_iter, tol, random_state)
    matrix = as_matrix(X)
    warn_if_distances(matrix)  # First, since it explains why a square matrix may be refused.
    result = fit_mixture(matrix, n_clusters, settings)
    if len(result.centers) < n_clusters:
        warnings.warn(_why_fewer(matrix, result.labels, n_clusters), stacklevel=2)
    return result


def _why_fewer(matrix: Matrix, labels: np.ndarray, n_clusters: int) -> str:
    first_rows = np.unique(labels, return_index=True)[1]
    differs = matrix != matrix[first_rows[labels]]
    if not (differs.nnz if sparse.issparse(differs) else differs.any()):
        return too_few_rows(len(first_rows), n_clusters)
    return (
        f"The mixture keeps {len(first_rows):,} of its {n_clusters:,} components. "
        "It drops any that is the most likely one for no row."
    )
