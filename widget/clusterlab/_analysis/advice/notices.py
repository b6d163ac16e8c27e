"""What a run left out, sampled or approximated, as sentences. Only results that are ready have a say."""

from collections.abc import Collection, Iterator

import numpy as np

from clusterlab._analysis.advice.advise import advise
from clusterlab._analysis.advice.suggestions import find_better
from clusterlab._analysis.choose import sweep
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.limits import FOR_EVERY_ROW
from clusterlab._analysis.core.stages import if_ready
from clusterlab._analysis.editing import describe_edits
from clusterlab._analysis.run import Run
from clusterlab._methods.silhouette import SAMPLE_SIZE
from clusterlab._tables.wording import count


def collect_notes(run: Run) -> list[str]:
    return [*run.space.prepared.notices, *run.space.measured.notes, *_approximations(run)]


def collect_notices(run: Run) -> list[str]:
    """The findings and the notes together."""
    findings = [finding.text for finding in if_ready(lambda: advise(run)) or ()]
    return [*findings, *run.remarks, *describe_edits(run), *collect_notes(run)]


def make_ready(run: Run, panels: Collection[str]) -> list[object]:
    """Compute the results that have a say. The measures by k, the cards and the verdicts have none."""
    results: list[object] = [find_better(run), advise(run), run.plan.quick_map.layout, run.plan.map.layout]
    results += [run.silhouettes] if "silhouette" in panels else []
    return results + ([run.plan.tree] if "dendrogram" in panels else [])


def _approximations(run: Run) -> Iterator[str]:
    if run.space.n_rows > limits.DRAWN_ROWS:
        yield f"The plots draw a sample of {limits.DRAWN_ROWS:,} rows. Labels and selections cover every row."
    if layout := if_ready(lambda: run.plan.map.layout):
        yield from layout.notes
        if n_hidden := int(np.count_nonzero(~layout.is_placed)):
            yield f"The scatter leaves out {count(n_hidden, 'clustered row')} with no place on its axes."
    if clustering := if_ready(lambda: run.clustering):
        yield from clustering.notes
        if clustering.count and (n_noise := int(np.count_nonzero(clustering.labels < 0))):
            yield f"Noise: {count(n_noise, 'row')} in no cluster, in grey, with label -1 and no silhouette."
    if (silhouettes := if_ready(lambda: run.silhouettes)) and silhouettes.error is not None:
        yield (
            f"Silhouettes are estimated for every row against a stratified sample of about "
            f"{SAMPLE_SIZE:,}; the mean's standard error is {silhouettes.error:.1g}. {FOR_EVERY_ROW}"
        )
    if tree := if_ready(lambda: run.plan.tree):
        yield from tree.notes
    if if_ready(lambda: run.plan.quick_map.layout) and (size := sweep.sample_size(run.space)):
        yield f"The measures by k come from a sample of {size:,} rows. {FOR_EVERY_ROW}"
