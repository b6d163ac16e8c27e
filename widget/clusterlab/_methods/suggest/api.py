"""The search for suggestions, from start to end."""

from typing import Any

import numpy as np

from clusterlab._kernels.progress import portion
from clusterlab._methods.density import DensityModel, fit_density
from clusterlab._methods.distance_matrices import warn_if_distances
from clusterlab._methods.inputs import Matrix, as_matrix, check_values
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans
from clusterlab._methods.kmeans.settings import check_random_state
from clusterlab._methods.neighbors import Neighbors, nearest_rows
from clusterlab._methods.suggest.candidates import Candidate, by_density, by_kmeans, by_mixture, is_wide
from clusterlab._methods.suggest.choose import choose
from clusterlab._methods.suggest.evidence import has_groups_in_ranks, has_two_peaks, has_valley, stand_apart
from clusterlab._methods.suggest.landscape import survey_landscape
from clusterlab._methods.suggest.reasons import explain
from clusterlab._methods.suggest.result import Suggestion
from clusterlab._methods.suggest.sampling import draw_positions
from clusterlab._methods.sweep import candidates as sweep_candidates
from clusterlab._methods.sweep import sweep_sample_size, sweep_stages

_USUAL_COUNTS = range(2, 11)


def suggest(X: Any, *, random_state: int | np.random.Generator | None = 0) -> list[Suggestion]:
    """Find up to three really different clusterings, across methods and numbers of clusters.

    k-means, Gaussian mixtures and HDBSCAN are tried, and judged alike by whether the rows thin out between
    the clusters. Past 10,000 rows, or fewer if they are wide, that is done on a sample.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_columns)
        Distances are Euclidean, and columns are not scaled.
    random_state : int, Generator or None
        The seed of the samples and the tests. The methods keep their default seed, as in the explorer.

    Returns
    -------
    list of Suggestion
        Best first, each with ``labels``, ``settings`` and ``reason``. Empty if the rows show no groups.

    Examples
    --------
    >>> suggest([0, 1, 2, 10, 11, 12])[0].settings
    {'method': 'kmeans', 'n_clusters': 2}
    """
    check_random_state(random_state)
    matrix = as_matrix(X)
    check_values(matrix)
    warn_if_distances(matrix, 'linkage with metric="precomputed"')
    return find_suggestions(matrix, random_state=random_state)


def find_suggestions(
    matrix: Matrix,
    *,
    random_state: int | np.random.Generator | None = 0,
    neighbors: Neighbors | None = None,
    density: DensityModel | None = None,
) -> list[Suggestion]:
    """``suggest`` for checked values. The matrix's Euclidean ``neighbors`` and ``density`` save work."""
    rng = np.random.default_rng(random_state)
    positions = draw_positions(matrix, rng)
    is_sampled = len(positions) < matrix.shape[0]
    sample, neighbors = (matrix[positions], None) if is_sampled else (matrix, neighbors)

    with portion(0, 0.25):
        stages = sweep_stages(sample, None, random_state=rng, sample_size=sweep_sample_size(sample))
        sweep = next(stage for stage in stages if stage.suggested)
    with portion(0.25, 0.35):
        landscape = survey_landscape(sample, neighbors)
    if landscape is None:
        with portion(0.35, 1):
            return _suggest_for_few(matrix, sweep.suggested or 1)

    counts = sorted({*_USUAL_COUNTS, *sweep_candidates(sweep)})
    with portion(0.35, 0.5):
        candidates = list(
            by_kmeans(sample, (is_wide(sample) and sweep_candidates(sweep)) or counts, landscape)
        )
    with portion(0.5, 0.7):
        candidates += by_mixture(sample, counts, landscape)
    with portion(0.7, 0.9):
        model = density or fit_density(sample, neighbors=neighbors)
        candidates += by_density(model, positions if density else np.arange(len(positions)), landscape)
    candidates = [candidate for candidate in candidates if candidate.n_clusters > 1]

    with portion(0.9, 0.9):
        settings = {"method": "kmeans", "n_clusters": sweep.suggested}
        swept = next((candidate for candidate in candidates if candidate.settings == settings), None)
        are_apart = swept is not None and stand_apart(sample, swept.labels)
        has_groups = (
            are_apart
            or has_two_peaks(candidates)
            or (swept is not None and (has_valley(sample, candidates) or has_groups_in_ranks(sample, rng)))
        )
    if not has_groups:
        return []
    chosen = choose(candidates, swept, are_apart=are_apart, is_wide=is_wide(sample))
    with portion(0.9, 1):
        nearest = nearest_rows(sample, matrix, 1).indices[:, 0] if is_sampled else positions

    def present(candidate: Candidate) -> Suggestion:
        labels, settings = candidate.labels[nearest], dict(candidate.settings)
        is_hdbscan = candidate.method == "hdbscan"
        if is_hdbscan and density:
            labels = density.cluster(settings["min_cluster_size"], settings["noise"])[0]
        elif is_hdbscan:
            settings["min_cluster_size"] = settings["min_cluster_size"] * len(labels) // len(positions)
        reason = explain(
            candidate.method,
            int(labels.max()) + 1,
            None if candidate is swept and are_apart else candidate.relief,
            is_mapped=is_hdbscan and model.is_embedded,
            sample_size=len(positions) if is_sampled else None,
        )
        return Suggestion(labels, settings, reason)

    return [present(candidate) for candidate in chosen]


def _suggest_for_few(matrix: Matrix, count: int) -> list[Suggestion]:
    """With too few distinct rows for a density, only clusters that are plainly separate count."""
    labels = fit_kmeans(matrix, count, KMeansSettings()).labels
    if not stand_apart(matrix, labels):
        return []
    reason = explain("kmeans", count, None, is_mapped=False, sample_size=None)
    return [Suggestion(labels, {"method": "kmeans", "n_clusters": count}, reason)]
