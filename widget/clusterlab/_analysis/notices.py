"""What a run left out, sampled or approximated, as sentences. Only results that are ready have a say."""

from collections.abc import Iterator

import numpy as np

from clusterlab._analysis import limits, sweep
from clusterlab._analysis.limits import FOR_EVERY_ROW
from clusterlab._analysis.run import Run
from clusterlab._analysis.space import FittedSpace
from clusterlab._analysis.stages import if_ready, stage
from clusterlab._methods.distance_matrices import looks_like_distances
from clusterlab._methods.silhouette import SAMPLE_SIZE
from clusterlab._tables.wording import count


def collect_notices(run: Run) -> list[str]:
    return [*run.space.prepared.notices, *_doubts(run), *_approximations(run)]


def collect_warnings(run: Run) -> list[str]:
    """The notices that could change what a user concludes, which the widget shows in full."""
    return [*run.space.prepared.warnings, *_doubts(run)]


def _doubts(run: Run) -> Iterator[str]:
    if if_ready(lambda: run.layout) and _holds_distances(run.space):
        yield (
            "The data looks like a matrix of distances, but its rows are clustered as points. "
            "Pass the measurements instead."
        )
    outcome = if_ready(lambda: run.outcome)
    if outcome is None or outcome.error:
        return
    found, asked = outcome.clustering.count, run.clusterer.count
    if run.state.clusterer.count == "auto" and sweep.suggested(run.space) == 1 and found > 1:
        yield "No clear cluster structure was found, so 2 clusters are shown as a starting point."
    if not found:
        yield f"{outcome.title} found no clusters: every row is noise. Try other values of its parameters."
    elif isinstance(asked, int) and found < asked:
        is_ours = outcome.clustering.trace or outcome.clustering.tree
        cause = "The distinct rows allow" if is_ours else f"{outcome.title} found"
        yield f"{cause} only {found} of the {asked} clusters asked for."
    yield from outcome.clustering.doubts


def _approximations(run: Run) -> Iterator[str]:
    if run.space.n_rows > limits.DRAWN_ROWS:
        yield f"The plots draw a sample of {limits.DRAWN_ROWS:,} rows. Labels and selections cover every row."
    if clustering := if_ready(lambda: run.clustering):
        yield from clustering.notes
        if clustering.count and (n_noise := int(np.count_nonzero(clustering.labels < 0))):
            yield f"Noise: {count(n_noise, 'row')} in no cluster, in grey, with label -1 and no silhouette."
    if (silhouettes := if_ready(lambda: run.silhouettes)) and silhouettes.error is not None:
        yield (
            f"Silhouettes are estimated for every row against a stratified sample of about "
            f"{SAMPLE_SIZE:,}; the mean's standard error is {silhouettes.error:.1g}. {FOR_EVERY_ROW}"
        )
    if (tree := if_ready(lambda: run.tree)) and tree.micro_clusters:
        yield f"The tree is built over {tree.n_leaves:,} weighted k-means micro-clusters. {FOR_EVERY_ROW}"
    if if_ready(lambda: run.layout) and (size := sweep.sample_size(run.space)):
        yield f"The measures by k come from a sample of {size:,} rows. {FOR_EVERY_ROW}"


@stage(None)
def _holds_distances(space: FittedSpace) -> bool:
    is_square = space.n_rows == len(space.prepared.columns)
    return is_square and looks_like_distances(space.prepared.original_rows(slice(None)))
