"""The distinct rows in an order of their own, so that what is fitted to them depends on neither."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.trees.duplicates import first_occurrences

_CELLS_PER_ROW = 20  # On a grid with no more cells than this for each distinct row, rows coincide by chance.
_KEPT_BITS = 36  # Of a value's 53. The rest can depend on the order in which a column's mean was summed.
_FEW_VALUES = 5  # So few are levels of their own, unless they are evenly spaced like a rating.
_SIGN = np.uint64(1 << 63)


@dataclass(frozen=True, eq=False)
class Distinct:
    """One copy of each row, in the order of their values.

    Among ratings or counts in few columns, how often a row occurs is all that shows where rows are dense.
    There the copies are kept, less any factor by which every row was repeated.
    """

    rows: np.ndarray
    """Their positions among all rows."""
    places: np.ndarray
    """For each of all rows, where its first copy is in ``rows``."""
    has_copies: bool = False

    @property
    def kinds(self) -> np.ndarray:
        """For each of ``rows``, the place of its first copy."""
        return self.places[self.rows]

    def sample(self, size: int, seed: int = 0) -> np.ndarray:
        """The rising places of at most ``size`` of them."""
        if len(self.rows) <= size:
            return np.arange(len(self.rows))
        return np.sort(np.random.default_rng(seed).choice(len(self.rows), size, replace=False))

    def take(self, matrix: Matrix, metric: Distance = EUCLIDEAN) -> Matrix:
        return self.untie(metric.take(matrix, self.rows), metric)

    def untie(self, taken: Matrix, metric: Distance) -> Matrix:
        """These rows for a method that goes by neighbours, among which ties must always fall the same way."""
        if metric.is_given or sparse.issparse(taken) or not any(map(_has_ties, taken[:1000].T)):
            return taken
        return _snapped(undo_rounding(taken) if self.has_copies else taken)


def find_distinct(matrix: Matrix, metric: Distance = EUCLIDEAN) -> Distinct:
    """Shifting a dense column, or scaling it by a positive number, keeps the order."""
    keys = _keys_of_distances(matrix) if metric.is_given else _keys(matrix)
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.append(True, keys[order[1:]] != keys[order[:-1]]))
    copies = np.diff(starts, append=len(order))
    kept = copies // np.gcd.reduce(copies)
    if len(starts) <= _FEW_VALUES:  # Their copies are all that makes them groups.
        kept = kept if kept.max() > 1 else copies
    elif kept.max() > 1 and (metric.is_given or not _is_crowded(matrix[order[starts]])):
        kept = np.ones_like(kept)
    places = np.empty(len(order), np.intp)
    places[order] = (np.cumsum(kept) - kept).repeat(copies)
    is_kept = np.arange(len(order)) < (starts + kept).repeat(copies)
    return Distinct(order[is_kept], places, bool(kept.max() > 1))


def undo_rounding(matrix: Matrix) -> Matrix:
    """The rows with each shared value spread over its step, since the steps of a count are not gaps.

    A value reaches halfway to each neighbour, but over a real gap no further than it does on its other side.
    A column of two values is a flag, and stays one.
    """
    if sparse.issparse(matrix):
        return matrix
    spread, rng = matrix.copy(), np.random.default_rng(0)
    for column in spread.T:
        values, which, copies = np.unique(column, return_inverse=True, return_counts=True)
        steps = np.diff(values)
        if not 2 < len(values) < len(column):
            continue
        if len(values) > _FEW_VALUES or np.allclose(steps, steps[0], atol=0):
            below, above = np.append(steps[:2].min(), steps), np.append(steps, steps[-2:].min())
            low, high = np.minimum(below, 2 * above) / 2, np.minimum(above, 2 * below) / 2
            column += rng.uniform(-low[which], high[which]) * (copies[which] > 1)
    return spread


def _is_crowded(distinct: Matrix) -> bool:
    if sparse.issparse(distinct):
        return False
    n_cells = 1.0
    for column in distinct.T:
        if len(steps := np.diff(np.unique(column))):
            n_cells *= 1 + float(steps.sum()) / float(steps.min())
        if n_cells > _CELLS_PER_ROW * len(distinct):
            return False
    return True


def _snapped(matrix: np.ndarray) -> np.ndarray:
    low, high = np.quantile(matrix[:: 1 + len(matrix) // 1000], [0.25, 0.75], axis=0)
    if not (high > low).any():
        return matrix
    # The spread of a standardised flag is a power of two, give or take the very bits in question.
    _, exponent = np.frexp(np.pi * (high - low).max())
    return np.ldexp(np.ldexp(matrix, _KEPT_BITS - exponent).round(), exponent - _KEPT_BITS)


def _has_ties(column: np.ndarray) -> bool:
    return not np.diff(np.sort(column)).all()


def _keys(matrix: Matrix) -> np.ndarray:
    """The first column if that tells the rows apart, since whole rows are slow to sort."""
    if sparse.issparse(matrix):
        matrix = matrix.copy()
        matrix.eliminate_zeros()
        cells = np.column_stack([matrix.indices.astype(np.uint64), _ordered_bits(matrix.data)]).astype(">u8")
        return np.array([cells[start:stop].tobytes() for start, stop in pairwise(matrix.indptr)], object)
    if not _has_ties(matrix[:, 0]):
        return matrix[:, 0]
    return _ordered_bits(matrix).view(f"V{8 * matrix.shape[1]}").ravel()


def _keys_of_distances(square: np.ndarray) -> np.ndarray:
    """Rows go by their largest and their summed distance to the distinct rows."""
    firsts, kinds = np.unique_inverse(first_occurrences(square))
    sums = [np.sort(square[row, firsts]).sum() for row in firsts]
    return np.lexsort((sums, square.max(axis=1)[firsts])).argsort()[kinds]


def _ordered_bits(values: np.ndarray) -> np.ndarray:
    """Integers whose bytes sort as the values do."""
    bits = np.add(values, 0.0, order="C").view(np.uint64)  # Adding turns -0.0 into 0.0.
    return np.where(bits & _SIGN, ~bits, bits | _SIGN).astype(">u8")
