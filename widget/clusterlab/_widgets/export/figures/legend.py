"""The keys to the colours. A figure grows to hold them, so none is ever cut short."""

from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from clusterlab._analysis.describe.color_by import ColumnColors
from clusterlab._widgets.export.figures.content import Content
from clusterlab._widgets.export.figures.palette import (
    SHADE_MAP,
    category_colors,
    cluster_colors,
    shade_colors,
)
from clusterlab._widgets.export.figures.text import inches_for, plain

_FONT_SIZE, _ENTRIES_IN_COLUMN, _LONGEST_NAME = 8, 25, 40
_MARK_INCHES = 0.4


def add_cluster_legend(figure: Figure, content: Content) -> None:
    """Plots mark clusters by number, so a name comes with its number."""
    texts, grouping = content.run.naming.texts, content.run.grouping
    if grouping and len(content.names) > _ENTRIES_IN_COLUMN:
        colors, labels = (
            cluster_colors(range(grouping.count)),
            grouping.labels[content.run.space.prepared.rows],
        )
        return _add_legend(figure, colors, [*grouping.texts("Group {}"), "Noise"], labels)
    names = [f"{at} {name}" if at in texts else name for at, name in enumerate(content.names)]
    return _add_legend(figure, content.colors, [*names, "Noise"], content.run.clustering.labels)


def add_column_key(figure: Figure, axes: Any, column: ColumnColors) -> None:
    if not column.is_continuous:
        _add_legend(figure, colors_of(column), [*column.levels, column.rest], column.codes, column.label)
        return
    n_missing = np.count_nonzero(column.codes < 0)
    label = plain(column.label) + (f" (grey: {n_missing:,} missing)" if n_missing else "")
    bar = figure.colorbar(ScalarMappable(cmap=SHADE_MAP), ax=axes, label=label, shrink=0.7)
    bar.set_ticks([0, 1], labels=column.levels)


def colors_of(column: ColumnColors) -> np.ndarray:
    return shade_colors() if column.is_continuous else category_colors(len(column.levels))


def _add_legend(
    figure: Figure, colors: np.ndarray, names: list[str], labels: np.ndarray, title: str | None = None
) -> None:
    """The last colour and name serve label -1, and are listed only if some row has it."""
    sizes = np.roll(np.bincount(labels + 1, minlength=len(names)), -1)
    listed = range(len(names) - (sizes[-1] == 0))
    # A leading "_" would hide an entry.
    texts = [f" {plain(names[at], _LONGEST_NAME)} ({sizes[at]:,})" for at in listed]
    n_columns = -(-len(texts) // _ENTRIES_IN_COLUMN)
    figure.set_figwidth(figure.get_figwidth() + n_columns * (inches_for(texts, _FONT_SIZE) + _MARK_INCHES))
    figure.legend(
        [Line2D([], [], marker="o", linestyle="", color=colors[at]) for at in listed],
        texts,
        title=title and plain(title, _LONGEST_NAME),
        # A second legend goes beside the first, on the other side of the plot.
        loc="outside left upper" if figure.legends else "outside right upper",
        ncols=n_columns,
        alignment="left",
        frameon=False,
        fontsize=_FONT_SIZE,
        title_fontsize=_FONT_SIZE + 1,
        handletextpad=0,
        columnspacing=0.5,
    )
