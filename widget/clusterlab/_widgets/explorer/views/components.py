"""The principal components, and the choice of the scatter's axes."""

from typing import Any, TypedDict

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.maps.linear import LinearMap, can_be_axis
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import number

LOADINGS, OFFERED_COLUMNS = 12, 200


class Components(TypedDict):
    """Each loading is a column's label, and its weight in each component."""

    names: list[str]
    ratios: list[float]
    loadings: list[tuple[str, list[float]]]
    nColumns: int
    axes: list[str]
    axisChoices: list[str]
    isChosen: bool


def components(space: FittedSpace, axes: Any) -> Components:
    pca, labels = space.pca, [feature.label for feature in space.coordinates.features]
    listed = np.sort(np.argsort(-np.abs(pca.components[:3]).max(axis=0), kind="stable")[:LOADINGS])
    # A column may itself be called "PC1". Components answer to either case.
    names = [f"PC{i}" if f"PC{i}" not in labels else f"pc{i}" for i in range(1, len(pca.components) + 1)]
    columns, by_kind = space.source.columns, {"component": names, "column": labels}
    chosen = [
        by_kind[axis.kind][axis.index] if axis.kind in by_kind else columns[axis.index].label
        for axis in LinearMap(axes).choices(space)
    ]
    unclustered = (
        [each.label for each in columns if can_be_axis(each)] if len(columns) <= OFFERED_COLUMNS else []
    )
    offered = [labels[index] for index in listed] if len(labels) > OFFERED_COLUMNS else labels
    return Components(
        names=names,
        ratios=[number(ratio) or 0.0 for ratio in pca.explained_variance_ratio],
        loadings=[(labels[index], pca.components[:, index].tolist()) for index in listed],
        nColumns=len(labels),
        axes=chosen,
        axisChoices=list(dict.fromkeys([*names, *offered, *unclustered, *chosen])),
        isChosen=axes is not None,
    )


VIEWS = [
    View(
        "_components",
        lambda run: (run.space, run.state.options["axes"]),
        components,
        "components",
        is_tab=True,
    )
]
