"""How far two clusterings of the same rows agree."""

import numpy as np
from numpy.typing import ArrayLike


def contingency_table(a: np.ndarray, b: np.ndarray, shape: tuple[int, int] | None = None) -> np.ndarray:
    """How many rows have each pair of labels. Labels count from 0; a row with a negative one is left out."""
    n_a, n_b = shape or (int(a.max(initial=-1)) + 1, int(b.max(initial=-1)) + 1)
    cells = (a.astype(np.intp) * n_b + b)[(a >= 0) & (b >= 0)]
    return np.bincount(cells, minlength=n_a * n_b).reshape(n_a, n_b)


def adjusted_rand_index(a: ArrayLike, b: ArrayLike) -> float:
    """Hubert and Arabie's index of two integer labellings: 1 if they group alike, about 0 by chance.

    Every value is a group, -1 included, so drop the rows that should not count.
    """
    a, b = np.asarray(a, np.int64), np.asarray(b, np.int64)
    if len(a) < 2:
        return 1.0
    a, b = a - a.min(), b - b.min()
    # Python's integers, since products of pair counts pass int64 at about 80,000 rows.
    in_a, in_b, in_both = (_pairs_sharing_a_label(labels) for labels in (a, b, a * (b.max() + 1) + b))
    if in_a == in_b == in_both:
        return 1.0
    n_pairs = len(a) * (len(a) - 1) // 2
    return 2 * (in_both * n_pairs - in_a * in_b) / ((in_a + in_b) * n_pairs - 2 * in_a * in_b)


def _pairs_sharing_a_label(labels: np.ndarray) -> int:
    sizes = np.unique_counts(labels).counts
    return int(sizes @ (sizes - 1)) // 2
