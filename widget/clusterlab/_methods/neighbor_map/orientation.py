"""The picture that a map starts from, and whose orientation it keeps."""

import numpy as np

from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.pca import fit_pca


def principal_plane(matrix: Matrix, metric: Distance) -> np.ndarray:
    """The rows along their first two principal axes. An axis that they lack is all zeros."""
    points = metric.coordinates(matrix)  # Those of given distances are along their principal axes already.
    scores = points[:, :2] if metric.is_given else fit_pca(points, 2).scores
    return np.pad(scores, [(0, 0), (0, 2 - scores.shape[1])])


def standardize(start: np.ndarray) -> np.ndarray:
    """The same directions from the middle, with a typical point about 1 away and outliers drawn in.

    A pull fades with distance, so a point that started far out would never reach its neighbours.
    """
    offsets = start - np.median(start, axis=0)
    radii = np.hypot(*offsets.T)
    if not radii.any():
        return offsets
    drawn_in = np.arcsinh(radii / np.median(radii[radii > 0]))
    return offsets / np.where(radii > 0, radii, 1)[:, None] * drawn_in[:, None]


def turn_toward(points: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The points about their mean, rotated to lie as near the start as they can."""
    plane = points[:, 0].astype(np.float64) + 1j * points[:, 1]
    plane -= plane.mean()
    plane *= np.exp(1j * np.angle((plane.conj() * (start[:, 0] + 1j * start[:, 1])).sum()))
    return np.column_stack([plane.real, plane.imag])
