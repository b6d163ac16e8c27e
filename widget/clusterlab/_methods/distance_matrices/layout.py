"""Where a pair of rows is in a square or a condensed matrix."""

import math
from typing import Any

import numpy as np


def count_rows(distances: np.ndarray) -> int:
    """How many rows the distances are among. A condensed length that fits no number is rounded down."""
    return len(distances) if distances.ndim == 2 else (1 + math.isqrt(1 + 8 * len(distances))) // 2


def count_pairs(n_rows: Any) -> Any:
    return n_rows * (n_rows - 1) // 2


def condensed_position(n_rows: int, row: Any, later_row: Any) -> Any:
    return count_pairs(n_rows) - count_pairs(n_rows - row) + later_row - row - 1


def to_later_rows(distances: np.ndarray, row: int) -> np.ndarray:
    """A view of the distances from one row to all rows after it."""
    if distances.ndim == 2:
        return distances[row, row + 1 :]
    n_rows = count_rows(distances)
    return distances[condensed_position(n_rows, row, row + 1) : condensed_position(n_rows, row, n_rows)]
