"""A map that is not linear has no place for a centre, so each is drawn on a row: its *anchor*.

As a row number, it follows every frame and glide with no further message.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace, sample_rows
from clusterlab._analysis.maps.base import Layout
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.trace import Step, replay

_WORK = 2e9  # The multiply-adds of about a tenth of a second.
_CANDIDATE_LIMITS = 500, 5_000


def find_anchors(space: FittedSpace, layout: Layout, steps: Sequence[Step]) -> np.ndarray:
    """Steps x centres: the drawn row that is nearest to each, among its own rows once it has some.

    Rows and centres keep the numbers that the browser and the steps give them. -1 is for no centre.
    """
    drawn, width = np.arange(space.n_rows)[space.drawn], max(len(step.centers) for step in steps)
    anchors = np.full((len(steps), width), -1)
    if not width:
        return anchors
    candidates = np.flatnonzero(layout.is_placed[drawn])
    # Many rows are sampled, with one of each cluster so that no small one is missed.
    size = int(np.clip(_WORK / (anchors.size * space.width), *_CANDIDATE_LIMITS))
    firsts = np.unique(replay(steps, space.n_rows)[drawn[candidates]], return_index=True)[1]
    candidates = candidates[np.union1d(sample_rows(len(candidates), size), firsts)]
    positions, origin = drawn[candidates], 0.0 if sparse.issparse(space.matrix) else space.pca.mean
    rows = space.matrix[positions] - origin
    half_squares = np.asarray((rows.power(2) if sparse.issparse(rows) else rows**2).sum(axis=1)) / 2
    labels = np.full(space.n_rows, -1)
    for step, found in zip(steps, anchors, strict=True):
        checkpoint()
        labels[step.rows] = step.labels
        is_member = labels[positions, None] == np.arange(len(step.centers))
        remoteness = half_squares.reshape(-1, 1) - rows @ (step.centers - origin).T
        remoteness[~is_member & is_member.any(axis=0)] = np.inf
        found[: len(step.centers)] = candidates[remoteness.argmin(axis=0)]
    return anchors
