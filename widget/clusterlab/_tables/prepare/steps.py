"""From features in the user's units to the clustered space, and back."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._arrays import as_slice, row_spans
from clusterlab._tables.prepare.encoding import Encoding
from clusterlab._tables.prepare.transforms import TRANSFORMS
from clusterlab._tables.prepare.transforms.protocols import Curves, RowForm, Scaling
from clusterlab._tables.scaling import ColumnScaling, fit_moments

# The deviation of a category whose two levels have 5% and 95% of the rows. A more lopsided one is weighted
# as if it had this, or its few odd rows would lie far from all the others.
LEAST_CATEGORY_DEVIATION = np.sqrt(2 * 0.05 * 0.95)
ROUNDING = 16 * np.finfo(np.float64).eps


class Steps(NamedTuple):
    """The fitted transforms, each with its sorted features; the scaling; and the row form."""

    curves: list[tuple[np.ndarray, Curves]]
    scaling: ColumnScaling | None
    row_form: RowForm | None

    def apply_to_columns(self, matrix: Any) -> Any:
        """In place."""
        for features, curves in self.curves:
            _bend(matrix, features, curves)
        if self.scaling:
            self.scaling.apply_in_place(matrix)
        return matrix

    def apply_to_rows(self, matrix: Any) -> tuple[Any, np.ndarray]:
        """The rows that have a direction, in their form and in place if all do, and which rows lack one."""
        if self.row_form is None or not matrix.shape[0]:
            return matrix, np.empty(0, np.intp)
        # A row at the centre of every column is left with rounding error alone, which points anywhere.
        offset = float(np.max(abs(self.scaling.center) / self.scaling.spread)) if self.scaling else 0
        lacks = self.row_form.lack_direction(matrix, ROUNDING * (offset + 1) if offset else 0)
        matrix = matrix[~lacks] if lacks.any() else matrix
        return self.row_form.apply(matrix) if matrix.shape[0] else matrix, np.flatnonzero(lacks)

    def undo(self, points: np.ndarray) -> np.ndarray:
        points = self.scaling.undo(points, slice(None)) if self.scaling else points
        for features, curves in self.curves:
            points[:, features] = curves.backward(points[:, features], slice(None))
        return points

    def undo_feature(self, feature: int, values: np.ndarray) -> np.ndarray:
        values = self.scaling.undo(values, feature) if self.scaling else values
        for features, curves in self.curves:
            if feature in features:
                values = curves.backward(values, int(features.searchsorted(feature)))
        return values


def fit_steps(
    matrix: Any,
    encoding: Encoding,
    transforms: Mapping[str, np.ndarray],
    scale: Scaling,
    row_form: RowForm | None,
) -> Steps:
    """Fit the steps on the columns, and apply them in place. ``transforms`` gives each name's features."""
    fitted = []
    for name, features in transforms.items():
        fitted.append((features, TRANSFORMS[name].fit(matrix[:, as_slice(features)])))
        _bend(matrix, *fitted[-1])
    scaling = scale.fit_columns(matrix) if scale.fit_columns else None
    if encoding.categories:
        ones = np.ones(encoding.width)
        scaling = _weigh_categories(
            scaling or ColumnScaling(0 * ones, ones, fit_moments(matrix).deviation), encoding
        )
    if scaling:
        scaling.apply_in_place(matrix)
    return Steps(fitted, scaling, row_form)


def _bend(matrix: Any, features: np.ndarray, curves: Curves) -> None:
    if sparse.issparse(matrix):
        is_bent = np.isin(matrix.indices, features)
        matrix.data[is_bent] = curves.forward(
            matrix.data[is_bent], features.searchsorted(matrix.indices[is_bent])
        )
        return
    for span in row_spans(len(matrix), len(features), cells=1 << 20, fewest=256):
        matrix[span, as_slice(features)] = curves.forward(matrix[span, as_slice(features)], slice(None))


def _weigh_categories(scaling: ColumnScaling, encoding: Encoding) -> ColumnScaling:
    """Give each category's levels, together, the variance of the median other column once scaled."""
    deviation = np.where(np.isinf(scaling.deviation), 0, scaling.deviation)
    others = np.delete(
        np.hypot.reduceat(deviation / scaling.spread, encoding.starts[:-1]), list(encoding.categories)
    )
    typical = np.median(others[others > 0]) if others.any() else 1
    spread = scaling.spread.copy()
    for span in map(encoding.span, encoding.categories):
        spread[span] = max(np.linalg.norm(deviation[span]), LEAST_CATEGORY_DEVIATION) / typical
    return scaling._replace(spread=spread)
