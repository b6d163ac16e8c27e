"""What ``map="auto"`` means: PCA, unless the clusters overlap there and lie apart on the neighbour map."""

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.judged import judged_rows, judged_size
from clusterlab._analysis.core.neighbors import map_neighbors
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._analysis.maps.base import LINEAR_MAP
from clusterlab._analysis.maps.faithfulness import N_NEIGHBORS
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.neighbors import find_neighbors

NAME = "auto"

_MIXED = 0.2  # With fewer strangers among a row's neighbours, readable axes are worth more.


@stage("Choosing the map")
def choose_map(space: FittedSpace, clustering: Clustering) -> str:
    """The neighbour map must halve the mixing. Clusters too small to be a row's neighbours always mix."""
    judged = judged_rows(space, judged_size(space), 0)
    labels = clustering.labels[judged.rows]
    is_clustered = labels >= 0
    if clustering.count < 2 or is_clustered.sum() <= N_NEIGHBORS * clustering.count:
        return LINEAR_MAP

    def mixing(points: np.ndarray) -> float:
        nearest, own = (
            find_neighbors(as_matrix(points[is_clustered]), N_NEIGHBORS).indices,
            labels[is_clustered],
        )
        return float(np.mean(own[nearest] != own[:, None]))

    if (on_pca := mixing(space.pca.scores[judged.rows])) < _MIXED:
        return LINEAR_MAP
    with quietly():
        return "neighbors" if mixing(map_neighbors(judged.space).points) < on_pca / 2 else LINEAR_MAP
