"""What every plot is given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.run import Run
from clusterlab._widgets.export.figures.palette import cluster_colors

MOST_VECTOR_MARKS = 5_000


@dataclass(frozen=True, eq=False)
class Content:
    run: Run
    colors: np.ndarray
    """RGBA by cluster. The last row serves label -1."""
    names: list[str]
    is_selected: np.ndarray
    """By prepared row. All True when nothing is selected."""
    numbers: Sequence[int]
    """What each cluster is called, which differs from its label if others are left out."""
    title: str


def content_of(run: Run) -> Content:
    is_selected, clusters = run.space.among_kept(run.state.selection), range(run.clustering.count)
    names = [run.naming.texts.get(cluster, f"Cluster {cluster}") for cluster in clusters]
    is_selected = is_selected if is_selected.any() else ~is_selected
    return Content(run, cluster_colors(run.colors), names, is_selected, clusters, run.space.summary)
