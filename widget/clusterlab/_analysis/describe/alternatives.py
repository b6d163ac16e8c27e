"""The other labellings that a clustering can be compared with: methods, a pinned run and columns."""

import numpy as np

from clusterlab._analysis.choose import auto
from clusterlab._analysis.clusterers import name_of
from clusterlab._analysis.clusterers.base import Clusterer, fit
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.data import Labelling
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._analysis.describe.compare import Comparison, compare
from clusterlab._analysis.describe.groupings import grouping_columns
from clusterlab._analysis.plan import check_method
from clusterlab._analysis.run import Run

PINNED, _COLUMN = "pinned", "column:"


def list_alternatives(run: Run) -> dict[str, str]:
    """Each one's title by its key, with the default first."""
    state = run.state
    titles = {name: clusterer.title for name, clusterer in state.offered_methods.items()}
    titles[auto.NAME] = auto.TITLE
    del titles[auto.NAME if run.plan.searches else name_of(run.plan.requested)]
    if state.pinned:
        titles[PINNED] = state.pinned.title
    return titles | {_COLUMN + label: label for label in grouping_columns(run.space)}


def column_of(key: str) -> str | None:
    """The label of the column that an alternative is, if it is one."""
    return key.removeprefix(_COLUMN) if key.startswith(_COLUMN) else None


def cross_table(run: Run, key: str) -> Comparison | str:
    """The comparison with an alternative, or why there can be none."""
    try:
        return _compare(run.space, run.clustering, find_alternative(run, key))
    except ValueError as problem:
        return str(problem)


def find_alternative(run: Run, key: str) -> Labelling:
    """Another method is asked for as many clusters as this one found."""
    if key == PINNED and run.state.pinned:
        return run.state.pinned
    if key.startswith(_COLUMN):
        return _of_column(run.space, key.removeprefix(_COLUMN))
    count = run.clustering.count or min(2, run.space.n_rows)
    if key == auto.NAME:
        other = auto.best_guess(run.space, run.state.build(KMeans))
        return _of_method(run.space, other.with_count(count) if other.count == "auto" else other)
    return _of_method(run.space, check_method(run.space, run.state.offered_methods[key].with_count(count)))


@stage("Comparing")
def _compare(space: FittedSpace, clustering: Clustering, other: Labelling) -> Comparison:
    return compare(clustering.labels, other.codes[space.prepared.rows], other.levels, other.noise)


@stage("Comparing")
def _of_column(space: FittedSpace, label: str) -> Labelling:
    return Labelling(label, *space.source.groups(label))


@stage("Comparing")
def _of_method(space: FittedSpace, clusterer: Clusterer) -> Labelling:
    with quietly():
        clustering = fit(space, clusterer)
    levels = clusterer.names(space) or [f"{clusterer.title} {at}" for at in range(clustering.count)]
    return _with_noise(clusterer.title, space, clustering.labels, levels)


def pin(run: Run) -> Labelling:
    shown, names = run.shown, run.naming.texts
    levels = [names.get(cluster, f"Pinned {cluster}") for cluster in range(shown.clustering.count)]
    return _with_noise(
        f"Pinned: {shown.title}, k = {len(levels)}", shown.space, shown.clustering.labels, levels
    )


def _with_noise(title: str, space: FittedSpace, labels: np.ndarray, levels: list[str]) -> Labelling:
    codes = space.for_input_rows(np.where(labels < 0, len(levels), labels), np.int16(-1))
    return Labelling(title, codes, [*levels, "Noise"], noise=len(levels))
