"""The best centres that can be had for some rows: exact on a line, and otherwise the best of several runs."""

from dataclasses import replace

import numpy as np

from clusterlab._methods.kmeans import KMeansResult, KMeansSettings, Rows, fit_kmeans
from clusterlab._methods.kmeans.exact import can_solve
from clusterlab._methods.loss import Loss


def is_exact(n_columns: int, loss: Loss) -> bool:
    return n_columns == 1 and can_solve(loss)


def count_runs(n_clusters: int) -> int:
    return 2 + 2 * n_clusters


def fit_sample(rows: Rows, n_clusters: int, loss: Loss, rng: np.random.Generator) -> KMeansResult:
    settings = KMeansSettings(
        n_init=count_runs(n_clusters), refine=False, loss=loss, tol=1e-6, random_state=rng
    )
    if is_exact(rows.shape[1], loss):
        settings = replace(settings, algorithm="exact")
    return fit_kmeans(rows, n_clusters, settings)
