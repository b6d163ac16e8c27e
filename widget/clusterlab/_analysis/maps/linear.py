"""A flat view of the clustered space: two principal components, or two columns of the table."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.maps.base import Axis, Layout, Map, in_one_unit
from clusterlab._analysis.maps.ticks import find_ticks
from clusterlab._methods.inputs import Matrix
from clusterlab._tables import Column


@dataclass(frozen=True)
class AxisChoice:
    """``index`` counts among the components, the clustered columns, or else the table's own."""

    kind: Literal["component", "column", "unclustered"]
    index: int


@dataclass(frozen=True)
class LinearMap(Map):
    axes: Any = None

    label = "PCA"

    def is_linear(self, space: FittedSpace) -> bool:
        return all(choice.kind != "unclustered" for choice in self.choices(space))

    def fit(self, space: FittedSpace) -> Layout:
        choices = self.choices(space)
        if not self.is_linear(space):
            return _side_by_side(space, choices)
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
            directions=directions / unit,
            lift=partial(np.matmul, np.linalg.pinv(directions) * unit),
        )

    def choices(self, space: FittedSpace) -> tuple[AxisChoice, ...]:
        """The default ones, once the columns have changed so that the chosen axes no longer exist."""
        try:
            return read_axes(self.axes, space)
        except ValueError:
            return read_axes(None, space)


def _side_by_side(space: FittedSpace, choices: tuple[AxisChoice, ...]) -> Layout:
    """An unclustered column shares no unit with the other axis, so each gets the same length."""
    values = np.array([_coordinates(space, choice) for choice in choices])
    values[:, np.isnan(values).any(axis=0)] = np.nan
    points, axes = [], []
    for choice, along in zip(choices, values, strict=True):
        if choice.kind == "unclustered":
            (scaled,), (middle,), unit = in_one_unit(along[None])
            axes.append(Axis(space.source.columns[choice.index].label, float(middle), unit))
        else:
            unit = float(np.nanmax(along) - np.nanmin(along)) / 2 or 1.0
            scaled = along / unit
            axes.append(_axis(space, choice, unit))
        points.append(scaled)
    return Layout("projection", "Rows", np.array(points, np.float32), (axes[0], axes[1]))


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
    gaps = [np.isnan(_coordinates(space, choice)) for choice in choices if choice.kind == "unclustered"]
    if gaps and np.any(gaps, axis=0).all():
        raise ValueError(f"No clustered row has a value for both {axes[0]!r} and {axes[1]!r}.")
    return choices


def _read_axis(name: Any, space: FittedSpace) -> AxisChoice:
    for index, feature in enumerate(space.coordinates.features):
        if name == feature.label or (feature.kind == "measurement" and name == feature.column.key):
            return AxisChoice("column", index)
    last = space.n_components
    match = re.fullmatch(r"pc(\d+)", str(name), re.IGNORECASE)
    if match and 1 <= int(match[1]) <= last:
        return AxisChoice("component", int(match[1]) - 1)
    position = space.source.header.find(name)
    if position is None or not can_be_axis(space.source.columns[position]):
        raise ValueError(f"An axis must be a column of numbers, or one of 'PC1' to 'PC{last}', not {name!r}.")
    return AxisChoice("unclustered", position)


def can_be_axis(column: Column) -> bool:
    return column.usable and column.role != "vectors"


def _coordinates(space: FittedSpace, choice: AxisChoice) -> np.ndarray:
    if choice.kind == "unclustered":
        return space.source.numbers(space.source.columns[choice.index])[space.prepared.rows]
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
