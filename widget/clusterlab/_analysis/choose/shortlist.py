"""The search for suggestions in a space. It shares the sweep and the density with the panels."""

from clusterlab._analysis.choose import sweep
from clusterlab._analysis.core.neighbors import density_model
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import listening, stage
from clusterlab._kernels.progress import portion
from clusterlab._methods.suggest import Shortlist, search, search_sample_size


@stage("Looking for other clusterings")
def find_shortlist(space: FittedSpace, seed: int) -> Shortlist:
    size = space.n_rows if space.chosen.exact else search_sample_size(space.matrix)
    with listening(lambda _: None):  # What grows here is not what the panels are waiting for.
        with portion(0, 0.25):
            swept = sweep.of_kmeans(space)
        with portion(0.25, 1):
            return search(
                space.matrix, swept, lambda: density_model(space), sample_size=size, random_state=seed
            )
