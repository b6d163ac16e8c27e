"""The key to the colours."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from clusterlab._widgets.export.figures.text import plain

MOST_LEGEND_ENTRIES = 25


def add_legend(figure: Figure, colors: np.ndarray, names: list[str], labels: np.ndarray, rest: str) -> None:
    n_rest, *sizes = np.bincount(labels + 1, minlength=len(names) + 1)
    entries = [*zip(colors, names, sizes, strict=False)][:MOST_LEGEND_ENTRIES]
    entries += [(colors[-1], rest, n_rest)] if n_rest else []
    figure.legend(
        [Line2D([], [], marker="o", linestyle="", color=color) for color, _, _ in entries],
        [f" {plain(name, 30)} ({size:,})" for _, name, size in entries],  # A leading "_" would hide it.
        loc="outside right upper",
        frameon=False,
        fontsize=8,
    )
