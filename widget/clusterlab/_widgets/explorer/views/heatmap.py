"""The most telling columns, by cluster or by row."""

from typing import TypedDict

from clusterlab._analysis.core.heatmap_choices import COLUMN_LIMITS, By, HeatmapChoices
from clusterlab._analysis.describe.groupings import grouping_columns
from clusterlab._analysis.describe.heatmap.build import Heatmap, bands_id, heatmap_of, naming_columns
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.disclosure import Disclosure
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing
from clusterlab._widgets.runtime.wire import Float32, Float64, Indices, Int16, Uint8, Uint32, encode, number


class HeatmapColumn(TypedDict):
    """``colorBy`` is the table's column that a click colours the scatter by."""

    label: str
    colorBy: str | None
    isRate: bool
    overall: float | None


class HeatmapStrip(TypedDict):
    """``counts`` is bands x levels. The last level is for gaps."""

    label: str
    levels: list[str]
    counts: Uint32


class HeatmapSnapshot(TypedDict):
    """A band is one line of it: see ``Bands``. ``means`` and ``scores`` are bands x columns.

    By cluster there is no ``bandOfRow``, since the browser has the labels. ``sourceColumns`` names every
    column of the table that it draws on, for a saved page to declare.
    """

    space: str
    run: str
    bands: str
    choices: HeatmapChoices
    stripChoices: list[str]
    nameChoices: list[str]
    columnLimits: list[int]
    sourceColumns: list[str]
    note: str
    keyLabel: str
    reach: float
    columns: list[HeatmapColumn]
    means: Float64
    scores: Float32
    edges: Float64
    sizes: Uint32
    clusters: Int16
    isMixed: Uint8
    names: list[str] | None
    branches: Float32
    strip: HeatmapStrip | None
    bandOfRow: Indices | None


def heatmap(outcome: Outcome, built: Heatmap, bands_key: str) -> HeatmapSnapshot:
    space, bands, strip = outcome.space, built.bands, built.strip
    return HeatmapSnapshot(
        space=space.id,
        run=outcome.id,
        bands=bands_key,
        choices=built.choices,
        stripChoices=list(grouping_columns(space)),
        nameChoices=list(naming_columns(space)),
        columnLimits=list(COLUMN_LIMITS),
        sourceColumns=built.source_columns,
        note=built.note,
        keyLabel=built.key_label,
        reach=built.reach,
        columns=[
            HeatmapColumn(
                label=each.label,
                colorBy=each.color_by,
                isRate=each.is_rate,
                overall=number(overall),
            )
            for each, overall in zip(built.columns, built.cells.overall, strict=True)
        ],
        means=encode(built.cells.means, "float64"),
        scores=encode(built.cells.scores, "float32"),
        edges=encode(bands.edges, "float64"),
        sizes=encode(bands.sizes, "uint32"),
        clusters=encode(bands.clusters, "int16"),
        isMixed=encode(bands.is_mixed, "uint8"),
        names=built.names,
        branches=encode(bands.branches, "float32"),
        strip=HeatmapStrip(label=strip.label, levels=strip.levels, counts=encode(strip.counts, "uint32"))
        if strip
        else None,
        bandOfRow=encode(bands.of_row[space.drawn], "uint16") if built.choices.by == "row" else None,
    )


def choose_heatmap(
    session: Session, *, by: By, strip: str | None, names: str | None, n_columns: int | None
) -> None:
    def edit(run: Run) -> Run:
        with refusing():
            choices = HeatmapChoices(by, strip, names, n_columns)
        return run if choices == run.state.heatmap else run.having(heatmap=choices)

    session.change(edit)


def _held(run: Run, snapshot: HeatmapSnapshot) -> Disclosure:
    if snapshot["choices"].by == "row":
        return Disclosure(values=snapshot["sourceColumns"], row_names=snapshot["choices"].names is None)
    return Disclosure(summaries=snapshot["sourceColumns"])


VIEWS = [
    View(
        "_heatmap",
        lambda run: (run.outcome, heatmap_of(run), bands_id(run)),
        heatmap,
        "heatmap",
        [choose_heatmap],
        is_tab=True,
        holds=_held,
    )
]
