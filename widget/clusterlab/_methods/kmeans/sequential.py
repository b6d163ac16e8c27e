"""Hartigan-Wong and MacQueen, which move one row at a time."""

from itertools import pairwise

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._kernels.lloyd import MASS, NO_CLUSTER
from clusterlab._kernels.progress import checkpoint
from clusterlab._kernels.transfers import transfer
from clusterlab._methods.kmeans.descent import Outcome, descend
from clusterlab._methods.kmeans.engine import NO_MOVES, Moves
from clusterlab._methods.kmeans.in_memory import RowPartition, Rows
from clusterlab._methods.kmeans.recorder import Recorder

_STEPS_PER_PASS = 8
_MOST_QUICK_PASSES = 50
_ARRIVAL_STEPS = 40


class _Mover:
    """Labels, with the centres and masses that each single move keeps up to date."""

    def __init__(self, rows: Rows, labels: np.ndarray, *, foresees_shifts: bool) -> None:
        self.rows, self.labels, self._foresees_shifts = rows, labels, foresees_shifts
        self._runners_up = np.zeros(len(labels), np.int32)
        self._weights = rows.weigh(np.ones(len(labels)))

    def visit(
        self, positions: np.ndarray, centers: np.ndarray, masses: np.ndarray, *, is_quick: bool = False
    ) -> Moves:
        """Offer these rows a move, in order. Writes to ``centers`` and ``masses``."""
        before = self.labels[positions]
        for span in row_spans(len(positions), self.rows.shape[1], cells=2**19, fewest=1):
            checkpoint()
            block = positions[span]
            labels, runners_up = self.labels[block], self._runners_up[block]
            rows = self.rows.take(block), self._weights[block], labels, runners_up
            transfer(*rows, centers, masses, self._foresees_shifts, is_quick)
            self.labels[block], self._runners_up[block] = labels, runners_up
        moved = positions[self.labels[positions] != before].astype(np.int32)
        return Moves(moved, self.labels[moved])


def arrive(rows: Rows, start: np.ndarray, picks: list[int], recorder: Recorder) -> RowPartition:
    """MacQueen's first pass: the picked rows arrive, then all others. It ends on an assign step."""
    n_rows, centers, masses = rows.shape[0], start.copy(), np.zeros(len(start))
    mover = _Mover(rows, np.full(n_rows, NO_CLUSTER, np.int32), foresees_shifts=False)
    order = np.append(np.array(picks, int), np.delete(np.arange(n_rows), picks))
    # Early rows move their centres most, so the steps start with one row each.
    ends = np.unique(np.geomspace(len(centers), n_rows, _ARRIVAL_STEPS).round().astype(int))
    for first, last in pairwise([0, *ends]):
        moves = mover.visit(order[first:last], centers, masses)
        recorder.add_arrivals(centers.copy(), moves)
    partition = rows.partition(centers)
    recorder.add("assign", partition, Moves.between(mover.labels, partition.labels))
    return partition


def move_rows(
    partition: RowPartition, max_passes: int, recorder: Recorder, *, foresees_shifts: bool
) -> Outcome:
    """Pass over the rows until none moves. Hartigan and Wong follow each pass with quick ones."""
    if partition.has_empty_cluster:
        descend(partition, 1, 0, recorder)  # Lloyd's update refills it.
    if max_passes == 0:
        return Outcome(0, False)
    everyone = np.arange(len(partition.labels))
    partition.update()
    recorder.add("update", partition, NO_MOVES)
    mover = _Mover(partition.rows, partition.labels, foresees_shifts=foresees_shifts)

    def moves_any(positions: np.ndarray, *, is_quick: bool = False) -> bool:
        centers, masses = np.array(partition.centers, order="C"), partition.tally[:, MASS].copy()
        moves = mover.visit(positions, centers, masses, is_quick=is_quick)
        if len(moves.rows):
            partition.recount()  # Means are taken afresh, so that rounding cannot build up.
            partition.update()
            recorder.add("transfer", partition, moves)
        return len(moves.rows) > 0

    n_passes, converged = 0, False
    while n_passes < max_passes and not converged:
        n_passes += 1
        converged = not sum(map(moves_any, np.array_split(everyone, _STEPS_PER_PASS)))
        for _ in range(_MOST_QUICK_PASSES if foresees_shifts and not converged else 0):
            if not moves_any(everyone, is_quick=True):
                break
    recorder.add("assign", partition, partition.assign() or NO_MOVES)
    if partition.has_empty_cluster:  # Only a run that was cut short can have emptied one.
        descend(partition, 1, 0, recorder)
    return Outcome(n_passes, converged)
