"""The replayable record of a k-means run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

StepKind = Literal["seed", "assign", "update", "relocate"]


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a run.

    Attributes
    ----------
    kind
        ``"seed"`` adds a centre, ``"assign"`` gives rows to centres, ``"update"`` moves centres to
        their rows, and ``"relocate"`` moves centres out of a local optimum.
    centers
        The centres after the step. While seeding, only those picked so far.
    cost
        The summed loss after the step. NaN while seeding, when no row has a cluster.
    rows, labels
        The rows that changed cluster in this step, and their new clusters.
    picked
        The row that a seeding step chose, or None.
    skipped
        How many earlier steps were folded into this one to keep the trace within its size.
    """

    kind: StepKind
    centers: np.ndarray
    cost: float
    rows: np.ndarray
    labels: np.ndarray
    picked: int | None = None
    skipped: int = 0


class Trace(tuple[Step, ...]):
    """The steps of a run, in order."""

    __slots__ = ()

    def labels_at(self, step: int) -> np.ndarray:
        """Every row's cluster after a step, or -1 before the first assignment."""
        return replay(self[: range(len(self))[step] + 1], max(len(step.rows) for step in self))


def replay(steps: Sequence[Step], n_rows: int) -> np.ndarray:
    labels = np.full(n_rows, -1)
    for step in steps:
        labels[step.rows] = step.labels
    return labels
