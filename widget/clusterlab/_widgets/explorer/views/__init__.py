"""The explorer's views. They are computed in this order, which is that in which people use them."""

from typing import Any

from clusterlab._widgets.explorer import tools
from clusterlab._widgets.explorer.views import (
    clusters,
    columns,
    compare,
    components,
    dendrogram,
    edits,
    export,
    heatmap,
    leaf_names,
    maps,
    notices,
    rows,
    scatter,
    selection,
    silhouettes,
    steps,
    suggestions,
    sweep,
    trust,
)

VIEWS: list[Any] = [
    *scatter.VIEWS,
    *selection.VIEWS,
    *columns.VIEWS,
    notices.NOTES,
    *edits.VIEWS,
    *steps.VIEWS,
    maps.ANCHORS,
    clusters.NAMES,
    *silhouettes.VIEWS,
    notices.FINDINGS,
    *dendrogram.VIEWS,
    *leaf_names.VIEWS,
    *tools.VIEWS,
    *heatmap.VIEWS,
    *rows.VIEWS,
    *components.VIEWS,
    *export.VIEWS,
    *compare.VIEWS,
    *suggestions.VIEWS,
    *sweep.VIEWS,
    clusters.CARDS,  # They are open from the start, so they must not hold up any plot.
    *maps.LAST,
    trust.VIEW,
    suggestions.SEARCH,
]
