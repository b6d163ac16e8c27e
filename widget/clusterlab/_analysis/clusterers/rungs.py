"""Quick k-means at rising counts, each from the centres of the one below. Mixtures start from them too."""

import numpy as np

from clusterlab._analysis.core.judged import terrain_of
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.core.subspace import DistinctSpace
from clusterlab._methods.choose import FIRST_REACH, count_below
from clusterlab._methods.kmeans import Rows, prepare
from clusterlab._methods.sweep.ladder import Effort, climb

_REFINED_WORK = 2**19  # Values times centres. One of many is easily misplaced, and here cheaply moved.
_WIDE = 128  # In fewer columns the components would save little.


@stage("Trying k-means")
def rung(space: FittedSpace, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels and the centres."""
    start = rung(space, below)[1] if (below := count_below(count)) > 1 else None
    is_refined = count > FIRST_REACH and space.matrix.size * count <= _REFINED_WORK
    effort = Effort.REFINED if is_refined else Effort.CAREFUL
    found = next(climb(_packed(space), [count], np.random.default_rng(count), effort, start))
    return found.labels.astype(np.int16), found.centers


@stage(None)
def _packed(space: FittedSpace) -> Rows:
    """Wide rows go by their leading components, which hold what k-means can find. They get no mixtures."""
    if space.width > _WIDE and isinstance(space, DistinctSpace):
        return prepare(terrain_of(space).points)
    return prepare(space.matrix)
