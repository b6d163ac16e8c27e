"""Where EM starts: centres, and the group of rows nearest to each."""

import numpy as np

from clusterlab._methods.kmeans import KMeansSettings, Rows, fit_kmeans, nearest_centers

_REFINED_ROWS = 20_000  # Enough to see a misplaced centre. EM does the fine work.


def from_kmeans(
    rows: Rows, n_clusters: int, rng: np.random.Generator, *, refine: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    settings = KMeansSettings(refine=refine, random_state=rng)
    result = fit_kmeans(rows, n_clusters, settings, refine_sample=max(_REFINED_ROWS, 10 * n_clusters))
    return result.centers, result.labels


def from_centers(rows: Rows, centers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    labels = nearest_centers(rows, centers)
    if np.bincount(labels, minlength=len(centers)).all():
        return centers.copy(), labels
    # One of Lloyd's steps finds rows for the centres that have none.
    result = fit_kmeans(rows, len(centers), KMeansSettings(init=centers, refine=False, max_iter=1))
    return result.centers, result.labels
