"""Which numbers of clusters an open-ended sweep tries."""

import numpy as np

from clusterlab._methods.inputs import Matrix
from clusterlab._methods.sweep.result import SweepResult
from clusterlab._methods.trees.duplicates import first_occurrences

EVERY_COUNT_UP_TO = 10
CLEAR_RISE = 0.25
"""A gap this much higher is a cost lower by a fifth, and several times the gap's error."""
_MOST = 150  # Far enough past 100 to show a peak there.
_MOST_CENTER_VALUES = 200_000  # Centres are dense, so a large vocabulary makes each one costly.
_WIDENING = 1.25
_LEAST_MEAN_SIZE = 4  # Smaller clusters fit any rows well.


def first_counts(at_least: int, n_rows: int) -> np.ndarray:
    """Every count up to 10, and then ever wider steps up to ``at_least``."""
    last = min(max(at_least, EVERY_COUNT_UP_TO), n_rows)
    return np.array([*range(1, min(last, EVERY_COUNT_UP_TO) + 1), *widening_counts(EVERY_COUNT_UP_TO, last)])


def widening_counts(after: int, last: int) -> list[int]:
    """Counts above ``after``, each a quarter more than the one before, that end on ``last``."""
    counts = [after]
    while counts[-1] < last:
        counts.append(min(last, max(counts[-1] + 1, int(counts[-1] * _WIDENING))))
    return counts[1:]


def affordable_clusters(matrix: Matrix) -> int:
    return _MOST_CENTER_VALUES // matrix.shape[1]


def most_clusters(matrix: Matrix, at_least: int) -> int:
    """The largest count worth trying. There is always room to see past a peak at ``at_least``."""
    copies = np.unique_counts(first_occurrences(matrix)).counts
    # Copies of a row add nothing to split, but where all rows have many, each may be a cluster.
    most = len(copies) + 1 if copies.min() >= _LEAST_MEAN_SIZE else len(copies) // _LEAST_MEAN_SIZE
    most = min(most, _MOST, affordable_clusters(matrix))
    return min(max(most, int(max(at_least, EVERY_COUNT_UP_TO) * _WIDENING)), matrix.shape[0])


def peaks_late(result: SweepResult) -> bool:
    """Whether the best silhouette comes in the last third of the counts, where a better one may follow."""
    if np.isnan(result.silhouette[-1]):
        return False
    return bool(3 * result.n_clusters[np.nanargmax(result.silhouette)] > 2 * result.n_clusters[-1])


def gap_knee(result: SweepResult) -> int:
    """Where past 10 the gap first comes near its best, if it jumps to get there, and otherwise 1.

    Close groups that the silhouette would merge are separate at that count alone, which wide steps may skip.
    """
    is_measured = (result.n_clusters >= EVERY_COUNT_UP_TO) & ~np.isnan(result.gap)
    counts, gaps = result.n_clusters[is_measured], result.gap[is_measured]
    if not counts.size:
        return 1
    at = int(np.argmax(gaps >= gaps.max() - CLEAR_RISE))
    earlier = gaps[counts <= counts[at] / _WIDENING]
    return int(counts[at]) if earlier.size and gaps[at] > earlier[-1] + CLEAR_RISE else 1


def counts_around(result: SweepResult, count: int) -> list[int]:
    """The untried counts halfway from a tried one to its neighbours."""
    counts = result.n_clusters.tolist()
    at = counts.index(count)
    return sorted({(count + other) // 2 for other in counts[max(at - 1, 0) : at + 2]} - set(counts))
