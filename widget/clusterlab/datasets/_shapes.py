"""Point clouds: one that k-means is made for, and one for each way in which it fails.

Every generator takes ``n_rows`` and a ``random_state``, and gives the same rows for the same arguments.
"""

from typing import Any

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._methods.inputs import check_integer
from clusterlab.datasets._dataset import Dataset, check_spread, draw_labels, generator

BLOB_SEPARATION = 8.0
CANDIDATES_PER_CENTER = 8


def blobs(
    n_rows: int = 300, *, n_clusters: int = 3, n_columns: int = 2, spread: float = 1.0, random_state: int = 0
) -> Dataset:
    """Round Gaussian clusters of equal size, which k-means recovers.

    Parameters
    ----------
    n_rows, n_clusters, n_columns : int
    spread : float
        Each cluster's standard deviation. The two nearest centres are 8 apart, so clusters start to touch at
        about 1.5.
    random_state : int
    """
    rng = generator(random_state)
    centers = _scattered_centers(
        rng, check_integer(n_clusters, "n_clusters"), check_integer(n_columns, "n_columns")
    )
    return _gaussians(rng, n_rows, centers, check_spread(spread), [1] * n_clusters)


def unequal_sizes(n_rows: int = 600, *, random_state: int = 0) -> Dataset:
    """A large cluster between two small ones. k-means cuts the large one up."""
    rng = generator(random_state)
    labels = draw_labels(rng, n_rows, [18, 1, 1])
    centers, radii = np.array([[0, 0], [-6.2, 0], [6.2, 0]]), np.array([4.0, 0.9, 0.9])
    distances = radii[labels] * np.sqrt(rng.random(n_rows))
    return _points(
        centers[labels] + distances[:, None] * _on_circle(rng.uniform(0, 2 * np.pi, n_rows)), labels
    )


def unequal_densities(n_rows: int = 450, *, random_state: int = 0) -> Dataset:
    """A diffuse cluster and two tight ones. k-means splits the first and joins the other two."""
    centers = [[0, 0], [9.5, 1.1], [9.5, -1.1]]
    return _gaussians(generator(random_state), n_rows, centers, [[2.1], [0.2], [0.2]], [1, 1, 1])


def elongated(n_rows: int = 400, *, random_state: int = 0) -> Dataset:
    """Two long parallel clusters. k-means cuts across both."""
    rng = generator(random_state)
    labels = draw_labels(rng, n_rows, [1, 1])
    along, across = rng.uniform(-7, 7, n_rows), rng.normal(3.0 * labels - 1.5, 0.3)
    # On the diagonal, so that standardising the columns does not make the clusters round.
    return _points(np.column_stack([along - across, along + across]) / np.sqrt(2), labels)


def moons(n_rows: int = 400, *, spread: float = 0.05, random_state: int = 0) -> Dataset:
    """Two interlocking half circles of radius 1, blurred by ``spread``. No straight line parts them."""
    rng = generator(random_state)
    labels = draw_labels(rng, n_rows, [1, 1])
    arcs = _on_circle(rng.uniform(0, np.pi, n_rows))
    points = np.where(labels[:, None] == 0, arcs, [1, 0.5] - arcs)
    return _points(rng.normal(points, check_spread(spread)), labels)


def rings(n_rows: int = 500, *, spread: float = 0.04, random_state: int = 0) -> Dataset:
    """A ring of radius 0.4 inside one of radius 1, blurred by ``spread``. Both have the same mean."""
    rng = generator(random_state)
    labels = draw_labels(rng, n_rows, [2, 1])
    points = np.array([[1.0], [0.4]])[labels] * _on_circle(rng.uniform(0, 2 * np.pi, n_rows))
    return _points(rng.normal(points, check_spread(spread)), labels)


def outliers(n_rows: int = 300, *, n_outliers: int = 6, random_state: int = 0) -> Dataset:
    """Three clusters and ``n_outliers`` far points, labelled -1, which take a centre from the clusters."""
    rng = generator(random_state)
    n_outliers = check_integer(n_outliers, "n_outliers", lowest=0)
    n_inliers = check_integer(n_rows, "n_rows", lowest=n_outliers + 3) - n_outliers
    clusters = _gaussians(rng, n_inliers, [[0, 2.6], [0, -2.6], [-5.5, 0]], 0.65, [1, 1, 1])
    far = rng.uniform(22, 30, (n_outliers, 1)) * _on_circle(rng.uniform(-0.35, 0.35, n_outliers))
    order = rng.permutation(n_rows)
    return _points(
        np.vstack([clusters.data, far])[order], np.append(clusters.labels, [-1] * n_outliers)[order]
    )


def uniform(n_rows: int = 400, *, n_columns: int = 2, random_state: int = 0) -> Dataset:
    """Noise in the unit cube, all labelled 0. k-means divides it anyway."""
    shape = check_integer(n_rows, "n_rows"), check_integer(n_columns, "n_columns")
    return _points(generator(random_state).random(shape), np.zeros(n_rows))


def _scattered_centers(rng: np.random.Generator, n_clusters: int, n_columns: int) -> np.ndarray:
    """Random but evenly spaced centres: each is the candidate farthest from those before it."""
    candidates = rng.random((CANDIDATES_PER_CENTER * n_clusters, n_columns))
    picks, nearest, separation = [0], np.full(len(candidates), np.inf), 1.0
    while len(picks) < n_clusters:
        nearest = np.minimum(nearest, np.linalg.norm(candidates - candidates[picks[-1]], axis=1))
        picks.append(int(nearest.argmax()))
        separation = nearest.max()
    centers = candidates[picks]
    return (centers - centers.mean(axis=0)) * (BLOB_SEPARATION / separation)


def _gaussians(
    rng: np.random.Generator, n_rows: int, centers: Any, spreads: Any, shares: list[int]
) -> Dataset:
    labels = draw_labels(rng, n_rows, shares)
    centers = np.asarray(centers)
    spreads = np.broadcast_to(spreads, centers.shape)
    points = rng.standard_normal((n_rows, centers.shape[1]))
    for span in row_spans(*points.shape):
        points[span] = points[span] * spreads[labels[span]] + centers[labels[span]]
    return _points(points, labels)


def _on_circle(angles: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _points(data: np.ndarray, labels: np.ndarray) -> Dataset:
    width = data.shape[1]
    names = ("x", "y")[:width] if width <= 2 else tuple(f"x{number}" for number in range(1, width + 1))
    return Dataset(data, labels.astype(np.int64, copy=False), names)
