"""The least variance that a component may have along each column, which is its *floor*.

Without one, a component can shrink onto a few rows while the likelihood grows without bound. A floor
is a constraint, not an addition: it leaves a healthy fit alone, and EM under it still never descends.
"""

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import SMALLEST_SPREAD, Matrix
from clusterlab._methods.mixture.factors import are_definite

_SHARE_OF_VARIANCE = 1e-6  # scikit-learn's regularisation, if the columns are standardised.
_SAMPLE_ROWS, _SAMPLE_CELLS = 1024, 2**21
_ROUNDING = 4 * np.finfo(float).eps  # Values that differ by less, relative to their size, are equal.
_THINNEST = 1e-13  # A matrix cannot hold a variance below this share of its own diagonal.


def variance_floors(matrix: Matrix, *, as_rounded: bool = False) -> np.ndarray:
    """A millionth of each column's variance, as judged by the gaps between its distinct values.

    The judgement is the variance that they would have if every gap were the median one, so neither an
    outlier nor the space between clusters inflates it. With ``as_rounded``, a standard deviation is at
    least half that gap, which is too wide to profit from the values lying on a lattice.
    """
    n_rows, n_columns = matrix.shape
    sample = _dense(matrix[:: -(-n_rows // max(16, min(_SAMPLE_ROWS, _SAMPLE_CELLS // n_columns)))])
    gaps, counts = _typical_gaps(sample)
    if len(sample) < n_rows and (missed := np.flatnonzero(gaps == 0)).size:
        gaps[missed] = _typical_gaps(_extremes(matrix, missed))[0]
    floors = np.maximum(_SHARE_OF_VARIANCE * counts**2 / 12, 1 / 4 if as_rounded else 0) * gaps**2
    sizes, is_constant = np.abs(sample[0]), gaps == 0
    # A constant column has no scale, so it borrows one, wide enough to hide its own rounding errors.
    borrowed = _SHARE_OF_VARIANCE if is_constant.all() else floors[~is_constant].min()
    floors[is_constant] = np.maximum(borrowed, (1e3 * _ROUNDING * sizes[is_constant]) ** 2)
    return np.maximum(floors, _SHARE_OF_VARIANCE**2 * SMALLEST_SPREAD**2)


def raise_to_floors(matrices: np.ndarray, floors: np.ndarray) -> None:
    """Replace each covariance by the likeliest one that is nowhere thinner than the floors."""
    own_floors = np.maximum(floors, _THINNEST * len(floors) * np.diagonal(matrices, axis1=1, axis2=2))
    excess, diagonal = matrices.copy(), np.arange(len(floors))
    excess[:, diagonal, diagonal] -= own_floors
    for index in np.flatnonzero(~are_definite(excess)):
        checkpoint()
        units = np.sqrt(own_floors[index])
        variances, axes = np.linalg.eigh(matrices[index] / units / units[:, None])
        is_thin = variances < 1
        lacking = axes[:, is_thin] * np.sqrt(1 - variances[is_thin]) * units[:, None]
        matrices[index] += lacking @ lacking.T


def _dense(matrix: Matrix) -> np.ndarray:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _typical_gaps(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's median gap, or 0 if it is constant, and its number of distinct values, at least 2."""
    values = np.sort(sample, axis=0)
    gaps = np.diff(values, axis=0, prepend=values[:1])
    gaps[gaps <= _ROUNDING * np.abs(values)] = 0
    n_gaps = np.maximum(1, np.count_nonzero(gaps, axis=0))
    gaps.sort(axis=0)
    return gaps[len(gaps) - 1 - n_gaps // 2, np.arange(len(n_gaps))], n_gaps + 1.0


def _extremes(matrix: Matrix, columns: np.ndarray) -> np.ndarray:
    """Some columns' lowest values, above their highest."""
    if sparse.issparse(matrix):
        chosen = matrix[:, columns]
        return np.vstack([chosen.min(axis=0).toarray(), chosen.max(axis=0).toarray()])
    parts = (matrix[span, columns] for span in row_spans(len(matrix), len(columns), 2**20))
    found = np.vstack([(part.min(axis=0), part.max(axis=0)) for part in parts])
    return np.array([found.min(axis=0), found.max(axis=0)])
