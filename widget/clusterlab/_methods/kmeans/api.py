"""The public ``kmeans``."""

import warnings
from typing import Any

import numpy as np

from clusterlab._methods.distance_matrices import warn_if_distances
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.kmeans.fit import KMeansResult, fit_kmeans
from clusterlab._methods.kmeans.settings import KMeansSettings, as_weights
from clusterlab._methods.loss import Loss


def kmeans(
    X: Any,
    n_clusters: int,
    *,
    init: Any = "k-means++",
    init_power: float = 2.0,
    init_trials: int | None = None,
    n_init: int = 1,
    refine: bool = True,
    algorithm: str = "lloyd",
    loss: str | Loss = "squared",
    max_iter: int = 300,
    tol: float = 1e-4,
    sample_weight: Any = None,
    random_state: int | np.random.Generator | None = 0,
) -> KMeansResult:
    """Find centres that make the summed loss from each row to its nearest centre small.

    Parameters
    ----------
    X : array, sparse matrix or Dask array
        One row per point. A 1-D input is one column. Sparse data is never made dense. A Dask array
        stays on its workers: seeding and refinement use a sample, the labels are lazy, and the trace
        has centres and costs only.
    n_clusters : int
        How many centres to find.
    init : {"k-means++", "random", "farthest"} or array
        How to start, or the starting centres themselves. The names are ``seed_centers`` with a power
        of ``init_power``, 0 and infinity.
    init_power : float
        The a in the odds D(x)^a with which ``"k-means++"`` draws rows.
    init_trials : int, optional
        How many rows are drawn for each pick. See ``trials`` in ``seed_centers``.
    n_init : int
        How many times to start afresh. The cheapest result is kept.
    refine : bool
        Whether to go on from Lloyd's local optimum, moving the least useful centres to where the cost
        is highest for as long as that lowers it.
    algorithm : {"lloyd", "hartigan-wong", "macqueen", "exact"}
        Lloyd's moves all rows, then all centres. The next two move one row at a time, and need the
        squared loss. ``"exact"`` finds the global optimum for one column, and uses no other setting.
    loss : {"squared", "absolute", "truncated"} or Loss
        What a row at distance r costs: r squared, r, min(r, 1), or your own.
    max_iter : int
        The most updates, or passes, in one descent. It is passed only to fill an empty cluster.
    tol : float
        A descent stops when the centres' summed squared shift is at most this many times the columns'
        mean variance. With 0 it stops when no row changes cluster, as it always does under other
        algorithms and losses.
    sample_weight : array, optional
        How many times each row counts. Rows of weight 0 get a label and have no other effect.
    random_state : int, Generator or None
        The seed. One seed gives one result, with any number of threads.

    Returns
    -------
    KMeansResult
        With ``labels``, ``centers``, ``inertia``, ``n_iter``, ``converged``, ``trace`` and
        ``restart_costs``.

    Warns
    -----
    UserWarning
        If there are fewer distinct rows than clusters, in which case the result has fewer centres, or
        if ``X`` looks like a matrix of distances.

    Examples
    --------
    >>> kmeans([0, 1, 2, 10, 11, 12], 2).inertia
    4.0
    """
    settings = KMeansSettings(
        init, init_power, init_trials, n_init, refine, algorithm, loss, max_iter, tol, random_state
    )
    if hasattr(X, "__dask_graph__"):
        from clusterlab._methods.kmeans.on_dask import DaskRows

        result = fit_kmeans(DaskRows(X, sample_weight), n_clusters, settings)
    else:
        matrix = as_matrix(X)
        result = fit_kmeans(matrix, n_clusters, settings, weights=as_weights(sample_weight, matrix.shape[0]))
        warn_if_distances(matrix)
    if len(result.centers) < n_clusters:
        warnings.warn(too_few_rows(len(result.centers), n_clusters), stacklevel=2)
    return result


def too_few_rows(found: int, n_clusters: int) -> str:
    rows, clusters = ("row", "cluster") if found == 1 else ("rows", "clusters")
    return f"X has only {found:,} distinct {rows}, so there can be {found:,} {clusters}, not {n_clusters:,}."
