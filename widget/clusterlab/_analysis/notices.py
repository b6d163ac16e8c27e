"""What a run left out, sampled or approximated, as sentences."""

from collections.abc import Iterator

from clusterlab._analysis import limits
from clusterlab._analysis.run import Run
from clusterlab._methods.silhouette import SAMPLE_SIZE
from clusterlab._methods.trees import splits_tie

_EXACT = "Set exact=True to use every row."


def collect_notices(run: Run) -> list[str]:
    """The notices of the results that the run has so far."""
    return [*run.prepared.notices, *_doubts(run), *_approximations(run)]


def collect_warnings(run: Run) -> list[str]:
    """The notices that could change what a user concludes, which the widget shows in full."""
    return [*run.prepared.warnings, *_doubts(run)]


def _doubts(run: Run) -> Iterator[str]:
    if run.has("projection") and run.looks_like_distances:
        yield (
            "The data looks like a matrix of distances, but its rows are clustered as points. "
            "Pass the measurements instead."
        )
    if not run.has("clustering"):
        return
    clustering, method = run.clustering, run.settings.method
    if run.uses_suggestion and run.suggested == 1 and clustering.count > 1:
        yield "No clear cluster structure was found, so 2 clusters are shown as a starting point."
    if method != "labels" and clustering.count < run.n_clusters:
        yield f"The distinct rows allow only {clustering.count} of the {run.n_clusters} clusters asked for."
    if method == "tree" and splits_tie(run.tree.merges, clustering.count):
        yield f"The cut splits a tie: another choice of {clustering.count} clusters has the same height."
    if clustering.kmeans and not clustering.kmeans.converged:
        yield f"k-means stopped at max_iter={run.settings.max_iter} before it converged."


def _approximations(run: Run) -> Iterator[str]:
    settings = run.settings
    if run.prepared.n_rows > limits.DRAWN_ROWS:
        yield f"The plots draw a sample of {limits.DRAWN_ROWS:,} rows. Labels and selections cover every row."
    if settings.method == "kmeans" and settings.refine and run.is_sampled_past(limits.REFINE_ROWS):
        yield f"Refinement searches a sample of {limits.REFINE_ROWS:,} rows, then k-means fits all. {_EXACT}"
    if run.has("silhouettes") and run.silhouettes.error is not None:
        yield (
            f"Silhouettes are estimated for every row against a stratified sample of about "
            f"{SAMPLE_SIZE:,}; the mean's standard error is {run.silhouettes.error:.1g}. {_EXACT}"
        )
    if run.has("tree") and run.tree.micro_clusters:
        yield f"The tree is built over {run.tree.n_leaves:,} weighted k-means micro-clusters. {_EXACT}"
    if run.has("projection") and run.sweep_sample:
        yield f"The measures by k come from a sample of {run.sweep_sample:,} rows. {_EXACT}"
