"""The whole heatmap, for the browser and for saved figures alike."""

from dataclasses import dataclass, replace

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.heatmap_choices import HeatmapChoices
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import identify, stage
from clusterlab._analysis.core.tree import Tree
from clusterlab._analysis.describe.color_by import commonest_groups
from clusterlab._analysis.describe.groupings import MOST_JUDGED_COLUMNS, grouping_columns
from clusterlab._analysis.describe.groups import SAMPLE_ROWS
from clusterlab._analysis.describe.heatmap.bands import Bands, cluster_bands, tree_bands
from clusterlab._analysis.describe.heatmap.cells import Cells, measure_cells
from clusterlab._analysis.describe.heatmap.columns import HeatColumn, choose_columns
from clusterlab._analysis.run import Run
from clusterlab._methods.agreement import contingency_table
from clusterlab._tables.wording import count, shorten

COLUMNS_PER_CLUSTER, FEWEST_COLUMNS, MOST_COLUMNS = 3, 30, 80
FEW_COLUMNS = 15
REACHES = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0)
"""The colours end at the first of these that covers ``COVERED`` of the cells."""
COVERED = 0.98


@dataclass(frozen=True, eq=False)
class Strip:
    """``counts`` is bands x levels. The last level is for gaps."""

    label: str
    levels: list[str]
    counts: np.ndarray


@dataclass(frozen=True, eq=False)
class Heatmap:
    choices: HeatmapChoices
    """Those that apply to this table."""
    bands: Bands
    names: list[str] | None
    """Where each band is one row."""
    columns: list[HeatColumn]
    cells: Cells
    reach: float
    strip: Strip | None
    note: str
    key_label: str

    @property
    def source_columns(self) -> list[str]:
        """The label of every column of the table that it draws on."""
        named = [self.choices.strip, self.choices.names if self.names else None]
        return list(dict.fromkeys([*(each.column.label for each in self.columns), *filter(None, named)]))


def heatmap_of(run: Run) -> Heatmap:
    choices, space = run.state.heatmap, run.space
    strip = choices.strip if choices.strip in grouping_columns(space) else None
    names = choices.names if choices.names in naming_columns(space) else None
    return _build(space, run.clustering, _tree_of(run), replace(choices, strip=strip, names=names))


def bands_id(run: Run) -> str:
    """Equal for heatmaps whose bands hold the same rows."""
    tree = _tree_of(run)
    return identify(run.outcome.id, tree and tree.id)


def naming_columns(space: FittedSpace) -> tuple[str, ...]:
    others = space.source.left_out()[:MOST_JUDGED_COLUMNS]
    names = (column.label for column in others if column.role in ("identifier", "text", "date"))
    return tuple(dict.fromkeys([*names, *grouping_columns(space)]))


def _tree_of(run: Run) -> Tree | None:
    return run.plan.tree if run.state.heatmap.by == "row" else None


@stage("Drawing the heatmap")
def _build(space: FittedSpace, clustering: Clustering, tree: Tree | None, choices: HeatmapChoices) -> Heatmap:
    bands = tree_bands(clustering, tree) if tree else cluster_bands(clustering)
    names = _names(space, bands, choices.names) if tree and len(bands) == space.n_rows else None
    limit = choices.n_columns or min(
        MOST_COLUMNS, max(FEWEST_COLUMNS, COLUMNS_PER_CLUSTER * clustering.count)
    )
    columns = choose_columns(space, clustering, limit, {choices.strip, choices.names if names else None})
    cells, is_transformed = measure_cells(space, bands, columns)
    order = _order_columns(space, bands, columns, cells.scores)
    cells = Cells(*(each[..., order] for each in cells))

    sizes = abs(cells.scores[np.isfinite(cells.scores)])
    needed = np.quantile(sizes, COVERED) if len(sizes) else 0
    return Heatmap(
        choices=choices,
        bands=bands,
        names=names,
        columns=[columns[at] for at in order],
        cells=cells,
        reach=next((reach for reach in REACHES if reach >= needed), REACHES[-1]),
        strip=None if choices.strip is None else _strip(space, bands, choices.strip),
        note=_note(space, bands, columns, tree),
        key_label="Standard deviations from the mean" + (", after transforms" if is_transformed else ""),
    )


def _note(space: FittedSpace, bands: Bands, columns: list[HeatColumn], tree: Tree | None) -> str:
    kinds, lines = {each.kind for each in columns}, "each cluster's mean"
    if tree:
        lines = "rows" if len(bands) == space.n_rows else f"{count(len(bands), 'mean')} of neighbouring rows"
        lines += f" in the tree's order ({tree.title}, {tree.metric.label} distance)"
    sampled = "; words are counted on a sample" if "word" in kinds and space.n_rows > SAMPLE_ROWS else ""
    noun = "coordinate" if "coordinate" in kinds and not space.chosen.curves else "column"
    return f"{count(len(columns), noun)}; {lines}{sampled}"


def _order_columns(
    space: FittedSpace, bands: Bands, columns: list[HeatColumn], scores: np.ndarray
) -> list[int]:
    """Many columns follow their clusters down the page, with those in which a cluster is high first.

    A few keep the table's order, the clustered ones first, so that they stay put when the clusters change.
    """
    if space.chosen.curves:
        return list(range(len(columns)))
    if len(columns) <= FEW_COLUMNS:
        used = space.prepared.positions
        keys = [(each.column.position not in used, each.column.position, each.at) for each in columns]
        return sorted(range(len(columns)), key=keys.__getitem__)

    def place(at: int) -> tuple[float, bool]:
        own = np.flatnonzero(bands.clusters == columns[at].cluster)
        return (float(np.median(own)), bool(np.nansum(scores[own, at]) < 0)) if len(own) else (np.inf, False)

    return sorted(range(len(columns)), key=place)


def _names(space: FittedSpace, bands: Bands, label: str | None) -> list[str]:
    positions = space.prepared.rows[np.argsort(bands.of_row)]
    if label is None:
        return space.source.row_names(positions)
    return [shorten(text.strip()) for text in space.source.cells(label, positions)]


def _strip(space: FittedSpace, bands: Bands, label: str) -> Strip:
    codes, levels = commonest_groups(space.source, space.source.column(label), space.prepared.rows)
    shape = len(bands), len(levels) + 1
    counts = contingency_table(bands.of_row.astype(np.intp), np.where(codes < 0, len(levels), codes), shape)
    return Strip(label, [*levels, "missing"], counts)
