"""What the cards say, as tables to take away."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.describe.describers import find_describers
from clusterlab._analysis.describe.differences import LevelTally, Marker, tallies
from clusterlab._analysis.describe.groups import Groups, is_wide_sparse, largest
from clusterlab._analysis.describe.keywords import find_keywords, find_texts, keyword_markers
from clusterlab._analysis.describe.markers import rank_columns
from clusterlab._analysis.describe.profile import ranked_markers
from clusterlab._analysis.describe.words import spell

MOST_TERMS, MOST_LEVELS = 10, 12


def marker_table(
    space: FittedSpace, markers: Mapping[int, list[Marker]], names: Mapping[int, str], verdicts: Sequence[str]
) -> Any:
    """A row for each marker of each cluster, strongest first."""
    rows = [(cluster, each) for cluster, own in markers.items() for each in own]

    def of_markers(field: str, dtype: type) -> np.ndarray:
        return np.array([getattr(marker, field) for _, marker in rows], dtype)

    return space.source.new_table(
        {
            "cluster": np.array([cluster for cluster, _ in rows], np.int64),
            "name": np.array([_name(names, cluster) for cluster, _ in rows], object),
            **{field: of_markers(field, object) for field in ("column", "level", "measure")},
            **{field: of_markers(field, float) for field in ("value", "rest", "strength")},
            "difference": of_markers("sentence", object),
            "verdict": np.array([verdicts[cluster] for cluster, _ in rows], object),
        }
    )


def profile_table(
    space: FittedSpace, clustering: Clustering, silhouettes: np.ndarray | None, names: Mapping[int, str]
) -> Any:
    """A table with a row for each cluster. A column of the user's whose name is taken gets a suffix."""
    groups = Groups(space.in_columns, clustering.labels, clustering.count)
    table: dict[str, Any] = {
        "cluster": np.arange(groups.n_groups),
        "name": [_name(names, cluster) for cluster in range(groups.n_groups)],
        "size": groups.sizes,
        "silhouette": groups.mean_of(silhouettes),
    }
    coordinates: list[tuple[str, Any]] = []  # They come last, since there are many and they say little.
    if is_wide_sparse(groups.prepared):
        clustered: Any = [("top_terms", [_top_terms(groups, group) for group in range(groups.n_groups)])]
    else:
        clustered = []
        for feature, means in zip(groups.prepared.shown, _observed_means(space, groups).T, strict=True):
            (coordinates if feature.kind == "coordinate" else clustered).append((feature.label, means))
    for columns in (clustered, _describing_columns(space, clustering), coordinates):
        used = {label for label, _ in columns}
        for label, cells in columns:
            free = label
            while free in table or (free != label and free in used):
                free += "_mean"
            table[free] = cells.copy()
    return space.source.new_table(table)


def _observed_means(space: FittedSpace, groups: Groups) -> np.ndarray:
    """A gap that was filled is no observation."""
    means, prepared = groups.original_means.copy(), space.prepared
    if prepared is groups.prepared and prepared.recipe.fills is not None:
        encoding = prepared.recipe.encoding
        places = {prepared.positions[place]: place for place in encoding.measured.tolist()}
        for position in space.source.find_gaps(prepared.positions[encoding.measured]):
            cells = space.source.numbers(space.source.columns[position])[prepared.rows]
            means[:, encoding.starts[places[position]]] = groups.mean_of(cells)
    return groups.prepared.to_shown(means)


def _name(names: Mapping[int, str], cluster: int) -> str:
    return names.get(cluster, f"Cluster {cluster}")


def _top_terms(groups: Groups, group: int) -> str:
    if groups.sizes[group] == groups.prepared.n_rows:
        return ""
    excess = groups.original_means[group] - groups.original_mean_of_rest(group)
    is_real = excess > 1e-6 * groups.prepared.original_spreads  # Anything less is rounding.
    return ", ".join(groups.prepared.features[j].label for j in largest(excess * is_real, MOST_TERMS))


@stage("Describing the clusters")
def all_markers(space: FittedSpace, clustering: Clustering) -> list[list[Marker]]:
    groups = Groups(space.coordinates, clustering.labels, clustering.count)
    markers = ranked_markers(space, groups, rank_columns(space, clustering))
    for text in find_texts(space):
        for own, keywords in zip(markers, keyword_markers(space, groups, text), strict=True):
            own += keywords
    if not find_texts(space):
        return markers
    return [sorted(own, key=lambda marker: -round(abs(marker.strength), 9)) for own in markers]


@stage("Describing the clusters")
def _describing_columns(space: FittedSpace, clustering: Clustering) -> list[tuple[str, Any]]:
    """What the means of the clustered columns leave unsaid: the other columns, medians and keywords."""
    groups = Groups(space.coordinates, clustering.labels, clustering.count)
    describers = [each for each in find_describers(space) if each.is_skewed or not each.is_clustered]
    columns: list[tuple[str, Any]] = []
    for describer, tally in tallies(space, groups, [each for each in describers if each.kind != "text"]):
        if isinstance(tally, LevelTally):
            columns += _level_columns(describer.label, tally)
            continue
        if not describer.is_clustered:
            columns.append((describer.label, tally.means[:, 0]))
        if describer.is_skewed:
            medians = np.array([tally.medians(group)[0] for group in range(groups.n_groups)])
            columns.append((f"{describer.label} (median)", medians))
    for text in find_texts(space):
        keywords = [", ".join(map(spell, own)) for own in find_keywords(space, groups, text)]
        columns.append((f"{text.label} (keywords)", keywords))
    return columns


def _level_columns(label: str, tally: LevelTally) -> Iterator[tuple[str, Any]]:
    if len(tally.levels) > MOST_LEVELS:
        commonest = [tally.levels[own.argmax()] if own.any() else None for own in tally.counts[:-1]]
        yield f"{label} (commonest)", np.array(commonest, object)
    else:
        yield from ((f"{label}: {level}", tally.shares(at)[:, 0]) for at, level in enumerate(tally.levels))
