"""Each row's silhouette, by cluster."""

import numpy as np
from matplotlib.figure import Figure

from clusterlab._widgets.export.figures.content import Content
from clusterlab._widgets.export.figures.legend import MOST_LEGEND_ENTRIES, add_legend

_MOST_BARS = 2_000


def draw(figure: Figure, content: Content) -> None:
    axes, labels, measured = figure.subplots(), content.run.clustering.labels, content.run.silhouettes
    if len(content.names) < 2:
        raise ValueError(
            "The silhouette is undefined for fewer than two clusters, so there is nothing to draw."
        )
    top, middles = 0.0, []
    for cluster, color in enumerate(content.colors[:-1]):
        values = np.sort(measured.values[labels == cluster])[::-1]
        ranks = np.linspace(0, len(values), min(len(values), _MOST_BARS) + 1)
        ends = values[np.minimum(ranks.astype(int), len(values) - 1)]
        axes.fill_betweenx(top + ranks, ends, step="post", color=color, lw=0)
        middles.append(top + len(values) / 2)
        top += len(values) + len(labels) * min(0.025, 0.2 / len(content.names))
    axes.axvline(measured.mean, color="black", linestyle="--", lw=1)
    every = -(-len(middles) // MOST_LEGEND_ENTRIES)
    axes.set_yticks(middles[::every], map(str, range(0, len(middles), every)))
    axes.invert_yaxis()
    title = f"Silhouettes: mean {measured.mean:.3f}" + (", estimated" if measured.error else "")
    axes.set(title=title, xlabel="Silhouette", ylabel="Rows by cluster")
    add_legend(figure, content.colors, content.names, labels, "Noise")
