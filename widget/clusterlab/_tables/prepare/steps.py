"""From features in the user's units to the clustered space, and back."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._arrays import as_slice, row_spans
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.prepare.batches import Batches, fit_offsets, remove_offsets
from clusterlab._tables.prepare.encoding import Encoding
from clusterlab._tables.prepare.transforms import TRANSFORMS
from clusterlab._tables.prepare.transforms.protocols import Curves, RowForm, Scaling
from clusterlab._tables.scaling import ColumnScaling, fit_moments

ROUNDING = 16 * np.finfo(np.float64).eps


class Steps(NamedTuple):
    """The fitted transforms, each with its sorted features; the scaling; and the row form.

    ``offsets`` has a row for each batch, which is taken off between the transforms and the scaling.
    """

    curves: list[tuple[np.ndarray, Curves]]
    scaling: ColumnScaling | None
    row_form: RowForm | None
    offsets: np.ndarray | None = None

    def apply_to_columns(self, matrix: Any, batches: np.ndarray | None = None) -> Any:
        """In place."""
        for features, curves in self.curves:
            _bend(matrix, features, curves)
        if self.offsets is not None and batches is not None:
            remove_offsets(matrix, self.offsets, batches)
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

    def compact(self, fewest_rows: int) -> "Steps":
        """Nearly the same steps, with each figure a summary of this many rows where that can be."""
        curves, center = [], self.scaling.center.copy() if self.scaling else np.zeros(0)
        for features, own in self.curves:
            compact, rise = own.compact(fewest_rows)
            if center.any():
                center[features] += rise
            elif np.any(rise):  # With no centre to take it up, the rise itself would tell what was hidden.
                compact = own.compact(1)[0]
            curves.append((features, compact))
        return self._replace(
            curves=curves, scaling=self.scaling._replace(center=center) if self.scaling else None
        )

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
    batches: Batches | None,
) -> Steps:
    """Fit the steps on the columns, and apply them in place. ``transforms`` gives each name's features."""
    fitted = []
    for name, features in transforms.items():
        fitted.append((features, TRANSFORMS[name].fit(matrix[:, as_slice(features)])))
        _bend(matrix, *fitted[-1])
    offsets = None if batches is None else fit_offsets(matrix, batches)
    if batches is not None and offsets is not None:
        remove_offsets(matrix, offsets, batches.codes)
    scaling = scale.fit_columns(matrix) if scale.fit_columns else None
    # Unscaled, an angle or a place keeps its own unit, as a measurement does. A level has none.
    weighed = (
        encoding.categories
        if scaling is None
        else {at: kind for at, kind in encoding.wide.items() if kind.weight}
    )
    if weighed:
        ones = np.ones(encoding.width)
        scaling = _weigh(
            scaling or ColumnScaling(0 * ones, ones, fit_moments(matrix).deviation), encoding, weighed
        )
    if scaling:
        scaling.apply_in_place(matrix)
    return Steps(fitted, scaling, row_form, offsets)


def _bend(matrix: Any, features: np.ndarray, curves: Curves) -> None:
    if sparse.issparse(matrix):
        is_bent = np.isin(matrix.indices, features)
        if (factors := curves.level(matrix if is_bent.all() else matrix[:, features])) is not None:
            matrix.data[is_bent] *= np.repeat(factors, np.diff(matrix.indptr))[is_bent]
        matrix.data[is_bent] = curves.forward(
            matrix.data[is_bent], features.searchsorted(matrix.indices[is_bent])
        )
        return
    for span in row_spans(len(matrix), len(features), cells=1 << 20, fewest=256):
        block = matrix[span, as_slice(features)]
        if (factors := curves.level(block)) is not None:
            block = block * factors[:, None]
        matrix[span, as_slice(features)] = curves.forward(block, slice(None))


def _weigh(scaling: ColumnScaling, encoding: Encoding, kinds: Mapping[int, Kind]) -> ColumnScaling:
    """Give each column's parts, together, its weight in variances of the median other column once scaled."""
    deviation = np.where(np.isinf(scaling.deviation), 0, scaling.deviation)
    places = np.flatnonzero(np.diff(encoding.starts))
    others = np.hypot.reduceat(deviation / scaling.spread, encoding.starts[places])[
        ~np.isin(places, list(kinds))
    ]
    typical = np.median(others[others > 0]) if others.any() else 1
    spread = scaling.spread.copy()
    for place, kind in kinds.items():
        size = max(float(np.linalg.norm(deviation[encoding.span(place)])), kind.least_deviation) or np.inf
        spread[encoding.span(place)] = size / typical / np.sqrt(kind.weight or 1)
    return scaling._replace(spread=spread)
