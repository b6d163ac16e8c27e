"""Describe a cluster, or a selection, against the rest of the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._analysis.describe.groups import Groups, is_wide_sparse, largest
from clusterlab._methods.agreement import contingency_table
from clusterlab._tables import Prepared, Source

MOST_DISTINCTIONS, MOST_TYPICAL, MOST_MIXES, MOST_LEVELS, MOST_TERMS = 4, 3, 3, 5, 10
SMALLEST_EFFECT = 1e-6  # Anything less is rounding.


@dataclass(frozen=True)
class Distinction:
    """A column that sets a group apart. ``effect`` is ``mean - rest_mean`` in standard deviations."""

    column: str
    mean: float
    rest_mean: float
    effect: float


@dataclass(frozen=True)
class TypicalRow:
    position: int
    name: str


@dataclass(frozen=True)
class Mix:
    """A category's commonest levels within a group, with the share of the group's rows that each has."""

    column: str
    levels: tuple[str, ...]
    shares: tuple[float, ...]


@dataclass(frozen=True)
class Profile:
    size: int
    share: float
    silhouette: float | None
    distinctions: tuple[Distinction, ...]
    typical: tuple[TypicalRow, ...]
    mixes: tuple[Mix, ...]


def profile_clusters(
    source: Source, prepared: Prepared, labels: np.ndarray, silhouettes: np.ndarray | None
) -> list[Profile]:
    """One profile for each cluster from 0 up. Noise has none, but counts among the rest."""
    return _profiles(source, Groups(prepared, labels, int(labels.max()) + 1), silhouettes)


def profile_selection(
    source: Source, prepared: Prepared, mask: np.ndarray, silhouettes: np.ndarray | None
) -> Profile:
    return _profiles(source, Groups(prepared, np.where(mask, 0, -1), 1), silhouettes)[0]


def profile_table(
    source: Source,
    prepared: Prepared,
    labels: np.ndarray,
    silhouettes: np.ndarray | None,
    names: Mapping[int, str] | Sequence[str],
) -> Any:
    """A table with a row for each cluster. A column of the user's whose name is taken gets a suffix."""
    groups = Groups(prepared, labels, int(labels.max()) + 1)
    clusters = range(groups.n_groups)
    named = names if isinstance(names, Mapping) else dict(enumerate(names))
    table: dict[str, Any] = {
        "cluster": np.array(clusters),
        "name": [named.get(cluster, f"Cluster {cluster}") for cluster in clusters],
        "size": groups.sizes,
        "silhouette": groups.mean_of(silhouettes),
    }
    if is_wide_sparse(prepared):
        terms = (_distinctions(groups, cluster, MOST_TERMS) for cluster in clusters)
        return source.new_table(table | {"top_terms": [", ".join(t.column for t in each) for each in terms]})
    used = [feature.label for feature in prepared.features]
    for label, means in zip(used, groups.original_means.T, strict=True):
        free = label
        while free in table or (free != label and free in used):
            free += "_mean"
        table[free] = means
    return source.new_table(table)


def _profiles(source: Source, groups: Groups, silhouettes: np.ndarray | None) -> list[Profile]:
    categories = _telling_categories(source, groups)
    mean_silhouettes = groups.mean_of(silhouettes)
    profiles = []
    for group, central in enumerate(groups.central_rows(MOST_TYPICAL)):
        size, positions = int(groups.sizes[group]), groups.prepared.rows[central].tolist()
        profiles.append(
            Profile(
                size=size,
                share=size / groups.prepared.n_rows,
                silhouette=None if np.isnan(mean_silhouettes[group]) else float(mean_silhouettes[group]),
                distinctions=_distinctions(groups, group, MOST_DISTINCTIONS),
                typical=tuple(map(TypicalRow, positions, source.row_names(positions))),
                mixes=tuple(
                    _mix(label, levels, counts[group]) for label, levels, counts in categories if size
                ),
            )
        )
    return profiles


def _distinctions(groups: Groups, group: int, limit: int) -> tuple[Distinction, ...]:
    prepared = groups.prepared
    if groups.sizes[group] in (0, prepared.n_rows):
        return ()
    mean, rest_mean = groups.original_means[group], groups.original_mean_of_rest(group)
    effects = (mean - rest_mean) / prepared.original_spreads
    # Terms share one unit, and standardising them would put a rare word above a characteristic one.
    scores = mean - rest_mean if is_wide_sparse(prepared) else abs(effects)
    chosen = largest(np.where(abs(effects) > SMALLEST_EFFECT, scores, 0), limit)
    return tuple(
        Distinction(prepared.features[j].label, float(mean[j]), float(rest_mean[j]), float(effects[j]))
        for j in chosen
    )


def _telling_categories(source: Source, groups: Groups) -> list[tuple[str, list[str], np.ndarray]]:
    """The label, levels and counts by group of the categories that say most about the groups."""
    categories = []
    for column in source.left_out():
        if column.role == "category":
            codes, levels = source.groups(column)
            codes = np.where(codes < 0, len(levels), codes)[groups.prepared.rows]
            counts = contingency_table(groups.codes, codes, (groups.n_groups + 1, len(levels) + 1))
            categories.append((column.label, [*levels, "missing"], counts))
    return sorted(categories, key=lambda category: -_information(category[2]))[:MOST_MIXES]


def _information(counts: np.ndarray) -> float:
    """Mutual information, less what chance gives a table of this size (Miller and Madow's correction)."""
    shares = counts / counts.sum()
    by_group, by_level, is_seen = shares.sum(axis=1), shares.sum(axis=0), shares > 0
    information = shares[is_seen] @ np.log(shares[is_seen] / np.outer(by_group, by_level)[is_seen])
    freedom = (np.count_nonzero(by_group) - 1) * (np.count_nonzero(by_level) - 1)
    return float(information - freedom / (2 * counts.sum()))


def _mix(label: str, levels: list[str], counts: np.ndarray) -> Mix:
    commonest = largest(counts, MOST_LEVELS)
    return Mix(
        label, tuple(levels[code] for code in commonest), tuple((counts[commonest] / counts.sum()).tolist())
    )
