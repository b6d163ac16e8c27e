"""Exact mean distances under cosine and correlation, without measuring pairs of rows.

Between prepared rows these metrics are half a squared Euclidean distance. So a row's mean distance to a
cluster is its distance to the cluster's centroid, plus the members' mean distance to that centroid.
"""

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix, as_matrix, largest_magnitude
from clusterlab._methods.silhouette.grouping import Groups
from clusterlab._methods.silhouette.means import Means

_EPSILON = np.finfo(np.float64).eps


def angular_means(rows: Matrix, metric: Distance, groups: Groups) -> Means:
    """For prepared rows, which it may overwrite. The time grows with rows times clusters."""
    n_rows, sizes = len(groups.order), groups.sizes
    owners = np.repeat(np.arange(len(sizes)), sizes)
    spans = list(row_spans(n_rows, len(sizes) + rows.size // rows.shape[0], cells=2**19))
    if not sparse.issparse(rows):  # Sparse rows have lost their offsets already.
        rows -= rows[groups.order[0]].copy()
    shares = sparse.csr_array((1 / sizes[owners], groups.order, groups.bounds), (len(sizes), rows.shape[0]))
    centroids, to_own = as_matrix(shares @ rows), np.empty(n_rows)
    for span in spans:
        first, last = owners[span][[0, -1]]
        block = metric.between(rows[groups.order[span]], centroids[first : last + 1])
        to_own[span] = block[np.arange(len(block)), owners[span] - first]
    spreads = np.bincount(owners, to_own) / sizes

    means = Means(n_rows)
    means.within = (to_own + spreads[owners]) * (sizes / np.maximum(sizes - 1, 1))[owners]
    for span in spans:
        checkpoint(span.start / n_rows)
        block = metric.between(rows[groups.order[span]], centroids) + spreads
        each = np.arange(len(block))
        block[each, owners[span]] = np.inf
        means.runner_up[span] = block.argmin(axis=1)
        means.nearest[span] = block[each, means.runner_up[span]]
    # Rounding the rows, and then their sums, leaves rows of one direction up to about this far apart.
    rounding = (_EPSILON * (4 + sizes.max() * largest_magnitude(centroids))) ** 2
    for found in means.within, means.nearest:
        found[found < rounding] = 0
    return means
