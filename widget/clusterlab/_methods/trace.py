"""The replayable record of a k-means run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

StepKind = Literal["seed", "assign", "update", "relocate", "transfer", "arrive", "solve"]


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a run.

    Attributes
    ----------
    kind
        ``"seed"`` adds a centre, ``"assign"`` gives rows to centres, ``"update"`` moves centres to
        their rows, and ``"relocate"`` moves centres out of a local optimum. ``"transfer"`` moves rows
        one at a time with their centres following, ``"arrive"`` does so for rows that had no cluster,
        and ``"solve"`` gives the exact optimum with one more centre.
    centers
        The centres after the step. While seeding, only those picked so far.
    cost
        The summed loss after the step. NaN until every row has a cluster.
    rows, labels
        The rows that changed cluster in this step, and their new clusters. A relocation reassigns
        rows at once, and an update moves one only to fill an empty cluster.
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

    def taking(self, clusters: np.ndarray) -> Self:
        """With the parameters of these clusters, in this order."""
        return replace(self, centers=self.centers[clusters])


class Trace(tuple[Step, ...]):
    """The steps of a run, in order.

    Its arrays take at most 16 MiB plus twice the first assignment. Longer runs are folded evenly.
    """

    __slots__ = ()

    def labels_at(self, step: int) -> np.ndarray:
        """Every row's cluster after a step, or -1 before the first assignment."""
        n_rows = 1 + max(int(each.rows.max(initial=-1)) for each in self)
        if not n_rows:
            raise ValueError(
                "This trace has no labels: a run on a Dask array records only centres and costs."
            )
        return replay(self[: range(len(self))[step] + 1], n_rows)


def replay(steps: Sequence[Step], n_rows: int) -> np.ndarray:
    labels = np.full(n_rows, -1)
    for step in steps:
        labels[step.rows] = step.labels
    return labels
