"""One cluster described against another, rather than against the rest."""

from dataclasses import replace

import numpy as np

from clusterlab._analysis.core.clustering import Clustering, from_labels
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage


@stage("Comparing the clusters")
def set_against(
    space: FittedSpace, clustering: Clustering, one: int, other: int
) -> tuple[FittedSpace, Clustering]:
    """The rows of the two alone, with ``one`` as cluster 0. To describe that is to contrast them."""
    labels = space.for_input_rows(clustering.labels, -1)
    others = tuple(np.flatnonzero((labels != one) & (labels != other)).tolist())
    within = replace(
        space.settled, data=space.data.with_own_cache(), set_aside=others, n_components=None
    ).fit()
    return within, from_labels(within, (labels[within.prepared.rows] == other).astype(int))
