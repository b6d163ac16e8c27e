"""The float64 half of Lloyd's algorithm: settle labels, and keep each cluster's tally.

A *tally* has a row per cluster: the weighted sum of its rows' offsets from its centre, then the
columns named below. Offsets stay small wherever the data lies, so sums keep their digits, and only
rows that change cluster need be read.
"""

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel, summing_helper
from clusterlab._kernels.screen import UNDECIDED
from clusterlab._kernels.tile import squared_distance

MASS, SIZE, COST = -3, -2, -1
"""A tally's summed weight, count of rows that have weight, and summed squared distance."""

NO_CLUSTER = -1
UNWEIGHTED = np.empty(0)
"""Stands for a weight of 1 on every row."""


def empty_tally(centers: np.ndarray) -> np.ndarray:
    return np.zeros((len(centers), centers.shape[1] + 3))


@helper
def _two_nearest(matrix: np.ndarray, row: int, centers: np.ndarray) -> tuple[int, float, float]:
    nearest, best, second = 0, np.inf, np.inf
    for center in range(len(centers)):
        distance = squared_distance(matrix, row, centers, center)
        runner_up = distance if distance > best else best
        second = runner_up if runner_up < second else second
        nearest = center if distance < best else nearest
        best = distance if distance < best else best
    return nearest, best, second


@kernel
def measure(
    start: int, stop: int, matrix: np.ndarray, centers: np.ndarray, best: np.ndarray, second: np.ndarray
) -> None:
    """Each row's squared distances to its two nearest centres."""
    for row in range(start, stop):
        _, best[row], second[row] = _two_nearest(matrix, row, centers)


@kernel
def measure_own(
    start: int, stop: int, matrix: np.ndarray, centers: np.ndarray, labels: np.ndarray, own: np.ndarray
) -> None:
    for row in range(start, stop):
        own[row] = squared_distance(matrix, row, centers, labels[row])


@summing_helper
def _count_in(
    tally: np.ndarray, centers: np.ndarray, cluster: int, matrix: np.ndarray, row: int, weight: float
) -> None:
    """Add a row to a cluster's tally, or with a negative weight take it out."""
    distance = 0.0
    for column in range(matrix.shape[1]):
        offset = matrix[row, column] - centers[cluster, column]
        tally[cluster, column] += weight * offset
        distance += offset * offset
    tally[cluster, MASS] += weight
    tally[cluster, SIZE] += (weight > 0) - (weight < 0)
    tally[cluster, COST] += weight * distance


@kernel
def settle(
    matrix: np.ndarray,
    weights: np.ndarray,
    centers: np.ndarray,
    labels: np.ndarray,
    suspects: np.ndarray,
    proposals: np.ndarray,
    tally: np.ndarray,
) -> int:
    """Give suspects their proposed cluster, or else their nearest, and tally the difference.

    Returns how many changed cluster, and leaves their rows and clusters at the front of ``suspects``
    and ``proposals``.
    """
    n_rows, n_columns = matrix.shape
    lead = 2 + 96 // n_columns  # Rows are scattered, so each is fetched this many turns early.
    moved = 0
    for position in range(len(suspects)):
        if position + lead < len(suspects):
            ahead = suspects[position + lead] * n_columns
            for offset in range(0, n_columns, 8):
                simd.prefetch(matrix, ahead + offset)
        row = suspects[position]
        if row >= n_rows:  # The padding of the last block.
            break
        new = int(proposals[row])
        if new == UNDECIDED:
            new = _two_nearest(matrix, row, centers)[0]
        old = labels[row]
        if new != old:
            weight = weights[row] if len(weights) else 1.0
            _count_in(tally, centers, new, matrix, row, weight)
            if old != NO_CLUSTER:
                _count_in(tally, centers, old, matrix, row, -weight)
            labels[row], suspects[moved], proposals[moved] = new, row, new
            moved += 1
    return moved


@kernel
def recenter(centers: np.ndarray, tally: np.ndarray, means: np.ndarray) -> float:
    """Write each cluster's mean, and restate its tally about it. Returns the summed squared shift."""
    total = 0.0
    for cluster in range(len(centers)):
        mass = tally[cluster, MASS]
        saving = 0.0
        for column in range(centers.shape[1]):
            offsets = tally[cluster, column]
            means[cluster, column] = centers[cluster, column] + (
                offsets / mass if tally[cluster, SIZE] else 0
            )
            shift = means[cluster, column] - centers[cluster, column]  # As rounded, so the tally stays true.
            tally[cluster, column] = offsets - mass * shift
            saving += shift * (2 * offsets - mass * shift)
            total += shift * shift
        tally[cluster, COST] -= saving
    return total
