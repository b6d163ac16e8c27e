"""The sweep, in stages that each add to the last one's result."""

from collections import deque
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import Matrix, as_matrix, check_cluster_count, check_integer
from clusterlab._methods.kmeans import prepare
from clusterlab._methods.kmeans.settings import check_random_state
from clusterlab._methods.silhouette import measure_silhouettes
from clusterlab._methods.sweep.advice import suggest
from clusterlab._methods.sweep.ladder import Effort, climb
from clusterlab._methods.sweep.measures import are_separate, gap_statistic, leading_scores, stability
from clusterlab._methods.sweep.result import SweepResult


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
    return deque(sweep_stages(as_matrix(X), n_clusters, random_state=random_state), maxlen=1)[0]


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
) -> Iterator[SweepResult]:
    """Ever fuller results: cost and silhouette for each count, the gap with the suggestion, then stability.

    What is not known yet is NaN, or None. With more rows than ``sample_size``, all is measured on a
    uniform sample, and costs are scaled up to all rows.
    """
    rng, n_rows = np.random.default_rng(random_state), matrix.shape[0]
    if sample_size is not None and sample_size < n_rows:
        matrix = matrix[np.sort(rng.choice(n_rows, sample_size, replace=False))]
    counts = _check_counts(n_clusters, matrix.shape[0])
    if sparse.issparse(matrix) and matrix.nnz:  # Centres are dense, and would pay for every empty column.
        matrix = as_matrix(matrix[:, np.unique(matrix.indices)])

    inertia, silhouette, gap, gap_error, agreement = np.full((5, len(counts)), np.nan)
    gap[counts == 1] = gap_error[counts == 1] = 0
    result = SweepResult(counts, inertia, silhouette, gap, gap_error, agreement, suggested=None)

    labelings: dict[int, np.ndarray] = {}
    partitions = climb(prepare(matrix), counts, rng, Effort.REFINED)
    for at, count in enumerate(counts):
        start, middle, stop = np.array([at, at + 0.5, at + 1]) / (2 * len(counts))
        with portion(start, middle):
            partition = next(partitions)
        inertia[at] = partition.cost * (n_rows / matrix.shape[0])
        clusters, labels = np.unique_inverse(partition.labels)
        if len(clusters) == count > 1:
            with portion(middle, stop):
                silhouette[at] = measure_silhouettes(matrix, labels).mean
            if count < len(labels):  # With a cluster for each row, noise fits as well as any data.
                labelings[at] = labels
        yield deepcopy(result)

    measured, separate = list(labelings), np.zeros(len(counts), bool)
    with portion(0.5, 0.7):
        if measured and (scores := leading_scores(matrix, counts[measured[-1]])).size:
            gap[measured], gap_error[measured] = gap_statistic(
                scores, labelings.values(), counts[measured], rng
            )
            separate[measured] = [are_separate(scores, labels) for labels in labelings.values()]
    result = replace(result, suggested=suggest(result, separate))
    yield deepcopy(result)

    with portion(0.7, 1):
        agreement[measured] = stability(matrix, labelings.values(), counts[measured], rng)
    yield result


def _check_counts(n_clusters: Iterable[int], n_rows: int) -> np.ndarray:
    if isinstance(n_clusters, str) or not isinstance(n_clusters, Iterable):
        raise TypeError(f"n_clusters must be the numbers to try, such as range(1, 11), not {n_clusters!r}.")
    counts = sorted({check_integer(count, "Each of n_clusters") for count in n_clusters})
    if not counts:
        raise ValueError("n_clusters is empty. Give the numbers to try, such as range(1, 11).")
    check_cluster_count(counts[0], n_rows)
    return np.array([count for count in counts if count <= n_rows])
