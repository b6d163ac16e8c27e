"""The parameters of a mixture, and what they say about any rows."""

import math
from dataclasses import dataclass, field

import numpy as np

from clusterlab._kernels.gaussians import Densities
from clusterlab._methods.inputs import Matrix, as_matrix, check_choice, check_memory, check_values
from clusterlab._methods.mixture.factors import whiteners
from clusterlab._methods.mixture.passes import read_rows
from clusterlab._methods.mixture.settings import CORRELATED, COVARIANCES


@dataclass(frozen=True, eq=False)
class Components:
    """k weighted Gaussians in d columns.

    ``covariances`` is k x d x d if ``covariance`` is "full", d x d if "tied", k x d if "diag", and has
    k values if "spherical".
    """

    weights: np.ndarray
    centers: np.ndarray
    covariances: np.ndarray = field(repr=False)
    covariance: str

    def __post_init__(self) -> None:
        # The kernel checks no bounds, and these may come from a file.
        check_choice(self.covariance, "covariance", COVARIANCES)
        for name in "weights", "centers", "covariances":
            object.__setattr__(self, name, np.require(getattr(self, name), np.float64, ["C", "W"]))
        k, d = self.centers.shape
        shape = {"full": (k, d, d), "tied": (d, d), "diag": (k, d), "spherical": (k,)}[self.covariance]
        if (self.weights.shape, self.covariances.shape) != ((k,), shape):
            raise ValueError(
                f"{k:,} {self.covariance} components need weights of shape {(k,)} and covariances of shape "
                f"{shape}, not {self.weights.shape} and {self.covariances.shape}."
            )

    @property
    def n_parameters(self) -> int:
        """How many values are free to vary."""
        k, d = self.centers.shape
        triangle = d * (d + 1) // 2
        in_covariances = {"full": k * triangle, "tied": triangle, "diag": k * d, "spherical": k}
        return k - 1 + k * d + in_covariances[self.covariance]

    def labels(self, matrix: Matrix) -> np.ndarray:
        """Each row's most likely component, the first of equals."""
        return read_rows(self._checked(matrix), self.densities()).labels.astype(np.intp)

    def probabilities(self, matrix: Matrix) -> np.ndarray:
        """Rows x components: how likely each row is to have come from each."""
        matrix = self._checked(matrix)
        check_probabilities_fit(matrix.shape[0], len(self.centers))
        probabilities = np.empty((matrix.shape[0], len(self.centers)))
        read_rows(matrix, self.densities(), probabilities=probabilities)
        return probabilities

    def projected(self, directions: np.ndarray) -> np.ndarray:
        """The k x 2 x 2 covariances of ``rows @ directions.T``, for 2 x d directions."""
        directions = np.asarray(directions, np.float64)
        if directions.ndim != 2 or directions.shape[1] != self.centers.shape[1]:
            raise ValueError(
                f"directions must have {self.centers.shape[1]:,} columns, not the shape {directions.shape}."
            )
        if self.covariance not in CORRELATED:
            return (directions * self._variances()[:, None, :]) @ directions.T
        projected = directions @ self.covariances @ directions.T
        return projected if self.covariance == "full" else np.tile(projected, (len(self.centers), 1, 1))

    def keeping(self, is_kept: np.ndarray) -> "Components":
        """Some of the components, with weights that again sum to 1."""
        weights = self.weights[is_kept]
        covariances = self.covariances if self.covariance == "tied" else self.covariances[is_kept]
        return Components(weights / weights.sum(), self.centers[is_kept], covariances, self.covariance)

    def densities(self) -> Densities:
        """The form that the kernel reads."""
        d = self.centers.shape[1]
        if self.covariance in CORRELATED:
            triangles = whiteners(self.covariances.reshape(-1, d, d))
            diagonals = np.diagonal(triangles, axis1=1, axis2=2)[:, :d].copy()
        else:
            triangles, diagonals = np.empty((0, 0, 0)), np.ascontiguousarray(self._variances() ** -0.5)
        with np.errstate(divide="ignore"):  # A component may have lost all its weight.
            peaks = np.log(self.weights) + np.log(diagonals).sum(axis=1) - d / 2 * math.log(2 * math.pi)
        return Densities(self.centers, peaks, triangles, diagonals)

    def _variances(self) -> np.ndarray:
        return np.broadcast_to(self.covariances.reshape(len(self.centers), -1), self.centers.shape)

    def _checked(self, matrix: Matrix) -> Matrix:
        matrix = as_matrix(matrix)
        if matrix.shape[1] != self.centers.shape[1]:
            raise ValueError(
                f"The rows have {matrix.shape[1]:,} columns, but the mixture has {self.centers.shape[1]:,}."
            )
        check_values(matrix)
        return matrix


def check_probabilities_fit(n_rows: int, n_components: int) -> None:
    check_memory(
        8 * n_rows * n_components,
        f"Keeping {n_components:,} probabilities for each of {n_rows:,} rows",
        "Ask for fewer clusters, or pass fewer rows.",
    )
