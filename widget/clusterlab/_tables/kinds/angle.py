"""A number whose ends meet, such as an hour of the day or a bearing. It enters as a point on a circle."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from clusterlab._tables.cells.column import Column
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.survey import (
    Proposal,
    Survey,
    is_whole,
    named,
)

PERIODS_BY_NAME = {
    re.compile(r"(.* )?(?<!per )(?<!an )(hour|hr|hour of (the )?day|time of day)"): 24,
    re.compile(r"(.* )?(angle|bearing|heading|direction|dir|azimuth|aspect|hue)( deg\w*)?"): 360,
    re.compile(r"(.* )?(?<!per )(weekday|day of (the )?week|dayofweek|dow)"): 7,
    re.compile(r"(.* )?(?<!per )(?<!a )(month|month of (the )?year)"): 12,
    re.compile(r"(.* )?(day of (the )?year|dayofyear|doy)"): 366,
}
WIDEST_SEAM = 1 / 6
"""If more of the circle than this lies empty between the two ends, joining them changes little."""
ARCS = 6
"""Cards name the arc that a cluster keeps to: four hours of a day, or two months."""


@dataclass(frozen=True)
class Angle(Kind):
    period: float
    start: float = 0.0
    """Where its numbers begin: at 0, at 1 as months do, or half a period below 0."""
    is_counted: bool = False

    name = "angle"
    parts = (" (cos)", " (sin)")

    def __post_init__(self) -> None:
        if isinstance(self.period, bool) or not isinstance(self.period, Real) or not 0 < self.period < np.inf:
            raise ValueError(f"its period must be a positive number, not {self.period!r}")

    @staticmethod
    def usual_period(column: Column) -> int | None:
        return next(
            (period for name, period in PERIODS_BY_NAME.items() if name.fullmatch(column.words)), None
        )

    @classmethod
    def propose(cls, table: Survey) -> Iterator[Proposal]:
        for column, levels in table.open(table.levels):
            period = cls.usual_period(column) or 0
            is_in_range = -period / 2 <= levels[0] and levels[-1] <= period
            if is_in_range and (1 - WIDEST_SEAM) * period <= levels[-1] - levels[0] <= period:
                question = (
                    f"{named([column])} may wrap around at {period}, yet its two ends count as far apart."
                )
                yield Proposal(
                    "angles",
                    [column],
                    False,
                    question=question,
                    remedy="Join its ends",
                    settings={"periods": {column.key: period}},
                )

    @classmethod
    def fit(cls, values: Values, option: Any = None) -> Self:
        period, present = float(cls(option).period), values.numbers[np.isfinite(values.numbers)]
        is_counted = is_whole(present) and period.is_integer()
        start = (
            -period / 2
            if (present < 0).any()
            else float(is_counted and present.max(initial=0) == period and present.min() > 0)
        )
        return cls(period, start, is_counted and start.is_integer())

    def to_parts(self, numbers: np.ndarray) -> np.ndarray:
        """The radius keeps short distances in the column's own unit."""
        radius = self.period / (2 * np.pi)
        turned = np.where(np.isfinite(numbers), numbers, np.nan) % self.period / radius
        return radius * np.hstack([np.cos(turned), np.sin(turned)])

    def from_parts(self, parts: np.ndarray) -> np.ndarray:
        turned = np.arctan2(parts[:, 1:], parts[:, :1]) / (2 * np.pi) * self.period
        return (turned.round(12) - self.start) % self.period + self.start

    def levels(self, values: Values) -> tuple[np.ndarray, list[str]]:
        """The first arc lies across the seam, so that midnight and north are not cut in two."""
        width = self.period / ARCS
        width = max(1, round(width)) if self.is_counted else width
        n_arcs = int(np.ceil(self.period / width - 1e-9))
        first = self.start - (width // 2 if self.is_counted else width / 2)
        with np.errstate(invalid="ignore"):
            arcs = np.minimum((values.numbers.astype(np.float64) - first) % self.period // width, n_arcs - 1)
        lows = first + width * np.arange(n_arcs)
        highs = np.minimum(lows + width, first + self.period) - self.is_counted
        ends = (np.column_stack([lows, highs]) - self.start) % self.period + self.start
        names = [" to ".join(dict.fromkeys(f"{end:.4g}" for end in pair)) for pair in ends]
        return np.nan_to_num(arcs, nan=-1).astype(np.int32), names
