"""Lloyd's loop, over any partition."""

from typing import NamedTuple

from clusterlab._methods.kmeans.engine import NO_MOVES, Partition
from clusterlab._methods.kmeans.recorder import Recorder


class Outcome(NamedTuple):
    n_iter: int
    converged: bool


def descend(partition: Partition, max_iter: int, tol: float, recorder: Recorder | None = None) -> Outcome:
    """Update and assign in turns, until no row moves or the centres shift by under ``tol`` variances.

    An empty cluster overrides both limits for as long as the cost still falls, so a run ends with one
    only when there are too few distinct rows.
    """
    n_iter, small_shift = 0, 0.0
    while True:
        was_short = partition.has_empty_cluster
        cost_before = partition.cost if was_short else None
        refilled = partition.refill() if was_short else NO_MOVES
        shift = partition.update()
        if n_iter == 0 and tol:
            small_shift = tol * partition.column_variance()
        n_iter += 1
        if recorder:
            recorder.add("update", partition, refilled)
        moves = partition.assign()
        if recorder:
            recorder.add("assign", partition, moves or NO_MOVES)

        converged = moves is None or shift <= small_shift
        if partition.has_empty_cluster:
            if partition.cost == 0 or (cost_before is not None and partition.cost >= cost_before):
                return Outcome(n_iter, True)
        elif converged or n_iter >= max_iter:
            return Outcome(n_iter, converged)
