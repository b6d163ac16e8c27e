"""What a map is, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

import numpy as np

from clusterlab._analysis.space import FittedSpace
from clusterlab._methods.inputs import Matrix

LayoutKind: TypeAlias = Literal["strip", "plane", "projection"]
"""A plane shows the whole clustered space, and a strip shows its only column."""


@dataclass(frozen=True)
class Axis:
    """A coordinate ``c`` reads as ``offset + factor * c`` in the axis's own units, unless it has ``ticks``.

    Those are the coordinates and values to mark on a transformed column, the roundest first.
    """

    label: str
    offset: float
    factor: float
    ticks: list[tuple[float, float]] | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """Coordinates are centred and share one unit, so float32 holds them and distances stay true."""

    kind: LayoutKind
    title: str
    points: np.ndarray
    axes: tuple[Axis, Axis]
    project: Callable[[Matrix], np.ndarray]
    """Where other points of the clustered space, such as centres, are drawn."""
    lift: Callable[[np.ndarray], np.ndarray] | None = None
    """The move in the clustered space that each move on the map stands for, a column each."""


class Map(Protocol):
    def fit(self, space: FittedSpace) -> Layout: ...
