"""The settings as the browser shows them. They are sent at once, before the receipt of a change."""

from dataclasses import replace
from typing import Literal, TypedDict

from clusterlab._analysis.choose import auto, sweep
from clusterlab._analysis.clusterers import name_of
from clusterlab._analysis.clusterers.base import Clusterer
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.controls import Control, menu
from clusterlab._analysis.core.data import EXAMPLES
from clusterlab._analysis.core.measured import is_offered
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import if_ready
from clusterlab._analysis.run import Run
from clusterlab._methods.distances import DISTANCES
from clusterlab._tables import SCALINGS, TRANSFORMS
from clusterlab._widgets.explorer.tools import TOOLS

LISTED_COLUMNS = 200
_GAPS = {"drop": "Set the row aside", "median": "Fill with the median"}

_CURVE_LENGTHS = range(12, 10_000)  # Fewer columns are seldom a series, and more are genes or words.


class SettingValues(TypedDict):
    """The settings that have controls of their own."""

    n_clusters: int | Literal["auto"]
    method: str
    map: str
    linkage: str | None
    color_by: str | None
    tool: str | None
    n_groups: int | None


class MethodInfo(TypedDict):
    """With ``hasCount`` it is asked for a number of clusters. With ``takesCount`` the slider can move."""

    name: str
    label: str
    isCut: bool
    hasCount: bool
    takesCount: bool


class Settings(TypedDict):
    """There are no ``colorChoices`` when they are too many to list. With ``example``, the picker shows.

    ``run`` names the outcome of these settings, once there is one. The dendrogram is the ``cutter``'s.
    """

    run: str | None
    isProvisional: bool
    values: SettingValues
    controls: list[Control]
    methods: list[MethodInfo]
    cutter: str
    maps: list[tuple[str, str]]
    tools: list[tuple[str, str]]
    summary: str
    maxClusters: int
    example: str | None
    examples: list[str]
    canUndo: bool
    colorChoices: list[str] | None


def describe_settings(run: Run, can_undo: bool) -> Settings:
    state, source, prepared = run.state, run.space.source, run.space.prepared
    is_listed, shown = len(source.columns) <= LISTED_COLUMNS, run.plan.chosen_so_far
    best = if_ready(lambda: run.plan.chosen) if run.plan.searches else None
    return Settings(
        run=if_ready(lambda: run.outcome.id),
        isProvisional=bool(run.plan.searches and run.committed and run.committed.is_provisional),
        values=SettingValues(
            n_clusters=state.options["n_clusters"],
            method=state.method if run.plan.searches else name_of(shown),
            map=state.map if run.plan.chooses_map else run.plan.map.name,
            linkage=run.plan.tree_method(shown).shown_linkage,
            color_by=None if state.color_by is None else source.column(state.color_by).label,
            tool=state.tool,
            n_groups=state.n_groups,
        ),
        controls=list_controls(run),
        methods=[
            _describe_method(auto.NAME, f"{auto.LABEL}: {best.label}" if best else auto.LABEL, shown),
            *(_describe_method(name, each.label, each) for name, each in state.offered_methods.items()),
        ],
        cutter=name_of(run.plan.tree_method(shown)),
        maps=[(name, each.label) for name, each in state.offered_maps.items() if each.suits(run.space)],
        tools=[(name, tool.label) for name, tool in TOOLS.items()],
        summary=run.space.summary,
        maxClusters=min(limits.MAX_CLUSTERS, prepared.n_rows),
        example=run.space.data.example,
        examples=list(EXAMPLES),
        canUndo=can_undo,
        colorChoices=[each.label for each in source.columns if each.role != "vectors"] if is_listed else None,
    )


def _describe_method(name: str, label: str, method: Clusterer) -> MethodInfo:
    return MethodInfo(
        name=name,
        label=label,
        isCut=method.cuts_tree,
        hasCount=method.count is not None,
        takesCount=method.takes_count,
    )


def _may_be_curves(space: FittedSpace) -> bool:
    features = space.prepared.features
    is_plain = space.measured.given is None and not space.data.pictures and len(features) in _CURVE_LENGTHS
    return is_plain and all(each.kind == "measurement" for each in features)


def list_controls(run: Run) -> list[Control]:
    state, space, method = run.state, run.space, run.plan.chosen_so_far
    controls = method.controls(space)
    if (of_dendrogram := run.plan.tree_method(method)) is not method:
        controls += [replace(control, place="more") for control in of_dendrogram.controls(space)]
    has_matrix = if_ready(lambda: run.plan.quick_map.layout) is not None
    if state.space.exact or (has_matrix and sweep.sample_size(space)):
        hint = "Use every row for everything, however long it takes"
        controls.append(Control("exact", "No sampling", state.space.exact, hint))
    if state.space.curves or _may_be_curves(space):
        hint = "Draw each row as a line along its columns"
        controls.append(Control("curves", "Rows are curves", bool(state.space.curves), hint))
    scales = {"auto": "Prepare it for me"} | {name: scaling.label for name, scaling in SCALINGS.items()}
    metrics = {
        name: each.label
        for name, each in DISTANCES.items()
        if each is space.distance or is_offered(each, space.prepared, space.source)
    }
    transforms = {"": "None"} | {name: each.label for name, each in TRANSFORMS.items()}
    transform = space.settled.transform or ""
    if not isinstance(transform, str):
        transform, transforms = "by column", transforms | {"by column": "By column"}
    as_given = f"{space.distance.label} distances are used as they are."
    as_raw = as_given if space.distance.takes_raw_values else None
    return [
        *controls,
        menu("transform", "Transform", transform, transforms, place="data", blocked=as_raw),
        menu("scale", "Scaling", state.space.scale, scales, place="data", blocked=as_raw),
        menu(
            "missing",
            "Gaps",
            space.prepared.missing,
            _GAPS,
            place="data",
            blocked=as_given if space.distance.is_given else None,
        ),
        menu("metric", "Distance", state.space.metric, metrics, place="data"),
    ]
