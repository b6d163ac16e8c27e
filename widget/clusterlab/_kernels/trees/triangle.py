"""The stored distances between clusters: the upper triangle of a matrix, padded to whole blocks."""

from typing import NamedTuple, Self

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.simd import Vector
from clusterlab._kernels.tile import TILE_ROWS, aligned_empty, block_width, distance_tile, pack
from clusterlab._kernels.trees.clusters import AVERAGE, END, Clusters


class Triangle(NamedTuple):
    """The distance between clusters ``a < b`` is ``values[starts[a] + b]``.

    Row ``a`` runs from the start of the block that holds column ``a`` to the end of the last block.
    """

    values: np.ndarray
    starts: np.ndarray

    @classmethod
    def empty(cls, count: int) -> Self:
        width = block_width(np.float64)
        padded = -(-count // width) * width
        ends = np.cumsum(padded - np.arange(count) // width * width)
        return cls(aligned_empty((int(ends[-1]),), np.float64), ends - padded)

    def set_row(self, row: int, later_distances: np.ndarray) -> None:
        self.values[self.starts[row] + row + 1 : self.starts[row] + len(self.starts)] = later_distances


class _Members(NamedTuple):
    """Rows by cluster, twice: in a list, and in *layers*, where each lane belongs to one cluster.

    A block's worth of clusters is a *band*. Its first layer holds their first members, its second
    layer their second ones, and so on. So sums over members never cross lanes.
    """

    bounds: np.ndarray
    owners: np.ndarray
    rows: np.ndarray
    shares: np.ndarray
    """Each row's share of its cluster's weight."""
    band_bounds: np.ndarray
    layers: np.ndarray
    layer_shares: np.ndarray


def measure_clusters(clusters: Clusters, names: np.ndarray) -> tuple[Triangle, np.ndarray]:
    """The mean distance between clusters for average linkage, and otherwise the largest squared one.

    Also returns the names in the triangle's order: by falling count, so that layers need little padding.
    """
    counts, members = np.empty(len(names), np.intp), np.empty(len(clusters.rows), np.intp)
    _list_members(clusters.next_member, names, counts, members)
    order = np.argsort(-counts, kind="stable")
    firsts = (counts.cumsum() - counts)[order]
    names, counts = names[order], counts[order]
    bounds = np.concatenate([[0], counts.cumsum()])
    owners = np.repeat(np.arange(len(names)), counts)
    ranks = np.arange(len(members)) - bounds[owners]
    members = members[firsts[owners] + ranks]
    shares = clusters.weights[members] / clusters.sizes[names][owners]

    # A cluster that runs out of members repeats its first one, with no share.
    width = block_width(np.float64)
    band_bounds = np.concatenate([[0], counts[::width].cumsum()])
    layered = np.resize(names, (len(band_bounds) - 1, width)).repeat(counts[::width], axis=0)
    layer_shares = np.zeros(layered.shape)
    places = band_bounds[owners // width] + ranks, owners % width
    layered[places], layer_shares[places] = members, shares
    n_columns = clusters.rows.shape[1]
    layers = pack(clusters.rows.take(layered.ravel(), axis=0), np.zeros(n_columns), 1.0, np.float64)
    rows = clusters.rows.take(np.pad(members, (0, TILE_ROWS)), axis=0)

    triangle = Triangle.empty(len(names))
    span = min(max(2**27 // (int(counts[0]) * rows.size), 1), 64)
    arranged = _Members(bounds, owners, rows, shares, band_bounds, layers, layer_shares)
    map_spans(_measure, len(names), clusters.method == AVERAGE, arranged, triangle, span=span, report=True)
    return triangle, names


@kernel
def _list_members(
    next_member: np.ndarray, names: np.ndarray, counts: np.ndarray, members: np.ndarray
) -> None:
    listed = 0
    for position, member in enumerate(names):
        first = listed
        while member != END:
            members[listed], member = member, next_member[member]
            listed += 1
        counts[position] = listed - first


@kernel
def _measure(start: int, stop: int, mean: bool, members: _Members, triangle: Triangle) -> None:
    lanes = simd.lanes(members.layers)
    zero, end = simd.splat(members.layers, 0), members.bounds[stop]
    for band in range(start // (2 * lanes), len(members.band_bounds) - 1):
        for first in range(members.bounds[start], end, TILE_ROWS):
            a = b = c = d = (zero, zero)
            for layer in range(members.band_bounds[band], members.band_bounds[band + 1]):
                tile = distance_tile(members.rows, first, members.layers, layer)
                low = simd.load(members.layer_shares, 2 * layer * lanes)
                high = simd.load(members.layer_shares, (2 * layer + 1) * lanes)
                a, b = _fold(mean, a, tile[0], low, high), _fold(mean, b, tile[1], low, high)
                c, d = _fold(mean, c, tile[2], low, high), _fold(mean, d, tile[3], low, high)
            for row in range(first, min(first + TILE_ROWS, end)):
                if members.owners[row] // (2 * lanes) <= band:
                    _add_row(mean, members, row, band, (a, b, c, d)[row - first], triangle)


@helper
def _fold(mean: bool, totals: Vector, squared: Vector, low_shares: Vector, high_shares: Vector) -> Vector:
    if mean:
        return (
            simd.multiply_add(simd.sqrt(squared[0]), low_shares, totals[0]),
            simd.multiply_add(simd.sqrt(squared[1]), high_shares, totals[1]),
        )
    return simd.maximum(squared[0], totals[0]), simd.maximum(squared[1], totals[1])


@helper
def _add_row(mean: bool, members: _Members, row: int, band: int, totals: Vector, triangle: Triangle) -> None:
    owner, lanes = members.owners[row], simd.lanes(triangle.values)
    for half in range(2):
        offset = triangle.starts[owner] + (2 * band + half) * lanes
        value = totals[half] * simd.broadcast(members.shares, row) if mean else totals[half]
        if row > members.bounds[owner]:
            earlier = simd.load(triangle.values, offset)
            value = value + earlier if mean else simd.maximum(value, earlier)
        simd.store(triangle.values, offset, value)
