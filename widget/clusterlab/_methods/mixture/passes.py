"""Running the EM kernel over all rows, dense or sparse."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._kernels.gaussians import CHUNK, Densities, Moments, Scratch, expect, padded
from clusterlab._kernels.pool import map_spans
from clusterlab._methods.inputs import Matrix

_NO_DENSITIES = Densities(np.empty((0, 0)), np.empty(0), np.empty((0, 0, 0)), np.empty((0, 0)))
_NOTHING = np.empty((0, 0))
_ROUND_BYTES = 2**27  # The most that the spans' own moments take before they are added up.


class Expectation(NamedTuple):
    labels: np.ndarray
    log_likelihood: float
    """Summed over the rows."""
    moments: Moments


def read_rows(
    matrix: Matrix,
    densities: Densities,
    *,
    origins: np.ndarray = _NOTHING,
    probabilities: np.ndarray = _NOTHING,
) -> Expectation:
    """The E step. With ``origins`` it sums the moments about them, and it fills any ``probabilities``."""
    labels = np.empty(matrix.shape[0], np.int32)
    n_matrices = len(densities.whiteners) if len(origins) else 0
    return _run(matrix, densities, labels, probabilities, origins, n_matrices)


def group_moments(matrix: Matrix, labels: np.ndarray, origins: np.ndarray, covariance: str) -> Moments:
    """The moments of groups that do not overlap."""
    n_matrices = {"full": len(origins), "tied": 1}.get(covariance, 0)
    return _run(matrix, _NO_DENSITIES, labels.astype(np.int32), _NOTHING, origins, n_matrices).moments


def work_per_row(n_components: int, n_columns: int, is_correlated: bool) -> int:
    """About how many multiply-adds a row costs in one step. The constant is for the exponential."""
    return n_components * (30 + n_columns * (8 + (n_columns if is_correlated else 0)))


def _run(
    matrix: Matrix,
    densities: Densities,
    labels: np.ndarray,
    probabilities: np.ndarray,
    origins: np.ndarray,
    n_matrices: int,
) -> Expectation:
    n_rows, n_columns = matrix.shape
    n_components, width = max(len(densities.centers), len(origins)), padded(n_columns)

    def no_moments_yet() -> Moments:
        shapes = (len(origins),), origins.shape, origins.shape, (n_matrices, width, width)
        return Moments(origins, *(np.zeros(shape) for shape in shapes))

    def read_span(start: int, stop: int, first: int) -> tuple[float, Moments]:
        part, moments = slice(first + start, first + stop), no_moments_yet()
        rows = matrix[part].toarray() if sparse.issparse(matrix) else matrix[part]
        scratch = Scratch.allocate(n_components, n_columns)
        return expect(rows, densities, scratch, labels[part], probabilities[part], moments), moments

    span = _span(matrix, work_per_row(n_components, n_columns, bool(n_matrices or len(densities.whiteners))))
    log_likelihood, moments = 0.0, no_moments_yet()
    rows_per_round = span * max(2, _ROUND_BYTES // (1 + sum(each.nbytes for each in moments)))
    for first in range(0, n_rows, rows_per_round):
        for likelihood, found in map_spans(read_span, min(rows_per_round, n_rows - first), first, span=span):
            log_likelihood += likelihood
            for total, addition in zip(moments[1:], found[1:], strict=True):
                total += addition
    return Expectation(labels, log_likelihood, moments)


def _span(matrix: Matrix, work: int) -> int:
    """A quarter of the rows, unless that is too little to repay a thread or too long to cancel."""
    span = min(max(matrix.shape[0] // 4, 2**22 // work), 2**29 // work)
    if sparse.issparse(matrix):
        span = min(span, 2**20 // matrix.shape[1])  # A span is made dense.
    return CHUNK * (span // CHUNK + 1)
