"""The angle between two rows, whatever their lengths.

Between unit rows it is half the squared length, which cancels less than 1 - x.y.
"""

import numpy as np
from scipy import sparse

from clusterlab._arrays import normalize_rows, zero_rows
from clusterlab._kernels.dense_distances import squared_distances
from clusterlab._kernels.sparse_distances import SQUARED, sparse_distances
from clusterlab._methods.distances.base import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.offsets import without_offsets


class Cosine(Distance):
    name, label, row_form = "cosine", "Cosine", "unit"
    notes = (
        "Cosine distance: each row is scaled to length 1, and means and maps are those of these unit rows.",
    )
    follows_lengths = is_half_square = True

    def check(self, matrix: Matrix, name: str) -> None:
        refuse_rows(zero_rows(matrix), name, "all zeros", "no direction for the cosine distance")

    def reshape(self, matrix: Matrix) -> Matrix:
        rows = self.unit_rows(matrix)
        return without_offsets(rows)[0] if sparse.issparse(rows) else rows

    def unit_rows(self, matrix: Matrix) -> Matrix:
        return normalize_rows(matrix.copy())

    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        block = (
            sparse_distances(left, right, SQUARED)
            if sparse.issparse(left)
            else squared_distances(left, right)
        )
        block /= 2
        return block

    def from_lengths(self, lengths: np.ndarray) -> np.ndarray:
        return lengths**2 / 2

    def to_lengths(self, distances: np.ndarray) -> np.ndarray:
        return np.sqrt(2 * distances)


def refuse_rows(is_refused: np.ndarray, name: str, fault: str, lack: str) -> None:
    if (refused := np.flatnonzero(is_refused)).size:
        others = f" (as are {len(refused) - 1:,} more)" if len(refused) > 1 else ""
        raise ValueError(
            f"{name}'s row {refused[0]} is {fault}{others}, so it has {lack}. "
            "Drop such rows, or use another metric."
        )
