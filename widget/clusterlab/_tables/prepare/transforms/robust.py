"""Subtract the median and divide by the interquartile range, or by the deviation where that range is 0."""

from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._tables.prepare.transforms.protocols import Scaling
from clusterlab._tables.scaling import ColumnScaling, fit_moments, is_constant


def fit(matrix: Any) -> ColumnScaling:
    center, _, deviation = fit_moments(matrix)
    spread, varied = deviation.copy(), np.arange(matrix.shape[1])
    if is_sparse := sparse.issparse(matrix):
        matrix = matrix.tocsc()  # A column that is nearly all zeros has quartiles of zero.
        varied = np.flatnonzero(4 * np.diff(matrix.indptr) >= matrix.shape[0] - 1)
    for j in varied:
        cells = matrix[:, [j]].toarray() if is_sparse else matrix[:, j]
        lower, median, upper = np.percentile(cells, [25, 50, 75])
        center[j] = 0 if is_sparse else median
        if np.isfinite(spread[j]) and not is_constant(lower, upper):
            spread[j] = upper - lower
    return ColumnScaling(center, spread, deviation)


SCALING = Scaling("Median and quartiles", "robustly scaled", fit)
