"""A latitude and a longitude in degrees. Together they enter as a point on the globe, in kilometres.

The straight line between two such points rises with the great circle, and means of them make sense.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from clusterlab._arrays import to_globe
from clusterlab._tables.cells.column import Column
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.survey import (
    Proposal,
    Survey,
    each,
    named,
)

LATITUDE_NAME = re.compile(r"(.*?) ?\b(lat|latitude)\b(.*)")
LONGITUDE_NAME = re.compile(r"(.*?) ?\b(lon|long|lng|longitude)\b(.*)")
OFFSET_NAME = re.compile(r"\b(d|delta|diff|difference|change|offset|shift|err|error|sd|std|range|span)\b")
SEAM_STEP = 10
"""The map is cut at a multiple of this many degrees, which gives away no row's longitude."""


class _Bearing(Kind):
    def phrase(self, column: str, is_higher: bool) -> str:
        return self.adjectives[is_higher]

    def clause(self, is_above: bool, bound: float, digits: str) -> str:
        return f"{self.adjectives[is_above]} of {self.spell(bound, digits)}"


class Latitude(_Bearing):
    name, is_offered, needs = "latitude", True, "degrees from -90 to 90"
    partner, weight = "longitude", 2
    parts = (" (x)", " (y)", " (z)")
    adjectives = ("south", "north")

    @classmethod
    def propose(cls, table: Survey) -> Iterator[Proposal]:
        def find(name: re.Pattern[str], kind: type[Kind]) -> dict[Any, Column]:
            matches = ((name.fullmatch(column.words), column) for column, _ in table.open(table.levels))
            return {match.group(1, 3): c for match, c in matches if match and kind.can_read(table.values(c))}

        longitudes = find(LONGITUDE_NAME, Longitude)
        for rest_of_name, latitude in find(LATITUDE_NAME, cls).items():
            if (longitude := longitudes.get(rest_of_name)) and not OFFSET_NAME.search(latitude.words):
                pair = [latitude, longitude]
                yield Proposal(
                    "places",
                    pair,
                    True,
                    phrase="places on the globe",
                    done=f"{named(pair)} are measured as places on the globe.",
                    undo="Use as plain numbers",
                    question=f"{named(pair)} may be places, yet count as plain numbers.",
                    remedy="Measure on the globe",
                    settings={"kinds": {latitude.key: cls.name, longitude.key: Longitude.name}},
                    undoing={"kinds": each(pair, "measurement")},
                )

    @classmethod
    def can_read(cls, values: Values) -> bool:
        return _lies_in(values, -90, 90)

    def read(self, values: Values) -> Values:
        if not self.can_read(values):
            raise ValueError(f"a latitude needs {self.needs}")
        return values

    def to_parts(self, numbers: np.ndarray) -> np.ndarray:
        return to_globe(np.where(np.isfinite(numbers).all(axis=1, keepdims=True), numbers, np.nan))

    def from_parts(self, parts: np.ndarray) -> np.ndarray:
        x, y, z = parts.T
        return np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))

    def spell(self, value: float, digits: str) -> str:
        return f"{digits.lstrip('-')}°{'S' if value < 0 else 'N'}"


@dataclass(frozen=True)
class Longitude(_Bearing):
    seam: float = -180.0
    """Its numbers are read as lying in the 360 degrees east of this, so that the rows stay in one piece."""

    name, is_offered, needs = "longitude", True, "degrees from -180 to 360"
    adjectives = ("west", "east")

    @classmethod
    def can_read(cls, values: Values) -> bool:
        return _lies_in(values, -180, 360)

    @classmethod
    def fit(cls, values: Values, option: Any = None) -> Self:
        """The seam goes in the widest stretch with no row, or at 180 if that is nearly as good."""
        present = values.numbers[np.isfinite(values.numbers)].astype(np.float64)
        steps = np.unique((present + 180) % 360 // SEAM_STEP) * SEAM_STEP - 180
        gaps = np.diff(steps, append=steps[:1] + 360)
        if not len(gaps) or 2 * gaps[-1] >= gaps.max():
            return cls()
        return cls(float(steps[gaps.argmax()] + gaps.max() // (2 * SEAM_STEP) * SEAM_STEP))

    def read(self, values: Values) -> Values:
        if not self.can_read(values):
            raise ValueError(f"a longitude needs {self.needs}")
        numbers = np.where(np.isfinite(values.numbers), values.numbers, np.nan).astype(np.float64)
        return values.with_numbers(numbers - 360 * np.floor((numbers - self.seam) / 360), keeps_reading=True)

    def spell(self, value: float, digits: str) -> str:
        east = (value + 180) % 360 - 180
        side = "" if east in (0, -180) else "W" if east < 0 else "E"
        return f"{abs(east):.{len(digits.partition('.')[2])}f}°{side}"


def _lies_in(values: Values, lowest: float, highest: float) -> bool:
    if values.array is None:
        return False
    present = values.array[np.isfinite(values.array)]
    return bool(((lowest <= present) & (present <= highest)).all())
