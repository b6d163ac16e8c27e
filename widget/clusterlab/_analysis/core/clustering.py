"""One partition of the kept rows. Other code asks it what it has, never which method made it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.limits import check_cluster_limit
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.tree import Tree
from clusterlab._arrays import group_means, row_spans
from clusterlab._findings import Finding
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.trace import Step, Trace
from clusterlab._model.predictors import Predictor


@dataclass(frozen=True, eq=False)
class Clustering:
    labels: np.ndarray
    """From 0 up, with -1 for noise. There may be no cluster at all."""
    centers: np.ndarray
    """In the clustered space."""
    inertia: float
    numbers: np.ndarray
    """The number here of each cluster as its method numbered it."""
    trace: Trace | None = None
    """The steps that led here, in the method's own numbers."""
    converged: bool = True
    restart_costs: Sequence[float] = ()
    tree: Tree | None = None
    """The tree of which this is a cut."""
    predictor: Predictor | None = None
    """Labels new rows in the method's own numbers. Without one, they follow sample rows of the clusters."""
    row_values: Mapping[str, np.ndarray] = field(default_factory=dict)
    """A further number for each row, by the name of its column in ``to_frame``, such as "probability"."""
    findings: Sequence[Finding] = ()
    """What could change the user's conclusion."""
    notes: Sequence[str] = ()
    unedited: "Clustering | None" = None
    """The method's own result, if the user has edited it into this one."""

    @property
    def count(self) -> int:
        return len(self.centers)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels + 1, minlength=self.count + 1)[1:]

    def numbered_along(self, space: FittedSpace) -> "Clustering":
        """Number the clusters along the first component, so that numbers do not depend on the seed."""
        places = (self.centers - self.centers.sum(axis=0) / max(1, self.count)) @ space.pca.components[0]
        order = np.lexsort((*self.centers.T[:8][::-1], places))
        numbers = np.argsort(order).astype(np.int16)
        labels = renumber(numbers, self.labels)
        return replace(self, labels=labels, centers=self.centers[order], numbers=numbers)

    def renumbered_trace(self) -> Trace | None:
        """The steps with this clustering's numbers. Seeding steps keep their centres in pick order."""
        if self.trace is None:
            return None
        numbers = self.numbers_in(self.trace)
        order = np.argsort(numbers)
        return Trace(
            replace(step.taking(order[: len(step.centers)]), labels=numbers[step.labels])
            if step.kind != "seed" and len(step.centers) >= self.count
            else step
            for step in self.trace
        )

    def numbers_in(self, steps: Sequence[Step]) -> np.ndarray:
        """``numbers``, extended to centres that the run dropped for want of distinct rows."""
        most_centers = max(len(step.centers) for step in steps)
        return np.concatenate([self.numbers, np.arange(self.count, most_centers)])


def renumber(numbers: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """``numbers[labels]``, in which noise stays noise."""
    return np.append(numbers, np.int16(-1))[labels]


def from_labels(space: FittedSpace, labels: np.ndarray, **extras: Any) -> Clustering:
    """From any whole numbers, of which the negative ones are noise. The centres are the clusters' means."""
    used = np.unique(labels[labels >= 0])
    check_cluster_limit(len(used))
    labels = np.where(labels < 0, -1, np.searchsorted(used, labels)).astype(np.int16)
    centers = group_means(space.matrix, labels, len(used))
    inertia = squared_error(space.matrix, labels, centers) if len(used) else 0.0
    return Clustering(labels, centers, inertia, np.arange(len(used), dtype=np.int16), **extras)


def squared_error(matrix: Matrix, labels: np.ndarray, centers: np.ndarray) -> float:
    if sparse.issparse(matrix):
        return sum(_sparse_error(matrix[labels == label], center) for label, center in enumerate(centers))
    total = 0.0
    for span in row_spans(*matrix.shape):
        errors = matrix[span] - centers[labels[span]]
        total += np.vecdot(errors, errors)[labels[span] >= 0].sum()
    return float(total)


def _sparse_error(members: Matrix, center: np.ndarray) -> float:
    # Stored values and implicit zeros are summed apart: expanding the square would lose large offsets.
    zeros = members.shape[0] - np.bincount(members.indices, minlength=len(center))
    return float(np.square(members.data - center[members.indices]).sum() + zeros @ np.square(center))
