"""Places where they are: longitude across, latitude up, and a kilometre as long both ways at the middle."""

from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.maps.base import Axis, Layout, Map, in_one_unit

NARROWEST = 0.05
"""How short a degree of longitude may be drawn, so that places at a pole do not fall on one line."""
FEWEST_TICKS = 12
"""The browser and the figures keep those for which there is room."""


@dataclass(frozen=True)
class PlacesMap(Map):
    label = "Places"
    discloses = ("Each row's latitude and longitude, as its place on the map.",)

    def suits(self, space: FittedSpace) -> bool:
        return bool(space.prepared.places)

    def fit(self, space: FittedSpace) -> Layout:
        latitude, longitude = space.prepared.places[0]
        north, east = (space.source.numbers(column)[space.prepared.rows] for column in (latitude, longitude))
        narrowing = max(NARROWEST, float(np.cos(np.radians(np.nanmin(north) + np.nanmax(north)) / 2)))
        points, middle, unit = in_one_unit(np.array([east * narrowing, north]))
        offset, factor = float(middle[0]) / narrowing, unit / narrowing
        across = Axis(longitude.label, offset, factor, _ticks_across_180(east, offset, factor))
        return Layout("projection", "Places", points, (across, Axis(latitude.label, float(middle[1]), unit)))


def _ticks_across_180(east: np.ndarray, offset: float, factor: float) -> list[tuple[float, float]] | None:
    """The rows stay in one piece, but their longitudes start again from -180. The roundest come first."""
    low, high = np.nanmin(east), np.nanmax(east)
    if high <= 180:
        return None
    reach = max(high - low, factor)
    finest = 10 ** np.floor(np.log10(reach / FEWEST_TICKS))
    values: dict[float, None] = {}
    finer = (5 * finest,) if reach >= 20 * finest else (5 * finest, finest)
    for step in (step for step in (100 * finest, 10 * finest, *finer) if 180 % step < 1e-9 or step < 1):
        steps = np.arange(np.floor((low - reach) / step), (high + reach) / step)
        values |= dict.fromkeys((steps * step).round(9).tolist())
    return [((value - offset) / factor, round(180 - (180 - value) % 360, 9)) for value in values]
