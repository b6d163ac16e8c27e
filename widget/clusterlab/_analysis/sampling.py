"""Seeded samples of rows."""

import numpy as np


def sample_rows(n_rows: int, size: int) -> np.ndarray:
    """The sorted positions of a uniform sample, the same on every call; all rows if there are few."""
    if n_rows <= size:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, size, replace=False, shuffle=False))
