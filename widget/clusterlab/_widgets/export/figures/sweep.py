"""The measures by k."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from clusterlab._widgets.export.figures.content import Content
from clusterlab._widgets.export.figures.palette import FADED, NEUTRAL, PALETTE


def draw(figure: Figure, content: Content) -> None:
    sweep = content.run.plan.sweep
    measures = dict([sweep.first_measure]) | {"Silhouette": sweep.silhouette}
    measures |= {"Gap": sweep.gap, "Stability": sweep.stability}
    measures = {name: values for name, values in measures.items() if not np.isnan(values).all()} or measures
    bands = figure.subplots(len(measures), sharex=True, squeeze=False)[:, 0]
    is_candidate = np.isin(sweep.n_clusters, sweep.candidates)
    for axes, (name, values) in zip(bands, measures.items(), strict=True):
        shown = axes.axvline(len(content.names), color=PALETTE[0], alpha=FADED, lw=12)
        axes.plot(sweep.n_clusters, values, ".-", color=NEUTRAL)
        (marks,) = axes.plot(sweep.n_clusters[is_candidate], values[is_candidate], "o", color=PALETTE[0])
        axes.set_ylabel(name)
    bands[0].set_title(f"Choosing k: {sweep.method}")
    bands[-1].set_xlabel("Number of clusters")
    bands[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.align_ylabels()
    figure.legend([shown, marks], ["Shown", "Candidate"], loc="outside right upper", frameon=False)
