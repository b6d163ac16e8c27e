"""Rows put on a finished map, among their neighbours."""

import numpy as np

from clusterlab._kernels.jit import helper, kernel


@helper
def _closeness(points: np.ndarray, row: int, other: int) -> float:
    return 1 / (1 + (points[row, 0] - points[other, 0]) ** 2 + (points[row, 1] - points[other, 1]) ** 2)


@kernel
def place_rows(
    start: int, stop: int, points: np.ndarray, nearest: np.ndarray, weights: np.ndarray, placed: np.ndarray
) -> None:
    """Put each row where most of its ``nearest`` points gather. Their plain mean could fall in a gap."""
    n_nearest = nearest.shape[1]
    for row in range(start, stop):
        anchor, most_support = nearest[row, 0], 0.0
        for candidate in range(n_nearest):
            support = 0.0
            for rank in range(n_nearest):
                support += weights[row, rank] * _closeness(
                    points, nearest[row, candidate], nearest[row, rank]
                )
            if support > most_support:
                anchor, most_support = nearest[row, candidate], support
        dx = dy = 0.0
        for rank in range(n_nearest):
            other = nearest[row, rank]
            share = weights[row, rank] * _closeness(points, anchor, other) / most_support
            dx += share * (points[other, 0] - points[anchor, 0])
            dy += share * (points[other, 1] - points[anchor, 1])
        placed[row, 0], placed[row, 1] = points[anchor, 0] + dx, points[anchor, 1] + dy
