"""Sums of distances from a strip of one cluster's rows to the reference rows, in any metric."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._arrays import rows_from
from clusterlab._kernels.distance_sums import PackedClusters
from clusterlab._kernels.pool import THREADS, map_spans
from clusterlab._kernels.progress import portion
from clusterlab._kernels.tile import RUN_COLUMNS, block_width
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix, check_memory, largest_magnitude
from clusterlab._methods.silhouette.grouping import Groups

# A squared distance is then rounded at most twice ``RUN_COLUMNS`` times, which keeps silhouettes within 1e-5.
_MOST_FLOAT32_COLUMNS = RUN_COLUMNS**2


class Summer(NamedTuple):
    sums: Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray]]
    """As ``PackedClusters.sums``."""
    height: int
    """How many rows make a strip that is worth a thread's while, yet soon over."""
    resolution: float = 0.0
    """Distances below this may have been lost to underflow."""


class Strip(NamedTuple):
    cluster: int
    start: int
    stop: int


Measure: TypeAlias = Callable[[Strip], np.ndarray]


def summers(rows: Matrix, metric: Distance, references: Groups) -> Iterator[Summer]:
    """Ways to sum distances to the references, fastest first. The last resolves every distance."""
    if sparse.issparse(rows) or not metric.is_euclidean:
        yield _from_distances(rows, metric, references)
        return
    n_references, n_columns = len(references.order), rows.shape[1]
    width = block_width(np.float32)
    n_padded = n_references + width * len(references.sizes)
    check_memory(8 * n_padded * n_columns, "Measuring these silhouettes", "Use fewer clusters or columns.")
    height = _strip_height(references, most=2**32 // (n_references * n_columns), unit=width)

    def packed(scale: float, dtype: type) -> Callable:
        return PackedClusters(rows, references.order, references.bounds, scale, dtype).sums

    if n_columns <= _MOST_FLOAT32_COLUMNS:
        # The longest distance then squares to just within float32, which leaves most room for the shortest.
        scale = 2.0 ** (61 - max(-900, math.frexp(largest_magnitude(rows) * math.sqrt(n_columns))[1]))
        yield Summer(packed(scale, np.float32), height, resolution=2.0**-40 / scale)
    yield Summer(packed(1.0, np.float64), height)


def _strip_height(references: Groups, most: int, unit: int) -> int:
    wanted = min(2**23 // len(references.order), 2**18 // len(references.sizes))
    return max(1, min(max(wanted, 512), most) // unit) * unit


def _from_distances(rows: Matrix, metric: Distance, references: Groups) -> Summer:
    gathered = None if metric.is_given else rows[references.order]

    def sums(positions: np.ndarray, first: int) -> tuple[np.ndarray, np.ndarray]:
        if gathered is None:
            block = rows[positions].take(references.order[first:], axis=1).T
        else:
            block = metric.between(rows_from(gathered, first), rows[positions])
        by_row = np.zeros((len(references.sizes), len(positions)))
        cluster = np.searchsorted(references.bounds, first, side="right") - 1
        np.add.reduceat(block, np.maximum(references.bounds[cluster:-1] - first, 0), out=by_row[cluster:])
        return by_row.T, block.sum(axis=1)

    return Summer(sums, _strip_height(references, most=2**19 // len(references.order), unit=16))


def cut_strips(groups: Groups, height: int) -> list[Strip]:
    bounds = groups.bounds.tolist()
    return [
        Strip(cluster, start, min(start + height, bounds[cluster + 1]))
        for cluster in range(len(groups.sizes))
        for start in range(bounds[cluster], bounds[cluster + 1], height)
    ]


def measure_strips(
    measure: Measure, strips: list[Strip], *, shrinking: bool
) -> Iterator[tuple[Strip, np.ndarray]]:
    """Each strip with its result, in order. Only a wave of results exists at once, which bounds memory."""

    def share_done(count: int) -> float:
        return 1 - max(0, 1 - count / len(strips)) ** (2 if shrinking else 1)

    size = 16 * THREADS
    for first in range(0, len(strips), size):
        wave = strips[first : first + size]
        with portion(share_done(first), share_done(first + size)):
            results = map_spans(lambda at, _, wave: measure(wave[at]), len(wave), wave, span=1, report=True)
        yield from zip(wave, results, strict=True)
