"""Moving saved work onto the rows of the present table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab._analysis.core.data import Labelling
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.document.session.work import Call, Given, Moment, Work
from clusterlab._analysis.identity.names import Name, place_names
from clusterlab._analysis.identity.tables import Match, no_match
from clusterlab._tables import Source

_MOST_STRANGERS = 0.1
"""Of the rows. With more that are unlike the saved ones, the table may well have other clusters."""
_LEAST_AGREEMENT = 0.9
"""Rows' numbers count as ids if the model puts this share of the rows where their numbers say they were."""


@dataclass(frozen=True, eq=False)
class Follower:
    """A row that is not recognised belongs wherever most of its cluster did, and is in no selection."""

    match: Match
    saved: np.ndarray | None = None
    """Each saved row's cluster."""
    guessed: np.ndarray | None = None
    """The model's cluster for each present row."""
    is_far: np.ndarray | None = None
    has_false_ids: bool = False

    @property
    def is_recognised(self) -> bool:
        return self.match.by != "nothing" or self.guessed is not None

    @property
    def covers_the_table(self) -> bool:
        """Whether nearly all of the present rows are saved ones, or, with no ids, are like them."""
        is_new = self.is_far if self.match.by == "nothing" else self.match.origins < 0
        return is_new is not None and bool(is_new.mean() <= _MOST_STRANGERS)

    @property
    def covers_the_work(self) -> bool:
        """Whether nearly all of the saved rows are still there."""
        is_by_model = self.match.by == "nothing" and self.covers_the_table
        n_found = len(self.match.origins) if is_by_model else np.count_nonzero(self.match.origins >= 0)
        return bool(n_found >= (1 - _MOST_STRANGERS) * self.match.n_saved)

    def labels(self, kept: np.ndarray) -> np.ndarray | None:
        """The saved clusters on the present rows. None if too many of the ``kept`` ones are strangers."""
        if self.saved is None:
            return None
        labels, is_new = self.match.follow(self.saved, -1), self.match.origins < 0
        if self.guessed is None or self.is_far is None:
            return labels if self.match.by == "values" else None
        if self.is_far[kept].mean() > _MOST_STRANGERS:
            return None
        return np.where(is_new | (labels < 0), self.guessed, labels)

    def exactly(self, rows: RowSet) -> RowSet:
        return rows if self._is_in_place(rows) else RowSet(self.match.follow(rows.mask, False))

    def with_their_like(self, rows: RowSet, cluster: int | None = None) -> RowSet:
        """``cluster`` is one that they stand for, however few of its rows they are."""
        if self.saved is None or self.guessed is None or self.is_far is None:
            return self.exactly(rows)
        followed, sizes = self.match.follow(rows.mask, False), np.bincount(self.saved + 1)
        is_inside = 2 * np.bincount(self.saved + 1, rows.mask) > sizes
        inside = [*(np.flatnonzero(is_inside[1:])), *([] if cluster is None else [cluster])]
        is_placed = (self.match.origins < 0) & ~self.is_far
        return RowSet(followed | (is_placed & np.isin(self.guessed, inside)))

    def names(self, names: tuple[Name, ...]) -> tuple[Name, ...]:
        """Some may be left with no rows."""
        shown: dict[Name, int] = {}
        if self.saved is not None and self.guessed is not None:
            for name in names:
                self.match.follow(name.members.mask, False)  # Checks its length.
            placed = place_names(names, self.saved, int(self.saved.max()) + 1).names
            shown = {name: cluster for cluster, name in placed.items()}
        return tuple(replace(n, members=self.with_their_like(n.members, shown.get(n))) for n in names)

    def edit(self, edit: Edit) -> Edit:
        labels = None if edit.labels is None else self.match.follow(edit.labels, -1)
        return replace(edit, rows=self.with_their_like(edit.rows), labels=labels)

    def choice(self, value: Any) -> Any:
        if isinstance(value, RowSet):
            return rows if (rows := self.exactly(value)).mask.any() else None
        if isinstance(value, tuple):  # Of groups, or their names.
            names = self.names(tuple(each for each in value if isinstance(each, Name)))
            groups = (self.with_their_like(each) for each in value if isinstance(each, RowSet))
            return (*(n for n in names if n.members.mask.any()), *(g for g in groups if g.mask.any())) or None
        if isinstance(value, Labelling):
            codes = self.match.follow(value.codes, -1)
            return replace(value, codes=codes) if codes.max() >= 0 else None
        return value

    def given(self, given: Given) -> Given:
        by_row = {n: self.match.follow(v, v.dtype != bool and -1) for n, v in given.by_row.items()}
        return replace(given, by_row=by_row)

    def call(self, call: Call, move_settings: Callable[[dict[str, object]], dict[str, object]]) -> Call:
        before = call.before
        before = Moment(
            move_settings(before.settings), (*map(self.edit, before.edits),), self.names(before.names)
        )
        clusters = call.clusters and {ref: self.with_their_like(rows) for ref, rows in call.clusters.items()}
        return replace(call, given=self.given(call.given), before=before, clusters=clusters)

    def _is_in_place(self, rows: RowSet) -> bool:
        return self.match.is_identical and len(rows.mask) == self.match.n_saved


def find_rows(work: Work, match: Match, source: Source) -> Follower:
    saved = work.coloring.labels if work.coloring else None
    followed = match.follow(np.full(match.n_saved, -1) if saved is None else saved, -1)
    if match.by == "values":
        return Follower(match, saved)
    unmatched = no_match(match.n_saved, source)
    if not (placed := work.outline and work.outline.place(source)):
        return Follower(unmatched if match.by == "numbers" else match, saved)
    guessed, is_far = placed
    compared, has_false_ids = (followed >= 0) & ~is_far, False
    if match.by == "numbers" and not (
        compared.any() and (followed == guessed)[compared].mean() >= _LEAST_AGREEMENT
    ):
        match = unmatched
    elif (
        match.by == "ids"
        and compared.mean() > 1 - _MOST_STRANGERS
        and _are_unrelated(followed[compared], guessed[compared])
    ):
        match, has_false_ids = unmatched, True
    if match.by == "nothing" and 2 * is_far.sum() > len(is_far):
        return Follower(match, saved)
    return Follower(match, saved, guessed, is_far, has_false_ids)


def _are_unrelated(saved: np.ndarray, guessed: np.ndarray) -> bool:
    """Whether they agree less than halfway from chance to wholly, by Cohen's kappa."""
    count = max(saved.max(), guessed.max()) + 2
    chance = (
        np.bincount(saved + 1, minlength=count) @ np.bincount(guessed + 1, minlength=count) / len(saved) ** 2
    )
    return bool((saved == guessed).mean() < (1 + chance) / 2)
