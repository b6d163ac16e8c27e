"""The great-circle distance, in kilometres, between rows of a latitude and a longitude in degrees."""

import numpy as np

from clusterlab._arrays import EARTH_RADIUS, to_globe
from clusterlab._kernels.dense_distances import squared_distances
from clusterlab._methods.distances.base import Distance
from clusterlab._methods.inputs import Matrix


class OnGlobe(Distance):
    """Between points on the globe, which is what the explorer makes of places. Means then make sense."""

    name, label = "haversine", "Great circle"
    follows_lengths = takes_raw_values = True

    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        return self.from_lengths(np.sqrt(squared_distances(left, right)))

    def from_lengths(self, lengths: np.ndarray) -> np.ndarray:
        return 2 * EARTH_RADIUS * np.arcsin(np.minimum(lengths / (2 * EARTH_RADIUS), 1))

    def to_lengths(self, distances: np.ndarray) -> np.ndarray:
        return 2 * EARTH_RADIUS * np.sin(np.minimum(distances / (2 * EARTH_RADIUS), np.pi / 2))

    @property
    def fits_means(self) -> bool:
        return True


class Haversine(OnGlobe):
    width, column_kinds = 2, ("latitude", "longitude")

    def check(self, matrix: Matrix, name: str) -> None:
        super().check(matrix, name)
        if abs(matrix[:, [0]]).max() > 90 or abs(matrix[:, [1]]).max() > 360:
            raise ValueError(
                f"metric='haversine' takes a latitude from -90 to 90 and then a longitude, in degrees. "
                f"{name} has values outside those, so its columns may be the other way round."
            )

    def reshape(self, matrix: Matrix) -> Matrix:
        return to_globe(super().reshape(matrix))

    @property
    def on_features(self) -> Distance:
        return OnGlobe()
