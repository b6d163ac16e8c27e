"""Distances that the user computed: the matrix is a square of them, from ``as_square_distances``."""

from typing import Any

import numpy as np

from clusterlab._methods.distance_matrices import as_square_distances, principal_coordinates
from clusterlab._methods.distances.base import Distance
from clusterlab._methods.inputs import Matrix, as_matrix


class Precomputed(Distance):
    name, label = "precomputed", "Precomputed"
    is_given = takes_raw_values = True

    def read(self, data: Any) -> Matrix:
        return as_square_distances(data)

    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        """``right`` must be all the rows."""
        return left.copy()

    def take(self, matrix: Matrix, rows: np.ndarray, among: np.ndarray | None = None) -> Matrix:
        return matrix[np.ix_(rows, rows if among is None else among)]

    def coordinates(self, matrix: Matrix) -> Matrix:
        return as_matrix(principal_coordinates(matrix)[0])

    def pair_cost(self, matrix: Matrix) -> float:
        return 200
