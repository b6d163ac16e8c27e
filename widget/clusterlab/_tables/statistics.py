"""Small statistics by which columns are judged."""

import numpy as np
from scipy import sparse


def unit_of(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """A divisor after which powers of the values neither overflow nor vanish."""
    size = np.maximum(values.max(axis=axis), -values.min(axis=axis))
    return np.where(size > 0, size, 1.0)


def ratio(part: np.ndarray, whole: np.ndarray | float) -> np.ndarray:
    """``part / whole``, and 0 where there is no whole."""
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=np.asarray(whole) > 0)


def explained_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The share of each column's variance that lies between the groups. Rows in group -1 do not count."""
    if (groups < 0).any():
        groups, values = groups[groups >= 0], values[groups >= 0]
    if not len(groups):
        return np.zeros(values.shape[1])
    centred = values - values.mean(axis=0)
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    between = ratio((members @ centred) ** 2, np.bincount(groups)[:, None]).sum(axis=0)
    return ratio(between, np.einsum("ij,ij->j", centred, centred))


def skewness(values: np.ndarray) -> np.ndarray:
    centred = values / unit_of(values, axis=0)
    centred -= centred.mean(axis=0)
    squares = centred * centred
    return ratio(np.einsum("ij,ij->j", squares, centred) / len(values), squares.mean(axis=0) ** 1.5)
