"""What a neighbour search gives."""

from dataclasses import dataclass

import numpy as np

from clusterlab._methods.inputs import check_integer


@dataclass(frozen=True, eq=False)
class Neighbors:
    """A line for each row, nearest first. Of equally near rows, the earlier comes first."""

    indices: np.ndarray
    distances: np.ndarray
    recall: float = 1.0
    """The share of the true neighbours that were found, as measured on some of the rows."""

    def first(self, k: int) -> "Neighbors":
        """The result of a search for only the ``k`` nearest."""
        k = check_neighbor_count(k, self.indices.shape[1], "the search found")
        indices, distances = (np.ascontiguousarray(field[:, :k]) for field in (self.indices, self.distances))
        return Neighbors(indices, distances, self.recall)


def check_neighbor_count(k: int, most: int, limit: str) -> int:
    if (k := check_integer(k, "The number of neighbours", lowest=0)) > most:
        raise ValueError(f"The number of neighbours is {k:,}, but {limit} only {most:,}.")
    return k
