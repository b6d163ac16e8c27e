"""Each row's silhouette, by cluster."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from clusterlab._widgets.export.figures.content import Content
from clusterlab._widgets.export.figures.legend import add_cluster_legend
from clusterlab._widgets.export.figures.palette import FADED

_MOST_BARS, _MOST_NUMBERS = 2_000, 25


def draw(figure: Figure, content: Content) -> None:
    axes, labels, measured = figure.subplots(), content.run.clustering.labels, content.run.silhouettes
    if len(content.names) < 2:
        raise ValueError(
            "The silhouette is undefined for fewer than two clusters, so there is nothing to draw."
        )
    top, middles = 0.0, []
    for cluster, color in enumerate(content.colors[:-1]):
        members = np.flatnonzero(labels == cluster)
        members = members[np.argsort(-measured.values[members], kind="stable")]
        ranks = np.linspace(0, len(members), min(len(members), _MOST_BARS) + 1).round().astype(int)
        ends = measured.values[members[np.minimum(ranks, len(members) - 1)]]
        # A bar that stands for several rows is strong if any of them is selected.
        is_strong = np.append(np.logical_or.reduceat(content.is_selected[members], ranks[:-1]), False)
        style: dict[str, Any] = {"step": "post", "color": color, "lw": 0}
        if not is_strong[:-1].all():
            axes.fill_betweenx(top + ranks, ends, alpha=FADED, **style)
        if is_strong.any():
            axes.fill_betweenx(top + ranks, ends * is_strong, **style)
        middles.append(top + len(members) / 2)
        top += len(members) + len(labels) * min(0.025, 0.2 / len(content.names))
    axes.axvline(measured.mean, color="black", linestyle="--", lw=1)
    every = -(-len(middles) // _MOST_NUMBERS)
    axes.set_yticks(middles[::every], map(str, range(0, len(middles), every)))
    axes.invert_yaxis()
    title = f"Silhouettes: mean {measured.mean:.3f}" + (", estimated" if measured.error else "")
    axes.set(title=title, xlabel="Silhouette", ylabel="Rows by cluster")
    add_cluster_legend(figure, content)
