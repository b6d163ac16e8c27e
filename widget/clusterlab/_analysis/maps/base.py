"""What a map is, and what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._methods.inputs import Matrix

LINEAR_MAP = "pca"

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


def _nowhere(points: Matrix) -> np.ndarray:
    return np.full((points.shape[0], 2), np.nan)


@dataclass(frozen=True, eq=False)
class Layout:
    """Coordinates are centred and share one unit, so float32 holds them and distances stay true."""

    kind: LayoutKind
    title: str
    points: np.ndarray
    """2 x rows, with NaN in both for a row that has no place."""
    axes: tuple[Axis, Axis]
    project: Callable[[Matrix], np.ndarray] = _nowhere
    """Where other points of the clustered space, such as centres, are drawn. Only a linear map can say."""
    directions: np.ndarray | None = None
    """The two rows of the matrix by which ``project`` multiplies."""
    lift: Callable[[np.ndarray], np.ndarray] | None = None
    """The move in the clustered space that each move on the map stands for, a column each."""
    notes: Sequence[str] = ()

    @property
    def is_linear(self) -> bool:
        return self.directions is not None

    @property
    def is_placed(self) -> np.ndarray:
        return ~np.isnan(self.points[0])


@dataclass(frozen=True)
class Map(ABC):
    """Its fields are its options."""

    label: ClassVar[str]
    """The text of its button."""
    is_slow: ClassVar[bool] = False
    """Whether it is made after all else, while the linear map stands in."""
    discloses: ClassVar[Sequence[str]] = ()
    """What a saved page says that it holds, if that is more than a linear map of the table's columns."""

    @abstractmethod
    def fit(self, space: FittedSpace) -> Layout: ...

    @property
    def is_offered(self) -> bool:
        return True

    def suits(self, space: FittedSpace) -> bool:
        """Whether it can draw this space. If not it has no button, and the linear map stands in."""
        return True

    def is_linear(self, space: FittedSpace) -> bool:
        """Whether its layout will have ``project``, ``directions`` and ``lift``."""
        return False

    def check(self, space: FittedSpace) -> None:  # noqa: B027
        """Raise ValueError if it cannot draw this space."""


def in_one_unit(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """2 x rows coordinates as a layout holds them, and the middle and the unit that lead back."""
    points = np.where(np.isnan(points).any(axis=0), np.nan, points)
    low, high = np.nanmin(points, axis=1) / 2, np.nanmax(points, axis=1) / 2
    middle, unit = high + low, float((high - low).max()) or 1.0
    return ((points - middle[:, None]) / unit).astype(np.float32, order="C"), middle, unit
