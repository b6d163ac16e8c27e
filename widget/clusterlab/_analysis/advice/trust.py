"""How far to trust each cluster on screen, whatever made it."""

from functools import partial

import numpy as np

from clusterlab._analysis.clusterers.base import Clusterer
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.judged import judged_rows, judged_size, terrain_of
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._analysis.run import Run
from clusterlab._kernels.progress import portion
from clusterlab._methods.agreement import contingency_table
from clusterlab._methods.trust import Trust, by_neighbors, judge_clusters, measure_stability

_ENOUGH_ROWS = 40  # Of a cluster, to show a clear valley by well over three standard errors.


def trust_of(run: Run) -> Trust:
    return _judge(run.space, run.clustering, run.plan.clusterer)


def sample_size(space: FittedSpace, clustering: Clustering) -> int:
    """The chooser's, or some doublings of it if that would hold too little of the smallest cluster."""
    size = judged_size(space)
    needed = _ENOUGH_ROWS * space.n_rows / clustering.sizes.min(initial=space.n_rows)
    most = limits.TRUSTED_DOUBLINGS if size < space.n_rows else 0
    return size << int(np.clip(np.ceil(np.log2(needed / size)), 0, most))


@stage("Judging the clusters")
def _judge(space: FittedSpace, clustering: Clustering, method: Clusterer) -> Trust:
    if not clustering.count:
        return Trust(np.empty(0), np.empty(0), [], [])
    with quietly():
        judged = judged_rows(space, sample_size(space, clustering), 0)
        terrain, labels = terrain_of(judged.space), clustering.labels[judged.rows].astype(np.intp)
        is_methods = _are_unedited(clustering) & method.can_be_refitted
        stability = np.zeros(clustering.count)
        if not is_methods.all():
            with portion(0, 0):
                stability = measure_stability(labels, clustering.count, by_neighbors(terrain.points, labels))
        if is_methods.any():
            refit = partial(method.for_share(judged.share).refit, judged.space)
            stability = np.where(is_methods, measure_stability(labels, clustering.count, refit), stability)
        return judge_clusters(terrain, labels, stability)


def _are_unedited(clustering: Clustering) -> np.ndarray:
    """Whether each cluster is just as the method found it."""
    before = clustering.unedited or clustering
    shared = contingency_table(clustering.labels, before.labels, (clustering.count, before.count))
    return ((shared == clustering.sizes[:, None]) & (shared == before.sizes)).any(axis=1)
