"""Linkage over stored distances, which suits any metric and layout but takes quadratic memory."""

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import portion
from clusterlab._kernels.trees.clusters import AVERAGE, CENTROID, WARD, Clusters
from clusterlab._kernels.trees.lance_williams import merge_stored
from clusterlab._kernels.trees.triangle import Triangle, measure_clusters
from clusterlab._methods.inputs import Matrix, check_memory
from clusterlab._methods.metrics import distance_blocks

_MEASURING_SHARE = 0.6


def merge_rows(method: int, rows: Matrix, weights: np.ndarray, metric: str) -> np.ndarray:
    """The log of merges in their final order, starting from single rows."""
    count = len(weights)
    if metric == "euclidean" and not sparse.issparse(rows):
        return merge_remaining(Clusters.of_rows(method, rows, weights), np.arange(count))
    _check_room(count)
    squared = method in (CENTROID, WARD)
    triangle = Triangle.empty(count)
    with portion(0, _MEASURING_SHARE):
        for start, block in distance_blocks(rows, metric):
            for row, distances in enumerate(block**2 if squared else block):
                triangle.set_row(start + row, distances[row + 1 :])
    return _merge(method, triangle, weights.copy(), squared)


def merge_remaining(clusters: Clusters, names: np.ndarray) -> np.ndarray:
    """Merge dense Euclidean clusters. Only under average and complete linkage may any have two rows."""
    _check_room(len(names))
    with portion(0, _MEASURING_SHARE):
        triangle, names = measure_clusters(clusters, names)
    log = _merge(clusters.method, triangle, clusters.sizes[names], squared=clusters.method != AVERAGE)
    log[:, :2] = names[log[:, :2].astype(np.intp)]
    return log


def _merge(method: int, triangle: Triangle, sizes: np.ndarray, squared: bool) -> np.ndarray:
    with portion(_MEASURING_SHARE, 1):
        log = merge_stored(method, triangle, sizes)
    heights = np.sqrt(log[:, 2]) if squared else log[:, 2]
    log[:, 2] = heights if method == CENTROID else np.maximum.accumulate(heights)  # Rounding may dip.
    return log


def _check_room(count: int) -> None:
    check_memory(
        4 * count**2,
        f"Storing the distances among {count:,} clusters",
        "Use fewer rows, or the divisive method. On dense rows under the Euclidean metric, Ward, "
        "centroid and single linkage need no such memory either.",
    )
