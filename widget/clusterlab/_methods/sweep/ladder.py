"""k-means for rising k, each run starting from the last one's centres."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto

import numpy as np

from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.kmeans import KMeansSettings, Rows, fit_kmeans
from clusterlab._methods.kmeans.descent import descend
from clusterlab._methods.kmeans.in_memory import RowPartition
from clusterlab._methods.kmeans.picks import pick_more

_DEFAULTS = KMeansSettings()
_TRIALS = 4


class Effort(Enum):
    QUICK = auto()
    """One descent for each k. Enough for noise, whose local optima are all alike."""
    CAREFUL = auto()
    """The better of two: a new centre on a costly row, or beside the centre of that row's cluster."""
    REFINED = auto()
    """Then refinement, as in ``kmeans``."""


def climb(
    rows: Rows,
    counts: Iterable[int],
    rng: np.random.Generator,
    effort: Effort,
    start: np.ndarray | None = None,
) -> Iterator[RowPartition]:
    """A partition for each count. Neither a new centre nor a descent can raise the cost, so it never rises.

    Once the cost is 0 there are no more distinct rows, and the last partition is repeated.
    The climb sets out from the centres in ``start``, or else from one cluster.
    """

    def settle(centers: np.ndarray) -> RowPartition:
        partition = rows.partition(centers)
        descend(partition, _DEFAULTS.max_iter, 1e-3 if effort is Effort.QUICK else _DEFAULTS.tol)
        return partition

    best = settle(rows.take(np.array([0]))) if start is None else rows.partition(start)
    for count in counts:
        checkpoint()
        if len(best.centers) < count and best.cost > 0:
            trials = 1 if effort is Effort.QUICK else _TRIALS
            picks = np.fromiter(pick_more(rows, best.centers, count, 2, trials, rng), np.intp)
            starts = [rows.take(picks)]
            if effort is not Effort.QUICK:
                # In many dimensions a centre on a row wins no other, but a slight offset splits a cluster.
                parents = best.centers[best.labels[picks]]
                starts.append(parents + 0.01 * (starts[0] - parents))
            tried = [settle(np.vstack([best.centers, new])) for new in starts]
            best = min(tried, key=lambda partition: partition.cost)
            if effort is Effort.REFINED:
                settings = KMeansSettings(init=best.centers, random_state=rng)
                best = rows.partition(fit_kmeans(rows, len(best.centers), settings).centers)
        yield best
