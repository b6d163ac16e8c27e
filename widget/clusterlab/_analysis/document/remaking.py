"""Making edits again by their rows, on clusters that may have changed. It computes in the calling thread."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clusterlab._analysis import editing
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.stages import if_ready, quietly
from clusterlab._analysis.identity.names import INTACT
from clusterlab._analysis.identity.outcome import Outcome, choose_colors
from clusterlab._analysis.run import Run


def settle(run: Run) -> Run:
    """The run with its outcome, as the worker would commit it."""
    if if_ready(lambda: run.outcome):
        return run
    with quietly():
        clustering, plan = run.plan.find_clusters(), run.plan
        colors, _ = choose_colors(run.settled, run.space, clustering)
        if run.first_coloring and not run.settled:
            colors = run.first_coloring.colors_for(run.space, clustering)
        return replace(run, committed=Outcome(plan.id, plan.title, run.space, clustering, colors))


def remake(run: Run, edits: Sequence[Edit]) -> tuple[Run, list[Edit]]:
    """The run with those of these further edits that still apply, and the others."""
    lost = []
    for edit in editing.by_hand(edits):
        try:
            made = make_again(settle(run), edit)
        except Exception:  # If the method itself fails, the worker reports that.
            made = None
        run = run.having(edits=made.state.edits, n_discarded=0) if made else run
        lost += [] if made else [edit]
    return run, lost


def make_again(run: Run, edit: Edit) -> Run | None:
    """None unless the edit's rows are, nearly, as many clusters as they were."""
    if edit.kind == "make_cluster":
        return editing.make_cluster(run, edit.rows, edit.call)
    clustering, rows = run.clustering, run.space.among_kept(edit.rows)
    shared = np.bincount(clustering.labels[rows] + 1, minlength=clustering.count + 1)[1:]
    inside = np.flatnonzero(shared >= INTACT * clustering.sizes).tolist()
    if len(inside) != len(edit.clusters) or shared[inside].sum() < INTACT * rows.sum():
        return None
    if edit.kind == "merge":
        return editing.merge(run, inside, edit.call)
    return editing.split(run, inside[0], edit.n_clusters, edit.call)
