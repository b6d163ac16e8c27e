"""The straight line between two rows."""

import numpy as np

from clusterlab._kernels.sparse_distances import SQUARED
from clusterlab._methods.distances.norm import Norm
from clusterlab._methods.inputs import Matrix


class Euclidean(Norm):
    name, label = "euclidean", "Euclidean"
    scipy_name, sparse_code = "sqeuclidean", SQUARED
    follows_lengths = is_euclidean = True

    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        squares = super().between(left, right)
        return np.sqrt(squares, out=squares)
