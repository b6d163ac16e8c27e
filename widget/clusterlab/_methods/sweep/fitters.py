"""The method that a sweep judges: k-means, or any function from rows and counts to labels."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from clusterlab._arrays import group_means
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.agreement import adjusted_rand_index
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.kmeans import prepare
from clusterlab._methods.sweep.ladder import Effort, climb

Fit = Callable[[Matrix, np.ndarray], Iterator[np.ndarray]]
"""Takes rows and rising counts, and yields labels for each count. It may be called several times."""


class Fitter(Protocol):
    def fit(self, counts: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
        """The labels and their cost at each of some rising counts."""

    def agreements(self, drawn: np.ndarray, labelings: dict[int, np.ndarray]) -> list[float]:
        """How well the labels at each count agree with those that the drawn rows lead to."""


class KMeansFitter:
    """Starts each run from the centres of the largest count below it."""

    def __init__(self, coordinates: Matrix, rng: np.random.Generator) -> None:
        self._rows, self._rng = prepare(coordinates), rng
        self._start: dict[int, np.ndarray] = {}

    def fit(self, counts: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
        for count in counts:
            below = [known for known in self._start if known < count]
            start = self._start[max(below)] if below else None
            partition = next(climb(self._rows, [count], self._rng, Effort.REFINED, start))
            self._start[count] = partition.centers
            yield partition.labels, partition.cost

    def agreements(self, drawn: np.ndarray, labelings: dict[int, np.ndarray]) -> list[float]:
        weights = np.bincount(drawn, minlength=len(drawn)).astype(np.float64)
        partitions = climb(prepare(self._rows, weights), labelings, self._rng, Effort.CAREFUL)
        pairs = zip(labelings.values(), partitions, strict=True)
        return [adjusted_rand_index(labels, partition.labels) for labels, partition in pairs]


class GivenFitter:
    """Calls a ``Fit``. The cost is NaN unless the distance is Euclidean, as it is made of squares."""

    def __init__(self, matrix: Matrix, metric: Distance, fit: Fit) -> None:
        self._matrix, self._metric, self._fit = matrix, metric, fit
        self._rows = prepare(matrix) if metric.is_euclidean else None

    def fit(self, counts: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
        for found in self._fit(self._matrix, counts):
            clusters, labels = np.unique_inverse(found)
            if self._rows is None:
                yield labels, np.nan
            else:
                centers = as_matrix(group_means(self._matrix, labels, len(clusters)))
                yield labels, float(self._rows.to_own(centers, labels.astype(np.int32)).sum())

    def agreements(self, drawn: np.ndarray, labelings: dict[int, np.ndarray]) -> list[float]:
        """Over the drawn rows alone, each taken once, since the method may not place others."""
        kept = np.unique(drawn)
        counts, agreements = [count for count in labelings if count < len(kept)], []
        if counts:
            found = self._fit(self._metric.take(self._matrix, kept), np.array(counts))
            for count, labels in zip(counts, found, strict=True):
                checkpoint()
                agreements.append(adjusted_rand_index(labelings[count][kept], labels))
        return agreements + [np.nan] * (len(labelings) - len(counts))
