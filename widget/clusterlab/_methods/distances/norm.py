"""Distances that depend only on the differences between two rows, and so ignore a shift of any column."""

from typing import ClassVar

import numpy as np
import scipy
from scipy import sparse

from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.sparse_distances import sparse_distances
from clusterlab._methods.distances.base import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.offsets import without_offsets


class Norm(Distance):
    scipy_name: ClassVar[str]
    sparse_code: ClassVar[int]

    def reshape(self, matrix: Matrix) -> Matrix:
        return without_offsets(matrix)[0] if sparse.issparse(matrix) else matrix

    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        if sparse.issparse(left):
            return sparse_distances(left, right, self.sparse_code)
        block = np.empty((len(left), len(right)))

        def measure(start: int, stop: int) -> None:
            scipy.spatial.distance.cdist(left[start:stop], right, self.scipy_name, out=block[start:stop])

        map_spans(measure, len(left), span=max(8, 2**20 // right.size))
        return block
