"""The explorer's plots as files, drawn by Matplotlib so that no browser is needed."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from clusterlab._analysis.run import Run
from clusterlab._methods.inputs import check_choice
from clusterlab._widgets.export.figures import dendrogram, heatmap, scatter, silhouette, sweep
from clusterlab._widgets.export.figures.content import Content
from clusterlab._widgets.export.figures.palette import cluster_colors

PLOTS: dict[str, Callable[[Figure, Content], None]] = {
    "scatter": scatter.draw,
    "silhouette": silhouette.draw,
    "dendrogram": dendrogram.draw,
    "sweep": sweep.draw,
    "heatmap": heatmap.draw,
}
"""By panel. Each draws on an empty figure, which it may resize."""

FORMATS = (".svg", ".png", ".pdf")
_STYLE: Any = {
    "text.parse_math": False,  # A dollar sign in a column's name is a dollar sign.
    "text.usetex": False,
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
}


def check_request(path: str | PathLike[str], panel: str) -> None:
    check_choice(panel, "panel", PLOTS)
    if Path(path).suffix.lower() not in FORMATS:
        raise ValueError(f"The path must end in {', '.join(FORMATS)}, but it is {str(path)!r}.")


def save(path: str | PathLike[str], panel: str, run: Run) -> None:
    is_selected, slots = run.space.among_kept(run.state.selection), run.outcome.colors
    names = [run.naming.texts.get(cluster, f"Cluster {cluster}") for cluster in range(len(slots))]
    content = Content(run, cluster_colors(slots), names, is_selected if is_selected.any() else ~is_selected)
    with rc_context(_STYLE):
        figure = Figure(figsize=(7.5, 4.8), layout="constrained")
        PLOTS[panel](figure, content)
        figure.savefig(path, dpi=200)
