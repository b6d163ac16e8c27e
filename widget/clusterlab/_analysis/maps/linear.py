"""A flat view of the clustered space: two principal components, or two of its columns."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy import sparse

from clusterlab._analysis.maps.base import Axis, Layout
from clusterlab._analysis.maps.ticks import find_ticks
from clusterlab._analysis.space import FittedSpace
from clusterlab._methods.inputs import Matrix


@dataclass(frozen=True)
class AxisChoice:
    kind: Literal["component", "column"]
    index: int


@dataclass(frozen=True)
class LinearMap:
    axes: Any = None

    def fit(self, space: FittedSpace) -> Layout:
        choices = self.choices(space)
        directions, points = np.zeros((2, space.matrix.shape[1])), np.zeros((2, space.n_rows))
        for choice, direction, coordinates in zip(choices, directions, points, strict=False):
            if choice.kind == "component":
                direction[:] = space.pca.components[choice.index]
            else:
                direction[choice.index] = 1
            coordinates[:] = _coordinates(space, choice)
        unit = max(points.max(), -points.min()) or 1.0
        across, up, *_ = [*(_axis(space, choice, unit) for choice in choices), Axis("Rows", 0, 1)]
        kinds = {choice.kind for choice in choices}
        is_plane = space.matrix.shape[1] == 2 and len(kinds) == 1
        return Layout(
            "strip" if len(choices) == 1 else "plane" if is_plane else "projection",
            "Principal components" if kinds == {"component"} else "Rows",
            (points / unit).astype(np.float32),
            (across, up),
            project=partial(project, space.pca.mean, directions / unit),
            lift=partial(np.matmul, np.linalg.pinv(directions) * unit),
        )

    def choices(self, space: FittedSpace) -> tuple[AxisChoice, ...]:
        """The default ones, once the columns have changed so that the chosen axes no longer exist."""
        try:
            return read_axes(self.axes, space)
        except ValueError:
            return read_axes(None, space)


def project(origin: np.ndarray, directions: np.ndarray, rows: Matrix) -> np.ndarray:
    if sparse.issparse(rows):
        return rows @ directions.T - directions @ origin
    return (rows - origin) @ directions.T


def read_axes(axes: Any, space: FittedSpace) -> tuple[AxisChoice, ...]:
    """Understand a pair such as ``("PC1", "mass")``. None gives the default."""
    n_columns = space.width
    if axes is None:
        if n_columns <= 2 or space.n_rows == 1:
            return tuple(AxisChoice("column", index) for index in range(min(2, n_columns)))
        return AxisChoice("component", 0), AxisChoice("component", 1)
    if not isinstance(axes, list | tuple) or len(axes) != 2:
        raise TypeError(f"axes must be a pair such as ('PC1', 'PC3'), or None, not {axes!r}.")
    choices = tuple(_read_axis(name, space) for name in axes)
    if choices[0] == choices[1]:
        raise ValueError(f"axes must be two different ones, not {axes[0]!r} twice.")
    return choices


def _read_axis(name: Any, space: FittedSpace) -> AxisChoice:
    for index, feature in enumerate(space.coordinates.features):
        if name == feature.label or (feature.kind == "measurement" and name == feature.column.key):
            return AxisChoice("column", index)
    last = space.n_components
    match = re.fullmatch(r"pc(\d+)", str(name), re.IGNORECASE)
    if not match or not 1 <= int(match[1]) <= last:
        raise ValueError(f"An axis must be a clustered column, or one of 'PC1' to 'PC{last}', not {name!r}.")
    return AxisChoice("component", int(match[1]) - 1)


def _coordinates(space: FittedSpace, choice: AxisChoice) -> np.ndarray:
    matrix, pca = space.matrix, space.pca
    if choice.kind == "column":
        column = matrix[:, [choice.index]]
        return (column.toarray() if sparse.issparse(column) else column)[:, 0] - pca.mean[choice.index]
    if choice.index < pca.scores.shape[1]:
        return pca.scores[:, choice.index]
    component = pca.components[choice.index]
    has_spread = pca.explained_variance[choice.index] > 0
    return matrix @ component - pca.mean @ component if has_spread else np.zeros(space.n_rows)


def _axis(space: FittedSpace, choice: AxisChoice, unit: float) -> Axis:
    index, prepared, pca = choice.index, space.coordinates, space.pca
    if choice.kind == "component":
        return Axis(f"PC{index + 1} ({pca.explained_variance_ratio[index]:.0%})", 0.0, unit)
    feature, mean = prepared.features[index], float(pca.mean[index])
    if not prepared.is_reversible:
        return Axis(f"{feature.label} (unit rows)", mean, unit)
    if feature.transform:
        ticks = find_ticks(
            _coordinates(space, choice) / unit,
            lambda at: prepared.feature_to_original(index, mean + unit * at),
        )
        return Axis(f"{feature.label} ({feature.transform} scale)", mean, unit, ticks)
    center, one_unit_on = prepared.feature_to_original(index, [mean, mean + unit])
    return Axis(feature.label, float(center), float(one_unit_on - center) or 1.0)
