"""The sweep, in stages that each add to the last one's result."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from clusterlab._kernels.progress import portion
from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix, as_matrix, check_cluster_count, check_integer
from clusterlab._methods.kmeans.settings import check_random_state
from clusterlab._methods.sweep.fitters import Fit
from clusterlab._methods.sweep.reach import (
    counts_around,
    first_counts,
    gap_knee,
    most_clusters,
    peaks_late,
    widening_counts,
)
from clusterlab._methods.sweep.result import SweepResult, SweepStage
from clusterlab._methods.sweep.survey import Survey


def sweep(
    X: Any, n_clusters: Iterable[int] = range(1, 11), *, random_state: int | np.random.Generator | None = 0
) -> SweepResult:
    """Run k-means for several numbers of clusters, measure each, and suggest one.

    Each run starts from the centres of the one before and is then refined, so the cost never rises.
    Every row is used, and exact silhouettes take time that grows with the square of their number.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_columns)
    n_clusters : iterable of int
        The numbers to try. Any above the number of rows are left out.
    random_state : int, Generator or None
        The seed. One seed gives one result, with any number of threads.

    Returns
    -------
    SweepResult
        With ``n_clusters``, ``inertia``, ``silhouette``, ``gap``, ``gap_error``, ``stability`` and
        ``suggested``, which is 1 when the rows show no structure.

    Examples
    --------
    >>> result = sweep([0, 1, 2, 10, 11, 12], range(1, 4))
    >>> result.inertia, result.suggested
    (array([154. ,   4. ,   2.5]), 2)
    """
    check_random_state(random_state)
    if isinstance(n_clusters, str) or not isinstance(n_clusters, Iterable):
        raise TypeError(f"n_clusters must be the numbers to try, such as range(1, 11), not {n_clusters!r}.")
    last = deque(sweep_stages(as_matrix(X), n_clusters, random_state=random_state), maxlen=1)[0]
    return SweepResult(*(getattr(last, field.name) for field in fields(SweepResult)))


def sweep_sample_size(matrix: Matrix) -> int:
    """How many of a matrix's rows a sweep can cover in about a second."""
    stored_per_row = max(1, matrix.size / matrix.shape[0])
    return int(np.clip(2**18 / stored_per_row, 300, 3000))


def sweep_stages(
    matrix: Matrix,
    n_clusters: Iterable[int] | None,
    *,
    at_least: int = 10,
    random_state: int | np.random.Generator | None = 0,
    sample_size: int | None = None,
    fit: Fit | None = None,
    metric: Distance = EUCLIDEAN,
) -> Iterator[SweepStage]:
    """Ever fuller results: cost and silhouette for each count, the gap with the suggestion, then stability.

    What is not known yet is NaN, or None. With more rows than ``sample_size``, all is measured on a
    uniform sample, and costs are scaled up to all rows.

    Without ``n_clusters`` the sweep is open-ended. It tries counts up to and including ``at_least``, goes
    on while the evidence improves, and never suggests its last count. Later stages then have more counts.

    ``fit`` replaces k-means. Silhouettes use ``metric``; under "precomputed" the matrix is square.
    """
    rng, n_rows = np.random.default_rng(random_state), matrix.shape[0]
    if sample_size is not None and sample_size < n_rows:
        matrix = metric.take(matrix, np.sort(rng.choice(n_rows, sample_size, replace=False)))
    is_open_ended, cost_scale = n_clusters is None, n_rows / matrix.shape[0]
    if n_clusters is None:
        counts = first_counts(check_integer(at_least, "at_least"), matrix.shape[0])
    else:
        counts = _check_counts(n_clusters, matrix.shape[0])
    survey = Survey(matrix, metric, fit, rng, cost_scale=cost_scale, is_open_ended=is_open_ended)

    yield from _measure(survey, counts, 0, 0.3 if is_open_ended else 0.7)
    if is_open_ended:
        yield from _go_on(survey, most_clusters(matrix, at_least), 0.3, 0.6)
        yield from _fill_in(survey, 0.6, 0.7)
    with portion(0.7, 0.7):
        survey.settle_on(survey.favourite())
    yield survey.result

    with portion(0.7, 1):
        survey.measure_stability()
    yield survey.result


def _measure(survey: Survey, counts: Iterable[int], start: float, stop: float) -> Iterator[SweepStage]:
    middle = start + 0.7 * (stop - start)
    yield from survey.fit(np.array(counts), start, middle)
    with portion(middle, stop):
        survey.compare_with_noise()


def _go_on(survey: Survey, most: int, start: float, stop: float) -> Iterator[SweepStage]:
    """Double the range for as long as a better count may lie beyond it."""
    while (last := int(survey.result.n_clusters[-1])) < most:
        is_rising = peaks_late(survey.result) and not survey.ends_sliced and survey.favourite() > 1
        is_improving = survey.ends_separate or is_rising
        if not is_improving and not (2 * last <= most and survey.has_finer_structure(most)):
            return
        middle = (start + stop) / 2
        yield from _measure(survey, widening_counts(last, min(2 * last, most)), start, middle)
        start = middle


def _fill_in(survey: Survey, start: float, stop: float) -> Iterator[SweepStage]:
    """Halve the steps around the suggestion and the gap's knee, until their neighbours are tried."""
    while True:
        result = survey.result
        peaks = survey.favourite(), gap_knee(result)
        if not (counts := sorted({count for peak in peaks for count in counts_around(result, peak)})):
            return
        middle = (start + stop) / 2
        yield from _measure(survey, counts, start, middle)
        start = middle


def _check_counts(n_clusters: Iterable[int], n_rows: int) -> np.ndarray:
    counts = sorted({check_integer(count, "Each of n_clusters") for count in n_clusters})
    if not counts:
        raise ValueError("n_clusters is empty. Give the numbers to try, such as range(1, 11).")
    check_cluster_count(counts[0], n_rows)
    return np.array([count for count in counts if count <= n_rows])
