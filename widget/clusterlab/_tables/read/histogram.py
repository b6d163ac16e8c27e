"""The few counts behind a column's small picture."""

from collections import Counter
from functools import lru_cache

import numpy as np

from clusterlab._tables.scaling import is_constant

BARS = 12
SAMPLE_ROWS = 2000


@lru_cache(maxsize=1)
def sample_rows(n_rows: int) -> np.ndarray:
    """Drawn at random, since evenly spread rows can fall in step with a pattern that repeats."""
    return np.sort(np.random.default_rng(0).choice(n_rows, min(n_rows, SAMPLE_ROWS), replace=False))


def count_bins(numbers: np.ndarray) -> list[int]:
    """Bins of equal width, or one for each whole number if there are only a few."""
    finite = numbers[np.isfinite(numbers)].astype(np.float64)
    if not len(finite) or is_constant(lowest := finite.min(), highest := finite.max()):
        return [len(finite)] if len(finite) else []
    if highest < lowest + BARS and (finite == np.floor(finite)).all():
        return np.bincount((finite - lowest).astype(np.intp)).tolist()
    shares = (finite / 2 - lowest / 2) / (highest / 2 - lowest / 2)  # Halves cannot overflow.
    return np.bincount(np.minimum(shares * BARS, BARS - 1).astype(np.intp)).tolist()


def count_levels(texts: list[str]) -> list[int]:
    return [n_rows for _, n_rows in Counter(filter(None, map(str.strip, texts))).most_common(BARS)]
