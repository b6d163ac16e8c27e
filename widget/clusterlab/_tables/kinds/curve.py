"""Rows that are series, in the order of their columns. They are shown as lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterlab._cached import cached

MOST_POINTS = 150
"""A card is about twice as many pixels wide. A longer series is drawn by the means of its stretches."""
MOST_CELLS, FEWEST_ROWS = 2_000_000, 200
"""A larger group is drawn from evenly spread rows."""
BAND = (10, 90)


@dataclass(frozen=True)
class CurvePortrait:
    """``line`` is a row or a group's mean, and ``band`` has the edges between which four in five rows lie.

    ``overall`` is the mean of all rows. ``ends`` name the first and last columns, and ``extent`` is the
    range of values to draw, which is the same for all groups unless one goes past it.
    """

    kind: Literal["curve"]
    line: list[float]
    band: tuple[list[float], list[float]] | None
    overall: list[float]
    ends: tuple[str, str]
    extent: tuple[float, float]


class Curves:
    """``read`` gives the series at some sorted places among ``positions``, the rows that have one."""

    n_typical = 0
    disclosure = "Each cluster's mean curve, and the band around it."

    def __init__(
        self, read: Callable[[np.ndarray], np.ndarray], positions: np.ndarray, labels: Sequence[str]
    ) -> None:
        self._read, self._positions, self._ends = read, positions, (labels[0], labels[-1])
        self._starts = np.unique(np.linspace(0, len(labels), MOST_POINTS, endpoint=False).astype(np.intp))
        self._lengths = np.diff(self._starts, append=len(labels))
        self._most_rows = max(FEWEST_ROWS, MOST_CELLS // len(labels))

    def of_row(self, position: int) -> CurvePortrait | None:
        if position not in self._positions[self._positions.searchsorted(position) :][:1]:
            return None
        return self._portrait(self._series(np.array([position]))[0], None)

    def of_group(self, typical: Sequence[int], members: np.ndarray) -> CurvePortrait | None:
        if not len(members):
            return None
        series = self._series(members)
        return self._portrait(series.mean(axis=0), np.percentile(series, BAND, axis=0))

    def _series(self, positions: np.ndarray) -> np.ndarray:
        places = self._positions.searchsorted(positions[:: -(-len(positions) // self._most_rows)])
        return np.add.reduceat(self._read(places), self._starts, axis=1) / self._lengths

    @cached
    def _overall(self) -> tuple[np.ndarray, np.ndarray]:
        series = self._series(self._positions)
        return series.mean(axis=0), np.percentile(series, [2, 98], axis=0)

    def _portrait(self, line: np.ndarray, band: np.ndarray | None) -> CurvePortrait:
        overall, edges = self._overall
        drawn = np.vstack([line, overall, edges, *([] if band is None else [band])])
        low, high = float(drawn.min()), float(drawn.max())
        digits = 3 - int(np.floor(np.log10(high - low or 1)))  # Finer than any pixel.

        def listed(values: np.ndarray) -> list[float]:
            return [round(value, digits) for value in values.tolist()]

        edges_drawn = None if band is None else (listed(band[0]), listed(band[1]))
        return CurvePortrait("curve", listed(line), edges_drawn, listed(overall), self._ends, (low, high))
