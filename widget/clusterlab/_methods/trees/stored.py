"""Linkage over stored distances, which suits any metric and layout but takes quadratic memory."""

from collections.abc import Iterable, Iterator

import numpy as np

from clusterlab._arrays import row_spans, rows_from
from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._kernels.trees.clusters import AVERAGE, CENTROID, MEAN_SQUARE, WARD, Clusters
from clusterlab._kernels.trees.lance_williams import merge_stored
from clusterlab._kernels.trees.triangle import Triangle, measure_clusters
from clusterlab._methods.distance_matrices.layout import to_later_rows
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix, check_memory

_MEASURING_SHARE = 0.6


def merge_rows(method: int, rows: Matrix, weights: np.ndarray, metric: Distance) -> np.ndarray:
    """The log of merges in their final order, starting from single rows."""
    blocks = distance_blocks(rows, metric)
    return _merge_listed(
        method, (line[at + 1 :] for _, block in blocks for at, line in enumerate(block)), weights
    )


def merge_precomputed(method: int, distances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """``merge_rows`` for a square or condensed matrix."""

    def read(row: int) -> np.ndarray:
        checkpoint(1 - (1 - row / len(weights)) ** 2)
        return to_later_rows(distances, row)

    return _merge_listed(method, map(read, range(len(weights))), weights)


def distance_blocks(rows: Matrix, metric: Distance) -> Iterator[tuple[int, np.ndarray]]:
    """The upper triangle of the distances among prepared rows, in strips, with progress.

    Yields ``(start, block)``, where ``block[i, j]`` is from row ``start + i`` to row ``start + j``.
    """
    n_rows = rows.shape[0]
    for span in row_spans(n_rows, n_rows, cells=min(2**20, 256 * n_rows), fewest=8):
        checkpoint(1 - (1 - span.start / n_rows) ** 2)
        yield span.start, metric.between(rows[span], rows_from(rows, span.start))


def _merge_listed(method: int, to_later: Iterable[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Merge from each row's distances to the rows after it."""
    _check_room(len(weights))
    squared, triangle = method in (CENTROID, WARD), Triangle.empty(len(weights))
    with portion(0, _MEASURING_SHARE):
        for row, distances in enumerate(to_later):
            triangle.set_row(row, distances**2 if squared else distances)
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
        log = merge_stored(AVERAGE if method == MEAN_SQUARE else method, triangle, sizes)
    heights = np.sqrt(log[:, 2]) if squared else log[:, 2]
    log[:, 2] = heights if method == CENTROID else np.maximum.accumulate(heights)  # Rounding may dip.
    return log


def _check_room(count: int) -> None:
    check_memory(
        4 * count**2,
        f"Storing the distances among {count:,} clusters",
        "Use fewer rows, or the divisive method. On dense rows under the Euclidean metric, Ward, "
        "centroid and single linkage need no such memory either, nor do single and average linkage "
        "under cosine and correlation.",
    )
