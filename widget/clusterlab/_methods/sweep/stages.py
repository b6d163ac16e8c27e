"""The sweep, in stages that each add to the last one's result."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from clusterlab._kernels.progress import portion
from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix, check_cluster_count, check_integer
from clusterlab._methods.sweep.fitters import Fit
from clusterlab._methods.sweep.result import SweepStage
from clusterlab._methods.sweep.survey import Survey


def sweep_sample_size(matrix: Matrix) -> int:
    """How many of a matrix's rows a sweep can cover in about a second."""
    stored_per_row = max(1, matrix.size / matrix.shape[0])
    return int(np.clip(2**18 / stored_per_row, 300, 3000))


def sweep_stages(
    matrix: Matrix,
    n_clusters: Iterable[int],
    *,
    random_state: int | np.random.Generator | None = 0,
    sample_size: int | None = None,
    fit: Fit | None = None,
    metric: Distance = EUCLIDEAN,
    advise: Callable[[], tuple[int, list[int], list[int]]] | None = None,
) -> Iterator[SweepStage]:
    """Ever fuller results: cost and silhouette for each count, the gap, any advice, and then stability.

    What is not known yet is NaN, or None. With more rows than ``sample_size``, all is measured on a
    uniform sample, and costs are scaled up to all rows.

    ``fit`` replaces k-means. Silhouettes use ``metric``; under "precomputed" the matrix is square.
    ``advise`` gives a suggested count, its rivals, and any more counts to measure beside them.
    """
    rng, n_rows = np.random.default_rng(random_state), matrix.shape[0]
    if sample_size is not None and sample_size < n_rows:
        matrix = metric.take(matrix, np.sort(rng.choice(n_rows, sample_size, replace=False)))
    counts = check_counts(n_clusters, matrix.shape[0])
    survey = Survey(matrix, metric, fit, rng, cost_scale=n_rows / matrix.shape[0])
    yield from _measure(survey, counts, 0, 0.4)
    suggested, rivals = None, list[int]()
    if advise:
        yield survey.result
        with portion(0.4, 0.6):
            suggested, rivals, beside = advise()
        more = np.setdiff1d([suggested, *rivals, *beside], counts)
        yield from _measure(survey, more[more <= matrix.shape[0]], 0.6, 0.7)
    yield replace(survey.result, suggested=suggested, rivals=rivals)
    with portion(0.7, 1):
        survey.measure_stability()
    yield replace(survey.result, suggested=suggested, rivals=rivals)


def check_counts(n_clusters: Iterable[int], n_rows: int) -> np.ndarray:
    if isinstance(n_clusters, str) or not isinstance(n_clusters, Iterable):
        raise TypeError(f"n_clusters must be the numbers to try, such as range(1, 11), not {n_clusters!r}.")
    counts = sorted({check_integer(count, "Each of n_clusters") for count in n_clusters})
    if not counts:
        raise ValueError("n_clusters is empty. Give the numbers to try, such as range(1, 11).")
    check_cluster_count(counts[0], n_rows)
    return np.array([count for count in counts if count <= n_rows])


def _measure(survey: Survey, counts: np.ndarray, start: float, stop: float) -> Iterator[SweepStage]:
    middle = start + 0.7 * (stop - start)
    yield from survey.fit(counts, start, middle)
    with portion(middle, stop):
        survey.compare_with_noise()
