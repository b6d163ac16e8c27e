"""Which columns the heatmap shows."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Literal

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.describe.describers import Describer, find_describers, read_levels
from clusterlab._analysis.describe.groups import Groups
from clusterlab._analysis.describe.keywords import find_keywords, find_texts
from clusterlab._analysis.describe.markers import GAPS, rank_columns
from clusterlab._analysis.describe.words import spell
from clusterlab._arrays import group_means
from clusterlab._tables import Column

MOST_MOMENTS = 200


@dataclass(frozen=True)
class HeatColumn:
    """A number for each row: a column's own, 1 for a level, a gap or a word and else 0, or a coordinate."""

    label: str
    kind: Literal["amount", "flag", "level", "gaps", "word", "coordinate"]
    column: Column
    at: int = 0
    """The level's code, or the coordinate's place."""
    cluster: int | None = field(default=None, compare=False)
    """The cluster that it was chosen to tell apart."""
    term: str = ""

    @property
    def color_by(self) -> str | None:
        """The label of the table's column that shows the same on the scatter, if one does."""
        return None if self.kind in ("word", "coordinate") else self.column.label

    @property
    def is_rate(self) -> bool:
        return self.kind not in ("amount", "coordinate")


def choose_columns(
    space: FittedSpace, clustering: Clustering, limit: int, shown_elsewhere: Collection[str | None]
) -> list[HeatColumn]:
    """Each cluster's strongest marker, then each one's second, and so on; then other clustered columns."""
    if space.chosen.curves:
        return _moments(space)
    ranking, describers = rank_columns(space, clustering), find_describers(space)

    texts = [each for each in find_texts(space) if each.label not in shown_elsewhere][:1]
    groups = Groups(space.coordinates, clustering.labels, clustering.count)
    keywords = {text.column: find_keywords(space, groups, text) for text in texts}

    def words(cluster: int) -> Iterator[HeatColumn]:
        for column, terms in keywords.items():
            for term in terms[cluster]:
                yield HeatColumn(f'"{spell(term)}"', "word", column, cluster=cluster, term=term)

    def markers(cluster: int) -> Iterator[HeatColumn]:
        for place in ranking.of_group(cluster):
            if (describer := ranking.describers[place]).label not in shown_elsewhere:
                yield _describing(space, describer, int(ranking.aspects[cluster, place]), cluster)

    largest_first = np.argsort(-clustering.sizes, kind="stable").tolist()
    in_turn = _in_turn(*(_in_turn(words(cluster), markers(cluster)) for cluster in largest_first))
    clustered = (
        _describing(space, each, 0, None) for each in describers if each.is_clustered and each.is_numeric
    )
    chosen = list(islice(_distinct(chain(in_turn, clustered)), limit))
    # Coordinates mean little to a reader, so they stand in only where no column can be shown.
    return chosen or _coordinates(space, clustering, limit)


def _in_turn(*lists: Iterator[HeatColumn]) -> Iterator[HeatColumn]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def _distinct(columns: Iterator[HeatColumn]) -> Iterator[HeatColumn]:
    seen = set()
    for column in columns:
        if column not in seen:
            seen.add(column)
            yield column


def _describing(space: FittedSpace, describer: Describer, aspect: int, cluster: int | None) -> HeatColumn:
    column = describer.column
    if aspect == GAPS:
        return HeatColumn(f"{column.label}: missing", "gaps", column, cluster=cluster)
    if describer.is_numeric:
        return HeatColumn(
            column.label, "flag" if describer.kind == "flag" else "amount", column, cluster=cluster
        )
    return HeatColumn(
        f"{column.label}: {read_levels(space, column)[1][aspect]}", "level", column, aspect, cluster
    )


def _moments(space: FittedSpace) -> list[HeatColumn]:
    """A series' columns in their own order, or evenly spread ones if there are too many to draw."""
    features = space.in_columns.features
    places = np.unique(np.linspace(0, len(features) - 1, MOST_MOMENTS).round().astype(int)).tolist()
    return [HeatColumn(features[at].label, "coordinate", features[at].column, at) for at in places]


def _coordinates(space: FittedSpace, clustering: Clustering, limit: int) -> list[HeatColumn]:
    """Those along which the clusters' centres lie furthest apart."""
    centers, features = clustering.centers, space.in_columns.features
    if space.in_columns is not space.coordinates:
        centers = group_means(space.prepared.matrix, clustering.labels, clustering.count)
    spreads = centers.var(axis=0) if clustering.count > 1 else np.zeros(len(features))
    peaks = centers.argmax(axis=0).tolist() if clustering.count else [None] * len(features)
    places = np.argsort(-spreads, kind="stable")[:limit].tolist()
    return [HeatColumn(features[at].label, "coordinate", features[at].column, at, peaks[at]) for at in places]
