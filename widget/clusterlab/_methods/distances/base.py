"""What a distance is to the methods and the explorer. Only its two names and ``between`` must be written."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from clusterlab._methods.distance_matrices import warn_if_distances
from clusterlab._methods.inputs import Matrix, as_matrix, check_memory, check_values


@dataclass(frozen=True)
class Distance(ABC):
    name: ClassVar[str]
    """What ``metric`` takes, and what saved files hold."""
    label: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    width: ClassVar[int | None] = None
    """How many columns it takes, if it cannot take any number."""
    is_given: ClassVar[bool] = False
    """Whether a row is its distances to all rows, so that there is nothing to measure and no mean to take."""

    # How it relates to the *length* of the line between two prepared rows, which the fast kernels measure.
    follows_lengths: ClassVar[bool] = False
    """It rises with the length, as ``from_lengths`` says. Searches and trees then skip most pairs."""
    is_euclidean: ClassVar[bool] = False
    """It is the length, as linkages and costs that rest on means need."""
    is_half_square: ClassVar[bool] = False
    """It is half the squared length, so a mean distance to a cluster follows from the centroid."""

    # In the explorer.
    is_in_menu: ClassVar[bool] = True
    takes_raw_values: ClassVar[bool] = False
    """Whether a scale, a transform or a category would make it meaningless."""
    row_form: ClassVar[str | None] = None
    """The one of the tables' ``ROW_FORMS`` after which means and straight lines follow this distance."""
    column_kinds: ClassVar[tuple[str, ...]] = ()
    """The kinds that its columns must be, in order. The explorer then measures their features instead."""
    notes: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        """A new array, from each row of ``left`` to each of ``right``: parts of one ``prepare`` result."""

    def check(self, matrix: Matrix, name: str) -> None:
        """Raise ValueError if there is no such distance between these rows."""
        if self.width not in (None, matrix.shape[1]):
            raise ValueError(f"metric={self.name!r} needs {self.width} columns, not {matrix.shape[1]:,}.")

    def reshape(self, matrix: Matrix) -> Matrix:
        """Checked rows in the form that ``between`` needs. The matrix itself must not be written to."""
        if not sparse.issparse(matrix):
            return matrix
        purpose = f"The {self.label} distance, which fills sparse rows,"
        check_memory(8 * matrix.shape[0] * matrix.shape[1], purpose, "Use another metric.")
        return matrix.toarray()

    def from_lengths(self, lengths: np.ndarray) -> np.ndarray:
        return lengths

    def to_lengths(self, distances: np.ndarray) -> np.ndarray:
        return distances

    def read(self, data: Any) -> Matrix:
        """The checked ``X`` of a public function."""
        matrix = as_matrix(data)
        check_values(matrix)
        warn_if_distances(matrix, 'metric="precomputed"', stacklevel=4)
        return matrix

    def prepare(self, matrix: Matrix, name: str = "X") -> Matrix:
        self.check(matrix, name)
        return self.reshape(matrix)

    def prepare_both(self, left: Matrix, right: Matrix, right_name: str = "X") -> tuple[Matrix, Matrix]:
        """Two matrices, ready to be measured against each other."""
        self.check(left, "X")
        self.check(right, right_name)
        if not (sparse.issparse(left) or sparse.issparse(right)):
            return self.reshape(left), self.reshape(right)
        # Sparse rows may have their columns shifted, and both parts need the same shift.
        both = self.reshape(as_matrix(sparse.vstack([sparse.csr_array(left), sparse.csr_array(right)])))
        return both[: left.shape[0]], both[left.shape[0] :]

    def take(self, matrix: Matrix, rows: np.ndarray, among: np.ndarray | None = None) -> Matrix:
        """Some rows, ready to be compared with each other, or with the rows ``among``."""
        return matrix[rows] if sparse.issparse(matrix) else matrix.take(rows, axis=0)

    def coordinates(self, matrix: Matrix) -> Matrix:
        """Points whose straight lines stand in for it, where a method needs means or principal axes."""
        return self.prepare(matrix) if self.follows_lengths and not self.is_euclidean else matrix

    def pair_cost(self, matrix: Matrix) -> float:
        """What a search spends on one pair of rows, in multiply-adds of the distance tile."""
        if sparse.issparse(matrix):
            return 200 + 20 * matrix.nnz / matrix.shape[0]
        return (16 + matrix.shape[1]) * (1 if self.follows_lengths else 16)

    @property
    def on_features(self) -> "Distance":
        """The same distance, between the features that ``column_kinds`` give."""
        return self

    @property
    def fits_means(self) -> bool:
        """Whether a method that takes means of the explorer's coordinates still follows it."""
        return self.is_euclidean or self.is_given or self.row_form is not None
