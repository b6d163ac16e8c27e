"""Building a trace within a byte budget."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clusterlab._methods.kmeans.engine import NO_MOVES, Moves, Partition
from clusterlab._methods.trace import Step, StepKind

TRACE_BYTES = 16 * 2**20
"""What a trace's arrays may take beyond twice its first assignment, which names every row."""

StepListener = Callable[[list[Step]], None]


class Recorder:
    """Collects steps. Over budget, it folds them evenly into fewer, each still exact when replayed."""

    def __init__(self, on_step: StepListener | None = None) -> None:
        self.steps: list[Step] = []
        self._on_step = on_step
        self._kept = 0  # Seeding and the first assignment are never folded.
        self._budget = self._spent = 0
        self._stride = 1

    def add_seed(self, centers: np.ndarray, picked: int | None) -> None:
        """Record a pick. Seeding steps share their memory with the first assignment's centres."""
        self.steps.append(Step("seed", centers, np.nan, *NO_MOVES, picked))
        self._publish()

    def add_arrivals(self, centers: np.ndarray, moves: Moves) -> None:
        """Record part of a first assignment that is made row by row."""
        self.steps.append(_step("arrive", centers, np.nan, moves))
        self._publish()

    def add(self, kind: StepKind, partition: Partition, moves: Moves) -> None:
        self.append(_step(kind, partition.centers, partition.cost, moves))

    def append(self, step: Step) -> None:
        self.steps.append(step)
        if self._kept:
            self._spent += self._size(step, self.steps[-2])
            while self._spent > self._budget:
                self._thin()
        else:
            self._kept = len(self.steps)
            first_moves = sum(self._size(each, each) for each in self.steps)
            self._budget = TRACE_BYTES + self.parameter_bytes(step) + first_moves
        self._publish()

    def branch(self) -> "Recorder":
        """A silent copy, for steps that may be thrown away."""
        branch = Recorder()
        vars(branch).update(vars(self), steps=self.steps.copy(), _on_step=None)
        return branch

    def adopt(self, branch: "Recorder") -> None:
        vars(self).update(vars(branch), _on_step=self._on_step)
        self._publish()

    def parameter_bytes(self, step: Step) -> int:
        """The size of what a step shares with the one before if their centres are the same array."""
        return step.centers.nbytes

    def _size(self, step: Step, before: Step) -> int:
        shares_centers = before.centers is step.centers
        return step.rows.nbytes + step.labels.nbytes + (0 if shares_centers else self.parameter_bytes(step))

    def _publish(self) -> None:
        if self._on_step:
            self._on_step(self.steps.copy())

    def _thin(self) -> None:
        """Fold steps into runs of the stride, and widen the stride if that leaves little room."""
        thinned, group, covered = self.steps[: self._kept], [], 0
        for step in self.steps[self._kept :]:
            group.append(step)
            covered += 1 + step.skipped
            if covered >= self._stride or step is self.steps[-1]:
                thinned.append(_fold(group, covered))
                group, covered = [], 0
        self.steps = thinned
        self._spent = sum(self._size(step, before) for before, step in pairwise(thinned[self._kept - 1 :]))
        if self._spent > 0.75 * self._budget and len(thinned) > self._kept + 1:
            self._stride *= 2


def _step(kind: StepKind, centers: np.ndarray, cost: float, moves: Moves) -> Step:
    return Step(
        kind, centers, cost, moves.rows, moves.labels.astype(np.int8 if len(centers) <= 128 else np.int32)
    )


def _fold(steps: list[Step], covered: int) -> Step:
    """The last step, carrying the label changes of them all."""
    if len(steps) == 1:
        return steps[0]
    rows, latest = np.unique(np.concatenate([step.rows for step in reversed(steps)]), return_index=True)
    labels = np.concatenate([step.labels for step in reversed(steps)])[latest]
    return replace(steps[-1], rows=rows, labels=labels, skipped=covered - 1)
