"""The plane that the scatter shows: two components, or two of the clustered columns."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import sparse

from clusterlab._methods.pca import PCAResult
from clusterlab._tables import Prepared

MAX_COMPONENTS = 10


@dataclass(frozen=True)
class AxisChoice:
    kind: Literal["component", "column"]
    index: int


@dataclass(frozen=True)
class Axis:
    """A coordinate ``c`` reads as ``offset + factor * c`` in the axis's own units."""

    label: str
    offset: float
    factor: float


@dataclass(frozen=True, eq=False)
class Projection:
    """Coordinates are centred and share one unit, so float32 holds them and distances stay true."""

    kind: Literal["strip", "plane", "projection"]
    """A plane shows the whole clustered space; a strip shows its only column."""
    points: np.ndarray
    axes: tuple[Axis, Axis]
    origin: np.ndarray
    directions: np.ndarray
    unit: float

    def project(self, centers: np.ndarray) -> np.ndarray:
        return (centers - self.origin) @ self.directions.T / self.unit


def count_components(prepared: Prepared) -> int:
    return min(MAX_COMPONENTS, len(prepared.columns), prepared.n_rows)


def read_axes(axes: Any, prepared: Prepared) -> tuple[AxisChoice, ...]:
    """Understand a pair such as ``("PC1", "mass")``. None gives the default."""
    n_columns = len(prepared.columns)
    if axes is None:
        if n_columns <= 2 or prepared.n_rows == 1:
            return tuple(AxisChoice("column", index) for index in range(min(2, n_columns)))
        return AxisChoice("component", 0), AxisChoice("component", 1)
    if not isinstance(axes, list | tuple) or len(axes) != 2:
        raise TypeError(f"axes must be a pair such as ('PC1', 'PC3'), or None, not {axes!r}.")
    choices = tuple(_read_axis(name, prepared) for name in axes)
    if choices[0] == choices[1]:
        raise ValueError(f"axes must be two different ones, not {axes[0]!r} twice.")
    return choices


def _read_axis(name: Any, prepared: Prepared) -> AxisChoice:
    for index, column in enumerate(prepared.columns):
        if name in (column.key, column.label):
            return AxisChoice("column", index)
    last = count_components(prepared)
    match = re.fullmatch(r"pc(\d+)", str(name), re.IGNORECASE)
    if not match or not 1 <= int(match[1]) <= last:
        raise ValueError(f"An axis must be a clustered column, or one of 'PC1' to 'PC{last}', not {name!r}.")
    return AxisChoice("component", int(match[1]) - 1)


def build_projection(prepared: Prepared, pca: PCAResult, choices: tuple[AxisChoice, ...]) -> Projection:
    n_columns = len(prepared.columns)
    directions, points = np.zeros((2, n_columns)), np.zeros((2, prepared.n_rows))
    for choice, direction, coordinates in zip(choices, directions, points, strict=False):
        if choice.kind == "component":
            direction[:] = pca.components[choice.index]
        else:
            direction[choice.index] = 1
        coordinates[:] = _coordinates(prepared, pca, choice)
    unit = max(points.max(), -points.min()) or 1.0
    points /= unit
    axes = [_axis(prepared, pca, choice, unit) for choice in choices] + [Axis("Rows", 0, 1)]
    is_plane = n_columns == 2 and len({choice.kind for choice in choices}) == 1
    kind: Any = "strip" if len(choices) == 1 else "plane" if is_plane else "projection"
    return Projection(kind, points.astype(np.float32), (axes[0], axes[1]), pca.mean, directions, unit)


def _coordinates(prepared: Prepared, pca: PCAResult, choice: AxisChoice) -> np.ndarray:
    matrix = prepared.matrix
    if choice.kind == "column":
        column = matrix[:, [choice.index]]
        return (column.toarray() if sparse.issparse(column) else column)[:, 0] - pca.mean[choice.index]
    if choice.index < pca.scores.shape[1]:
        return pca.scores[:, choice.index]
    component = pca.components[choice.index]
    has_spread = pca.explained_variance[choice.index] > 0
    return matrix @ component - pca.mean @ component if has_spread else np.zeros(prepared.n_rows)


def _axis(prepared: Prepared, pca: PCAResult, choice: AxisChoice, unit: float) -> Axis:
    index = choice.index
    if choice.kind == "component":
        return Axis(f"PC{index + 1} ({pca.explained_variance_ratio[index]:.0%})", 0.0, unit)
    label = prepared.columns[index].label
    if prepared.scale == "unit-rows":
        return Axis(f"{label} (unit rows)", float(pca.mean[index]), unit)
    center, one_unit_on = prepared.to_original(np.array([pca.mean, pca.mean + unit]))[:, index]
    return Axis(label, float(center), float(one_unit_on - center) or 1.0)
