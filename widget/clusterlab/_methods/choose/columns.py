"""Groups that show in a few columns, and are drowned by the rest."""

import numpy as np

from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.distinct import undo_rounding
from clusterlab._methods.landscape import SIGNIFICANT
from clusterlab._methods.trust.valleys import valley_depth

_DEEP = SIGNIFICANT + 2  # Any of hundreds of columns gets a try.
_FEWEST_ROWS = _DEEP**2  # Fewer cannot show so deep a valley.


def find_parting_columns(rows: np.ndarray) -> list[int]:
    """The columns of a tree of splits, each at a deep valley in one column.

    Ratings, flags and amounts that pile up at zero have gaps of their own, and are passed over.
    """
    usable = [
        at for at, column in enumerate(rows.T) if np.unique_counts(column).counts.max() <= len(rows) / 10
    ]
    found, waiting = set[int](), [undo_rounding(rows)]
    while usable and waiting:
        if len(part := waiting.pop()) >= _FEWEST_ROWS:
            checkpoint()
            depth, cut, column = max((*_deepest_cut(np.sort(part[:, at])), at) for at in usable)
            if depth >= _DEEP:
                found.add(column)
                waiting += [part[part[:, column] <= cut], part[part[:, column] > cut]]
    return sorted(found)


def _deepest_cut(values: np.ndarray) -> tuple[float, float]:
    """The depth of the valley where 2-means would cut some sorted values, and the last value before it."""
    sizes = np.arange(1, len(values))
    sums = np.cumsum(values - values.mean())[:-1]
    at = 1 + int(np.argmax(abs(sums) / np.sqrt(sizes * sizes[::-1])))
    return valley_depth(values, values[:at], values[at:]), float(values[at - 1])
