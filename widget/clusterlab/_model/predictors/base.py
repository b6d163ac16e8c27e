"""What a predictor declares. Its fields' annotations give its saved form."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self, TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._files.codec import Listed
from clusterlab._files.errors import require
from clusterlab._methods.inputs import Matrix, as_matrix, check_values, largest_magnitude

Integers: TypeAlias = Annotated[np.ndarray, Listed(int)]
Numbers: TypeAlias = Annotated[np.ndarray, Listed(float)]
Points: TypeAlias = Annotated[np.ndarray, Listed(float, 2)]

_HORIZON = 1e7
"""In sizes of the references. Much further out, float64 finds a row equally far from all of them."""


@dataclass(frozen=True, eq=False)
class Predictor(ABC):
    """It matches each row with one of its *references*, such as a centre, and gives it that one's label."""

    labels: Integers
    """One for each reference, with -1 for noise."""

    kind: ClassVar[str]

    @property
    @abstractmethod
    def references(self) -> Matrix:
        """Points that lie where the clustered rows do."""

    @property
    def n_sample_rows(self) -> int:
        """How many rows of the data it holds."""
        return 0

    @abstractmethod
    def __call__(self, rows: Matrix) -> np.ndarray: ...

    @abstractmethod
    def describe(self) -> str:
        """How it labels a row, in whole sentences."""

    def check(self, n_clusters: int, width: int) -> None:
        """Raise ValueError unless it suits prepared rows of this width. The kernels check no bounds."""
        self._check_labels(n_clusters)
        shape = len(self.labels), width
        require(self.references.shape == shape, f"have {shape[0]:,} points of {width:,} numbers")
        check_values(self.references, "A point")

    def renumbered(self, numbers: np.ndarray) -> Self:
        """With ``numbers[label]`` for each label. Noise stays noise."""
        return replace(self, labels=np.append(numbers, -1)[self.labels])

    def _check_labels(self, n_clusters: int) -> None:
        is_valid = len(self.labels) and -1 <= self.labels.min() <= self.labels.max() < n_clusters
        require(is_valid, f"hold numbers from -1 to {n_clusters - 1:,}", "labels")

    def _within_horizon(self, rows: Matrix) -> Matrix:
        """Rows that are absurdly far out are brought in along their direction, which decides their label."""
        horizon = _HORIZON * largest_magnitude(self.references)
        if not 0 < horizon < largest_magnitude(rows) < np.inf:
            return rows
        sizes = abs(rows).max(axis=1)
        sizes = sizes.toarray().ravel() if sparse.issparse(sizes) else sizes
        return as_matrix(sparse.diags_array(horizon / np.maximum(sizes, horizon)) @ rows)
