"""Exact mean distances under cosine and correlation, without measuring pairs of rows.

Between prepared rows these metrics are half a squared Euclidean distance. So a row's mean distance to a
cluster is its distance to the cluster's centroid, plus the members' mean distance to that centroid.
"""

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.metrics import distances
from clusterlab._methods.silhouette.grouping import Groups
from clusterlab._methods.silhouette.means import Means

# Rounding leaves rows of one direction up to about this far apart.
_ROUNDING = 1e-30


def angular_means(rows: Matrix, metric: str, groups: Groups) -> Means:
    """For ``prepare_rows`` rows, in time that grows with their number times the number of clusters."""
    n_rows, sizes = len(groups.order), groups.sizes
    owners = np.repeat(np.arange(len(sizes)), sizes)
    spans = list(row_spans(n_rows, len(sizes) + rows.size // rows.shape[0], cells=2**19))
    centroids, to_own = _centroids(rows, groups, owners, spans), np.empty(n_rows)
    for span in spans:
        first, last = owners[span][[0, -1]]
        block = distances(rows[groups.order[span]], centroids[first : last + 1], metric)
        to_own[span] = block[np.arange(len(block)), owners[span] - first]
    spreads = np.bincount(owners, to_own) / sizes

    means = Means(n_rows)
    means.within = (to_own + spreads[owners]) * (sizes / np.maximum(sizes - 1, 1))[owners]
    for span in spans:
        checkpoint(span.start / n_rows)
        block = distances(rows[groups.order[span]], centroids, metric) + spreads
        each = np.arange(len(block))
        block[each, owners[span]] = np.inf
        means.runner_up[span] = block.argmin(axis=1)
        means.nearest[span] = block[each, means.runner_up[span]]
    for found in means.within, means.nearest:
        found[found < _ROUNDING] = 0
    return means


def _centroids(rows: Matrix, groups: Groups, owners: np.ndarray, spans: list[slice]) -> Matrix:
    """Sparse if the rows are. Each is summed about a member, so that a tight cluster keeps its digits."""
    order = groups.order
    if sparse.issparse(rows):  # About the sparsest member, a row at most doubles its stored values.
        order = order[np.lexsort((np.diff(rows.indptr)[order], owners))]
    origins = rows[order[groups.bounds[:-1]]]
    shifts = 0 * origins
    for span in spans:
        own = owners[span]
        shape = len(groups.sizes), len(own)
        shares = sparse.csr_array((1 / groups.sizes[own], (own, np.arange(len(own)))), shape)
        shifts += shares @ (rows[order[span]] - origins[own])
    return as_matrix(origins + shifts)
