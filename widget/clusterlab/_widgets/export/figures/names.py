"""Names that stand on the map: the groups' if they have any, and otherwise the clusters'."""

from typing import Any

import numpy as np

from clusterlab._analysis.run import Run
from clusterlab._widgets.export.figures.content import Content
from clusterlab._widgets.export.figures.text import plain

_LONGEST_NAME, _DARKENED = 32, 0.65
_PLACES = [
    (0, -11, "center", "top"),
    (0, 11, "center", "bottom"),
    (11, 0, "left", "center"),
    (-11, 0, "right", "center"),
]
"""Around a centre, best first: the offset in points, and the alignment."""


def add_names(axes: Any, content: Content, centers: np.ndarray, is_on_centers: bool) -> None:
    """Larger ones come first, and one that finds no free place is left to the legend."""
    if not (named := _named_places(content.run, centers)):
        return
    axes.figure.draw_without_rendering()
    taken: list[Any] = []
    for _, text, place, cluster in sorted(named, key=lambda each: -each[0]):
        for across, up, horizontal, vertical in [(0, 0, "center", "center")] * is_on_centers + _PLACES:
            label = axes.annotate(
                plain(text, _LONGEST_NAME),
                place,
                (across, up),
                textcoords="offset points",
                ha=horizontal,
                va=vertical,
                fontsize=8,
                fontweight="bold",
                color=_DARKENED * content.colors[cluster, :3],
                in_layout=False,
                bbox={"boxstyle": "round,pad=0.12", "fc": "white", "alpha": 0.75, "lw": 0},
            )
            box = label.get_window_extent().padded(2)
            if not box.count_overlaps(taken) and axes.bbox.count_contains(box.corners()) == 4:
                taken.append(box)
                break
            label.remove()


def _named_places(run: Run, centers: np.ndarray) -> list[tuple[int, str, np.ndarray, int]]:
    """The size, the text and the place of each, and the cluster whose colour it has."""
    sizes, grouping = run.clustering.sizes, run.grouping
    if not (grouping and grouping.naming.names):
        return [(sizes[at], text, centers[at], at) for at, text in run.naming.texts.items()]
    named = []
    for group, text in grouping.naming.texts.items():
        own = np.flatnonzero(grouping.of_clusters == group)
        # A group may lie in several islands, and its mean between them.
        costs = np.linalg.norm(centers[own, None] - centers[own], axis=2) @ sizes[own]
        named.append((sizes[own].sum(), text, centers[own[costs.argmin()]], own[0]))
    return named
