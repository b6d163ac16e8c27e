"""Clusters described by their rows, in linear memory, and the exact cost of merging two of them."""

import math
from typing import NamedTuple, Self

import numpy as np

from clusterlab._kernels.jit import helper, summing_helper
from clusterlab._kernels.tile import squared_distance

SINGLE, COMPLETE, AVERAGE, CENTROID, WARD, MEAN_SQUARE = range(6)
"""The last is average linkage on squared distances, whose mean follows from centroids and variances."""

END = -1
"""Follows a cluster's last member."""

# What comparing two rows costs besides its arithmetic, counted in columns.
PAIR_OVERHEAD = 24


class Clusters(NamedTuple):
    """Every array has an entry per row, which describes the cluster named after that row."""

    method: int
    rows: np.ndarray
    weights: np.ndarray
    sizes: np.ndarray
    """Summed weights, or 0 once the cluster is absorbed."""
    offsets: np.ndarray
    """From the row to the centroid. Unlike the centroid itself, this stays precise far from the origin."""
    variances: np.ndarray
    """Mean squared distances from members to the centroid."""
    next_member: np.ndarray
    last_member: np.ndarray

    @classmethod
    def of_rows(cls, method: int, rows: np.ndarray, weights: np.ndarray) -> Self:
        n_rows = len(rows)
        return cls(
            method,
            rows,
            weights,
            sizes=weights.copy(),
            offsets=np.zeros(rows.shape),
            variances=np.zeros(n_rows),
            next_member=np.full(n_rows, END),
            last_member=np.arange(n_rows),
        )


@helper
def merge(clusters: Clusters, kept: int, absorbed: int) -> None:
    sizes, variances = clusters.sizes, clusters.variances
    share = sizes[absorbed] / (sizes[kept] + sizes[absorbed])
    gap = 0.0
    for column in range(clusters.rows.shape[1]):
        difference = _centroid_difference(clusters, absorbed, kept, column)
        clusters.offsets[kept, column] += share * difference
        gap += difference * difference
    variances[kept] = (1 - share) * (variances[kept] + share * gap) + share * variances[absorbed]
    sizes[kept] += sizes[absorbed]
    sizes[absorbed] = 0
    clusters.next_member[clusters.last_member[kept]] = absorbed
    clusters.last_member[kept] = clusters.last_member[absorbed]


@helper
def merge_cost(clusters: Clusters, a: int, b: int, limit: float) -> tuple[float, int]:
    """The cost of merging two clusters, and the work of finding it. Past ``limit``, any higher value.

    Swapping the clusters gives the same bits, which mutual neighbours rely on.
    """
    pair_work = clusters.rows.shape[1] + PAIR_OVERHEAD
    if clusters.method in (COMPLETE, AVERAGE):
        cost, n_pairs = _cost_over_members(clusters, min(a, b), max(a, b), limit)
        return cost, n_pairs * pair_work
    cost = _squared_centroid_distance(clusters, a, b)
    if clusters.method == WARD:
        cost *= ward_factor(clusters.sizes[a], clusters.sizes[b])
    elif clusters.method == MEAN_SQUARE:
        cost += clusters.variances[a] + clusters.variances[b]
    return cost, pair_work


@helper
def ward_factor(size: float, other_size: float) -> float:
    """Ward's cost over the squared distance between centroids."""
    return 2 * size * other_size / (size + other_size)


@helper
def _centroid_difference(clusters: Clusters, a: int, b: int, column: int) -> float:
    rows, offsets = clusters.rows, clusters.offsets
    return (rows[a, column] - rows[b, column]) + (offsets[a, column] - offsets[b, column])


@summing_helper
def _squared_centroid_distance(clusters: Clusters, a: int, b: int) -> float:
    total = 0.0
    for column in range(clusters.rows.shape[1]):
        difference = _centroid_difference(clusters, a, b, column)
        total += difference * difference
    return total


@helper
def _cost_over_members(clusters: Clusters, a: int, b: int, limit: float) -> tuple[float, int]:
    rows, weights = clusters.rows, clusters.weights
    total_weight = clusters.sizes[a] * clusters.sizes[b]
    total = cost = 0.0
    n_pairs = 0
    left = a
    while left != END and cost <= limit:
        right = b
        while right != END:
            squared = squared_distance(rows, left, rows, right)
            if clusters.method == AVERAGE:
                total += weights[left] * weights[right] * math.sqrt(squared)
            else:
                cost = max(cost, squared)
            n_pairs += 1
            right = clusters.next_member[right]
        if clusters.method == AVERAGE:
            cost = (total / total_weight) ** 2
        left = clusters.next_member[left]
    return cost, n_pairs
