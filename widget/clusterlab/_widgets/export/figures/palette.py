"""The light colours of js/src/draw/palette.ts. In a table of them, the last row serves label -1."""

from colorsys import hls_to_rgb
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgb, to_rgba_array

from clusterlab._analysis.describe.color_by import SHADES
from clusterlab._analysis.identity.grouping import FAMILY

PALETTE = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #6a4fd0 #a3a321 #882255 #5c4630".split()  # noqa: SIM905
CATEGORIES = "#7b52ab #2aa9a0 #e0566f #8a9a2b #b07a3c #5f7fdb #e58fd0 #3f7d4e #e8b84a #7fb5c9".split()  # noqa: SIM905
SHADE_STOPS = [[68, 50, 150], [44, 120, 160], [40, 174, 128], [240, 205, 45]]
SHADE_MAP = LinearSegmentedColormap.from_list("shades", np.divide(SHADE_STOPS, 255), SHADES)
TINTS = (0, 0.3, -0.2, 0.5, -0.34)
"""How far each shade of a family is mixed with white, or below 0 with black."""
NEUTRAL, FADED = "#8f959c", 0.16


def cluster_colors(slots: Any) -> np.ndarray:
    return to_rgba_array([*map(_color, slots), NEUTRAL])


def category_colors(count: int) -> np.ndarray:
    generated = (_generated(code + 3) for code in range(len(CATEGORIES), count))
    return to_rgba_array([*CATEGORIES[:count], *generated, NEUTRAL])


def shade_colors() -> np.ndarray:
    return np.vstack([SHADE_MAP(np.arange(SHADES)), to_rgba_array(NEUTRAL)])


def _color(slot: int) -> Any:
    if slot < FAMILY:
        return PALETTE[slot] if slot < len(PALETTE) else _generated(slot)
    hue, shade = divmod(slot - FAMILY, len(TINTS))
    color = np.array(to_rgb(_color(hue)))
    return color + abs(TINTS[shade]) * ((TINTS[shade] > 0) - color)


def _generated(slot: int) -> Any:
    return hls_to_rgb(slot * 137.508 % 360 / 360, 0.38 + 0.11 * (slot % 3), 0.6)
