"""Round values of the user's own units along an axis that a transform has bent."""

from collections.abc import Callable

import numpy as np

_KNOTS, _MOST_DIGITS = 2001, 3


def find_ticks(
    coordinates: np.ndarray, to_original: Callable[[np.ndarray], np.ndarray]
) -> list[tuple[float, float]]:
    """Each tick's coordinate and value, the roundest first. Whoever draws them takes as many as fit."""
    knots = np.linspace(float(coordinates.min()), float(coordinates.max()), _KNOTS)
    values = to_original(knots)
    # The leading digits that all values share, as years do, are no measure of roundness.
    shared = max(0, int(np.log10(abs(values).max() / np.ptp(values)))) if np.ptp(values) else 0
    rounded = [
        float(f"{value:.{shared + digits}g}")
        for digits in range(1, _MOST_DIGITS + 1)
        for value in values[::20]
    ]
    rounded.sort(
        key=lambda value: (len(text := f"{abs(value):e}".partition("e")[0].rstrip("0")), text not in "0.1.")
    )
    inside = [value for value in dict.fromkeys(rounded) if values[0] <= value <= values[-1]]
    return list(zip(np.interp(inside, values, knots).tolist(), inside, strict=True))
