"""Moving one row at a time, with both centres updated at once: MacQueen's rule, and Hartigan's."""

import numpy as np

from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.lloyd import NO_CLUSTER
from clusterlab._kernels.tile import squared_distance

_SURE_GAIN = 1 - 1e-12  # A row that rounding alone favours could move back and forth for ever.


@helper
def _shift(centers: np.ndarray, cluster: int, matrix: np.ndarray, row: int, share: float) -> None:
    for column in range(matrix.shape[1]):
        centers[cluster, column] += share * (matrix[row, column] - centers[cluster, column])


@kernel
def transfer(
    matrix: np.ndarray,
    weights: np.ndarray,
    labels: np.ndarray,
    runners_up: np.ndarray,
    centers: np.ndarray,
    masses: np.ndarray,
    foresees_shifts: bool,
    is_quick: bool,
) -> None:
    """Visit the rows in order, and move each to the cluster where it costs least.

    MacQueen's price is the squared distance to the centre. Hartigan's foresees that the centre will
    shift: a row of weight w changes the cost of a cluster of mass m by w m / (m +- w) times that distance.
    A quick pass offers each row only its runner-up from the last full pass.
    """
    for row in range(len(matrix)):
        own, weight = labels[row], weights[row]
        price = np.inf
        if weight == 0:
            continue
        if own != NO_CLUSTER:
            if masses[own] * _SURE_GAIN <= weight:  # The row is all that its cluster has.
                continue
            price = squared_distance(matrix, row, centers, own)
            price *= masses[own] / (masses[own] - weight) if foresees_shifts else 1.0

        rival, best = runners_up[row], np.inf
        for cluster in range(rival if is_quick else 0, rival + 1 if is_quick else len(centers)):
            offer = squared_distance(matrix, row, centers, cluster)
            offer *= masses[cluster] / (masses[cluster] + weight) if foresees_shifts else 1.0
            if cluster != own and offer < best:
                rival, best = cluster, offer
        runners_up[row] = rival

        if best < price * _SURE_GAIN:
            labels[row] = rival
            masses[rival] += weight
            _shift(centers, rival, matrix, row, weight / masses[rival])
            if own != NO_CLUSTER:
                runners_up[row] = own
                masses[own] -= weight
                _shift(centers, own, matrix, row, -weight / masses[own])
