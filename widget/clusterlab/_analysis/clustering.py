"""One partition of the rows, whichever method made it, numbered so that numbers repeat."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans import KMeansResult
from clusterlab._methods.trace import Trace

_BLOCK_VALUES = 2**19


@dataclass(frozen=True, eq=False)
class Clustering:
    labels: np.ndarray
    """One per prepared row; -1 is noise."""
    centers: np.ndarray
    """In the clustered space."""
    inertia: float
    numbers: np.ndarray
    """The number here of each cluster as its method numbered it."""
    kmeans: KMeansResult | None = None

    @property
    def count(self) -> int:
        return len(self.centers)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels + 1, minlength=self.count + 1)[1:]

    def ordered_along(self, direction: np.ndarray) -> "Clustering":
        """Number the clusters along a direction, so that a partition's numbers don't depend on the seed."""
        order = np.lexsort(
            (*self.centers.T[:8][::-1], (self.centers - self.centers.mean(axis=0)) @ direction)
        )
        numbers = np.argsort(order).astype(np.int16)
        return replace(self, labels=numbers[self.labels], centers=self.centers[order], numbers=numbers)

    def renumbered_trace(self) -> Trace | None:
        """The run's steps with this clustering's numbers. Seeding steps keep their centres in pick order."""
        if self.kmeans is None:
            return None
        numbers = self.numbers_in(self.kmeans.trace)
        order = np.argsort(numbers)
        return Trace(
            replace(step, centers=step.centers[order[: len(step.centers)]], labels=numbers[step.labels])
            if step.kind != "seed" and len(step.centers) >= self.count
            else step
            for step in self.kmeans.trace
        )

    def numbers_in(self, trace: Trace) -> np.ndarray:
        """``numbers``, extended to centres that the run dropped for want of distinct rows."""
        most_centers = max(len(step.centers) for step in trace)
        return np.concatenate([self.numbers, np.arange(self.count, most_centers)])


def from_kmeans(result: KMeansResult) -> Clustering:
    labels = result.labels.astype(np.int16)
    # The result's own labels would be a second, wider copy in the cache.
    kept = replace(result, labels=labels)
    return Clustering(labels, result.centers, result.inertia, np.arange(len(result.centers)), kept)


def from_labels(matrix: Matrix, labels: np.ndarray) -> Clustering:
    """Labels 0 to k-1 and -1, with the clusters' means as centres."""
    centers = group_means(matrix, labels)
    inertia = _squared_error(matrix, labels, centers)
    return Clustering(labels.astype(np.int16), centers, inertia, np.arange(len(centers)))


def group_means(matrix: Matrix, labels: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(labels >= 0)
    sizes = np.bincount(labels[rows])
    members = sparse.csc_array((np.ones(len(rows)), (labels[rows], rows)), (len(sizes), len(labels)))
    sums = members @ matrix
    return (sums.toarray() if sparse.issparse(sums) else sums) / sizes[:, None]


def _squared_error(matrix: Matrix, labels: np.ndarray, centers: np.ndarray) -> float:
    if sparse.issparse(matrix):
        return sum(_sparse_error(matrix[labels == label], center) for label, center in enumerate(centers))
    total, step = 0.0, max(1, _BLOCK_VALUES // matrix.shape[1])
    for start in range(0, len(labels), step):
        block = labels[start : start + step]
        errors = matrix[start : start + step] - centers[block]
        total += np.einsum("ij,ij->i", errors, errors)[block >= 0].sum()
    return float(total)


def _sparse_error(members: Matrix, center: np.ndarray) -> float:
    # Stored values and implicit zeros are summed apart: expanding the square would lose large offsets.
    zeros = members.shape[0] - np.bincount(members.indices, minlength=len(center))
    return float(np.square(members.data - center[members.indices]).sum() + zeros @ np.square(center))
