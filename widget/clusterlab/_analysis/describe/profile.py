"""A card's contents: a cluster, or the selection, described against the rest of the rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.describe.describers import (
    MOST_OUTCOMES,
    Describer,
    describer_of,
    find_describers,
    read_levels,
    yes_level,
)
from clusterlab._analysis.describe.differences import Marker, Question, answer
from clusterlab._analysis.describe.groups import Groups, largest
from clusterlab._analysis.describe.keywords import find_keywords, find_texts
from clusterlab._analysis.describe.markers import SIZE, Ranking, rank_columns, rank_for_groups
from clusterlab._analysis.describe.naming import name_parts, offer_names
from clusterlab._analysis.describe.portraits import Portrait, find_portrayer
from clusterlab._analysis.describe.rules import Rule, find_rules
from clusterlab._analysis.describe.words import spell
from clusterlab._methods.silhouette import Silhouettes
from clusterlab._tables.wording import shorten

MOST_MARKERS, MOST_TYPICAL, MOST_PINNED_LEVELS = 30, 3, 3
TYPICAL_CANDIDATES = 20
LONGEST_TEXT = 20_000
"""Several pages. It keeps a column of whole books from closing the browser's socket."""


@dataclass(frozen=True)
class TypicalRow:
    position: int
    name: str
    text: str | None


@dataclass(frozen=True)
class Keywords:
    column: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Profile:
    """``distinctions`` are the strongest of the group's ``n_markers``. ``offer`` is a name for it."""

    size: int
    share: float
    silhouette: float | None
    distinctions: tuple[Marker, ...]
    n_markers: int
    rule: Rule | None
    keywords: tuple[Keywords, ...]
    typical: tuple[TypicalRow, ...]
    portrait: Portrait | None
    offer: str | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        """The labels of those that its figures, rule and keywords come from."""
        labels = [each.column for each in self.distinctions] + [each.column for each in self.keywords]
        return tuple(dict.fromkeys([*labels, *(self.rule.columns if self.rule else ())]))


@stage("Describing the clusters")
def profile_clusters(space: FittedSpace, clustering: Clustering, silhouettes: Silhouettes) -> list[Profile]:
    """One profile for each cluster from 0 up. Noise has none, but counts among the rest."""
    return _offering(space, clustering, silhouettes.values)


def offered_names(space: FittedSpace, clustering: Clustering) -> list[str | None]:
    return [profile.offer for profile in _offering(space, clustering, None)]


def _offering(space: FittedSpace, clustering: Clustering, silhouettes: np.ndarray | None) -> list[Profile]:
    groups = Groups(space.coordinates, clustering.labels, clustering.count)
    ranking = rank_columns(space, clustering)
    profiles = _profiles(space, groups, ranking, silhouettes)
    describers = {each.label: each for each in ranking.describers}
    words = [next((each.words for each in profile.keywords), ()) for profile in profiles]
    parts = [
        name_parts(own, each.distinctions, describers) for own, each in zip(words, profiles, strict=True)
    ]
    return [replace(each, offer=name) for each, name in zip(profiles, offer_names(parts), strict=True)]


def profile_selection(space: FittedSpace, mask: np.ndarray, silhouettes: np.ndarray | None) -> Profile:
    groups = Groups(space.coordinates, np.where(mask, 0, -1), 1)
    return _profiles(space, groups, rank_for_groups(space, groups), silhouettes)[0]


def ranked_markers(
    space: FittedSpace, groups: Groups, ranking: Ranking, limit: int | None = None
) -> list[list[Marker]]:
    """Each group's markers with their figures, strongest first."""
    questions = [
        [
            Question(
                ranking.describers[at], group, int(ranking.aspects[group, at]), ranking.strengths[group, at]
            )
            for at in ranking.of_group(group)[:limit]
        ]
        for group in range(groups.n_groups)
    ]
    answers = answer(space, groups, (question for own in questions for question in own))
    return [[answers[question] for question in own] for own in questions]


def choose_pins(space: FittedSpace, color_by: object, clicks: Mapping[str, bool]) -> tuple[int, ...]:
    """The positions of the columns that every card shows, whether or not they set it apart.

    Until the user says otherwise they are the column that colours the points, and the likely outcomes: the
    yes-or-no columns that were not clustered, if there are so few that they stand out.
    """
    outcomes = [
        each for each in find_describers(space) if not each.is_clustered and _is_yes_or_no(space, each)
    ]
    if len(outcomes) > MOST_OUTCOMES:  # Flags that were taken out of the distance do not hide the others.
        marked = {space.source.column(key).position for key in space.settled.categories or ()}
        outcomes = [
            each for each in outcomes if each.column.position not in marked and not each.column.is_measured
        ]
    wanted = {each.label: True for each in outcomes if len(outcomes) <= MOST_OUTCOMES}
    wanted |= {} if color_by is None else {space.source.column(color_by).label: True}
    found = (space.source.header.find(label) for label, is_on in (wanted | dict(clicks)).items() if is_on)
    return tuple(at for at in found if at is not None and can_pin(space, at))


def can_pin(space: FittedSpace, position: int) -> bool:
    describer = describer_of(space, position)
    return describer is not None and describer.kind != "text"


@stage("Describing the clusters")
def pinned_markers(space: FittedSpace, clustering: Clustering, pins: tuple[int, ...]) -> list[list[Marker]]:
    """For each cluster, the same figure of each pinned column, or the commonest of its many levels."""
    groups, questions = Groups(space.coordinates, clustering.labels, clustering.count), []
    for describer in filter(None, (describer_of(space, at) for at in pins)):
        aspects = (
            [[SIZE]] * groups.n_groups if describer.is_numeric else _pinned_levels(space, groups, describer)
        )
        questions += [Question(describer, group, each) for group, own in enumerate(aspects) for each in own]
    answers = answer(space, groups, questions)
    return [[answers[each] for each in questions if each.group == group] for group in range(groups.n_groups)]


def _pinned_levels(space: FittedSpace, groups: Groups, describer: Describer) -> list[list[int]]:
    codes, levels = read_levels(space, describer.column)
    if (yes := yes_level(levels)) is not None:
        return [[yes]] * groups.n_groups
    if len(levels) <= MOST_PINNED_LEVELS:
        return [list(range(len(levels)))] * groups.n_groups
    return [largest(own, MOST_PINNED_LEVELS) for own in groups.count_levels(codes, len(levels))[:-1, :-1]]


def _is_yes_or_no(space: FittedSpace, describer: Describer) -> bool:
    if describer.kind != "category":
        return describer.kind == "flag"
    return yes_level(read_levels(space, describer.column)[1]) is not None


def _profiles(
    space: FittedSpace, groups: Groups, ranking: Ranking, silhouettes: np.ndarray | None
) -> list[Profile]:
    markers, rules = ranked_markers(space, groups, ranking, MOST_MARKERS), find_rules(space, groups, ranking)
    texts, mean_silhouettes = find_texts(space), groups.mean_of(silhouettes)
    keywords = {text.label: find_keywords(space, groups, text) for text in texts}
    portrayer = find_portrayer(space)
    n_central = max(TYPICAL_CANDIDATES if texts else MOST_TYPICAL, portrayer.n_typical if portrayer else 0)
    positions = space.prepared.rows
    return [
        Profile(
            size=int(groups.sizes[group]),
            share=int(groups.sizes[group]) / space.n_rows,
            silhouette=None if np.isnan(mean_silhouettes[group]) else float(mean_silhouettes[group]),
            distinctions=tuple(markers[group]),
            n_markers=len(ranking.of_group(group)),
            rule=rules[group],
            keywords=tuple(
                Keywords(label, tuple(map(spell, words[group])))
                for label, words in keywords.items()
                if words[group]
            ),
            typical=_typical(space, central, texts[0] if texts else None),
            portrait=portrayer.of_group(positions[central].tolist(), positions[groups.members[group]])
            if portrayer
            else None,
        )
        for group, central in enumerate(groups.central_rows(n_central))
    ]


def _typical(space: FittedSpace, central: np.ndarray, text: Describer | None) -> tuple[TypicalRow, ...]:
    """The most central rows, or where there are texts the most central that differ."""
    positions = space.prepared.rows[central].tolist()
    firsts: dict[str, int] = {}
    for position, cell in zip(
        positions, space.source.cells(text.column, positions) if text else (), strict=False
    ):
        firsts.setdefault(shorten(cell.strip(), LONGEST_TEXT), position)
    quoted = {position: cell for cell, position in firsts.items() if cell}
    chosen = list(quoted or positions)[:MOST_TYPICAL]
    return tuple(map(TypicalRow, chosen, space.source.row_names(chosen), map(quoted.get, chosen)))
