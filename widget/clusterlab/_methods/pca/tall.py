"""Principal components of many dense rows, from their scatter matrix."""

from functools import partial

import numpy as np

from clusterlab._kernels import moments
from clusterlab._methods.inputs import LARGEST_SPREAD, SMALLEST_SPREAD, check_values
from clusterlab._methods.pca.decomposition import (
    Decomposition,
    chunks,
    principal_axes,
    spread_rows,
    typical_row,
)


def decompose_tall(rows: np.ndarray, count: int, *, may_compile: bool) -> Decomposition:
    # BLAS is as fast as the kernels on many columns, and on little data.
    is_compiled = rows.size >= (2**15 if may_compile else 2**22) and rows.shape[1] <= 128
    scatter_about = moments.scatter_about if is_compiled else _scatter_about
    scatter_along = moments.scatter_along if is_compiled else _scatter_along
    project = moments.project if is_compiled else _project
    origin = typical_row(rows)
    with np.errstate(all="ignore"):
        scatter, sums = scatter_about(rows, origin)
        offset = sums / len(rows)
        scatter -= np.outer(sums, offset)
        mean, total = origin + offset, scatter.trace()
    # Any value that the check refuses shows in the total or the mean, so sound data is spared its pass.
    if not (rows.size * SMALLEST_SPREAD**2 < total and np.sqrt(total) + abs(mean).max() < LARGEST_SPREAD):
        check_values(rows)

    def products_along(axes: np.ndarray) -> np.ndarray:
        center = typical_row(_project(spread_rows(rows), origin, axes))
        products, sums = scatter_along(rows, origin, axes, center)
        return products - np.outer(sums, sums / len(rows))

    squares, axes = principal_axes(scatter, count, products_along)
    return Decomposition(mean, axes, squares, total, partial(project, rows, mean))


def _scatter_about(rows: np.ndarray, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scatter, sums = np.zeros((len(origin), len(origin))), np.zeros(len(origin))
    for chunk in chunks(*rows.shape):
        shifted = rows[chunk] - origin
        scatter += shifted.T @ shifted
        sums += np.ones(len(shifted)) @ shifted
    return scatter, sums


def _scatter_along(
    rows: np.ndarray, origin: np.ndarray, axes: np.ndarray, center: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    return _scatter_about(_project(rows, origin, axes), center)


def _project(rows: np.ndarray, origin: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return np.concatenate([(rows[chunk] - origin) @ axes.T for chunk in chunks(*rows.shape)])
