"""The search for suggestions in a space. It shares the sweep and the density with the panels."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from clusterlab._analysis.choose import sweep
from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.clusterers.base import Clusterer
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._kernels.progress import portion
from clusterlab._methods.suggest import Pick, Shortlist, search, search_sample_size
from clusterlab._methods.suggest.search import Proposal


@stage("Looking for other clusterings")
def find_shortlist(space: FittedSpace, seed: int) -> Shortlist:
    size = space.n_rows if space.chosen.exact else search_sample_size(space.matrix)
    with quietly():
        with portion(0, 0.25):
            swept = sweep.of_kmeans(space)
        with portion(0.25, 1):
            return search(space.matrix, swept, partial(_propose, space), sample_size=size, random_state=seed)


def clusterer_of(pick: Pick) -> Clusterer:
    """The options that the pick does not name have their defaults, as they had in the search."""
    options = dict(pick.settings)
    return CLUSTERERS[options.pop("method")](**options)


def _propose(space: FittedSpace, rows: np.ndarray, counts: list[int]) -> Iterator[Proposal]:
    for at, (name, kind) in enumerate(CLUSTERERS.items()):
        with portion(at / len(CLUSTERERS), (at + 1) / len(CLUSTERERS)):
            found = list(kind.candidates(space, rows, counts))
        for each in found:
            finding = f"{kind(**each.options).subject} finds {each.finds}"
            yield {"method": name} | each.options, each.labels, finding, each.bic, each.icl
