"""What is kept of a table, to find its rows again in another. It holds no hash of any one row's values."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.identity.marks import digest, mark_ids, mark_rows, secret_order
from clusterlab._files.errors import require
from clusterlab._tables import Source
from clusterlab._tables.read.ids import Ids, find_ids

_MOST_COLUMN_DIGESTS = 12
_FEWEST_CHANGES = 64
"""From row to row. A column with fewer could be guessed whole, and its digest would confirm the guess."""


@dataclass(frozen=True, eq=False)
class Match:
    """``origins`` gives each row of the present table its position among the saved rows, or -1."""

    n_saved: int
    origins: np.ndarray
    by: Literal["values", "ids", "numbers", "order", "nothing"]
    """``"values"`` means the very same rows. Rows' numbers may have been given out afresh."""

    @property
    def is_identical(self) -> bool:
        return self.by == "values" and bool((np.diff(self.origins) == 1).all())

    def follow(self, values: np.ndarray, fill: object) -> np.ndarray:
        """A value for each saved row, moved to where the rows are now."""
        require(values.shape == (self.n_saved,), "have one value for each of the table's rows")
        return np.append(values, np.array(fill, values.dtype))[self.origins]


def no_match(n_saved: int, source: Source) -> Match:
    return Match(n_saved, np.full(source.n_rows, -1), "nothing")


@dataclass(frozen=True, eq=False)
class HashedIds:
    name: str
    is_certain: bool
    hashes: np.ndarray | None
    """None for pandas' own count from 0."""


@dataclass(frozen=True, eq=False)
class TableRecord:
    columns: tuple[str, ...] | None
    """The labels of the clustered columns, or None for all of an array's."""
    digest: str
    """Of all the rows together, in any order."""
    digest_in_order: str
    order: np.ndarray
    """The rows' positions in ``secret_order``."""
    ids: HashedIds | None
    column_digests: dict[str, str]
    """They vouch for the rows' order when other columns have changed."""

    def __post_init__(self) -> None:
        is_order = self.order.dtype == np.uint32 and self.order.ndim == 1 and len(self.order)
        require(
            is_order and np.array_equal(np.sort(self.order), np.arange(self.n_rows)), "list each row once"
        )
        if self.ids and (hashes := self.ids.hashes) is not None:
            require(hashes.dtype == np.uint64 and hashes.shape == self.order.shape, "hash each row", "ids")

    @property
    def n_rows(self) -> int:
        return len(self.order)

    def find_in(self, source: Source) -> Match:
        """By the rows' ids, else their values. A table that has only grown at its end is known too."""
        marks, by_id, size = marks_in(source, self.columns), self._find_ids(source), self.n_rows
        if marks is not None and digest(np.sort(marks)) == self.digest:
            origins = np.empty(size, np.intp)
            origins[secret_order(marks)] = self.order
            # Ids settle which of several equal rows is which.
            if by_id and np.array_equal(marks, by_id.follow(marks[np.argsort(origins)], 0)):
                return Match(size, by_id.origins, "values")
            return Match(size, origins, "values")  # Any ids were given out anew.
        if by_id and by_id.by == "ids":
            return by_id
        has_grown = marks is not None and digest(marks[:size]) == self.digest_in_order
        if has_grown or (source.n_rows == size and _most_are_same(self.column_digests, source)):
            return Match(
                size, np.pad(np.arange(size), (0, source.n_rows - size), constant_values=-1), "order"
            )
        return by_id or no_match(size, source)

    def _find_ids(self, source: Source) -> Match | None:
        saved = self.ids
        ids = saved and next((each for each in find_ids(source) if each.name == saved.name), None)
        if not (saved and ids) or _is_default(ids):
            return None
        hashes = mark_ids(Ids("", np.arange(self.n_rows))) if saved.hashes is None else saved.hashes
        _, here, there = np.intersect1d(mark_ids(ids), hashes, return_indices=True)
        origins = np.full(source.n_rows, -1)
        origins[here] = there
        is_certain = saved.is_certain or (ids.is_certain and bool(ids.name))
        return Match(self.n_rows, origins, "ids" if is_certain else "numbers") if len(here) else None


@stage(None)
def marks_of(space: FittedSpace) -> np.ndarray:
    """One for each input row, from its cells as they were given, however those are then read."""
    return mark_rows(space.data.source, space.prepared.positions)


@stage(None)
def ids_of(space: FittedSpace) -> Ids | None:
    """The first that are certain, or else the last, since a column that counts is better than no name."""
    found = None
    for found in find_ids(space.data.source, {*space.prepared.positions.tolist()}):
        if found.is_certain:
            break
    return found


@stage(None)
def record_table(space: FittedSpace) -> TableRecord:
    source, positions, marks, ids = (
        space.data.source,
        space.prepared.positions,
        marks_of(space),
        ids_of(space),
    )
    is_all = not source.is_table and np.array_equal(positions, np.arange(source.header.width))
    spread = [] if source.is_sparse else positions[:: -(-len(positions) // _MOST_COLUMN_DIGESTS)].tolist()
    singles = ((source.header.label(at), mark_rows(source, np.array([at]))) for at in spread)
    return TableRecord(
        None if is_all else tuple(map(source.header.label, positions.tolist())),
        digest(np.sort(marks)),
        digest(marks),
        secret_order(marks).astype(np.uint32),
        HashedIds(ids.name, ids.is_certain, None if _is_default(ids) else mark_ids(ids)) if ids else None,
        {
            label: digest(each)
            for label, each in singles
            if np.count_nonzero(np.diff(each)) >= _FEWEST_CHANGES
        },
    )


def marks_in(source: Source, columns: tuple[str, ...] | None) -> np.ndarray | None:
    """None if a column has gone."""
    positions = [*map(source.header.find, columns)] if columns else [*range(source.header.width)]
    return None if None in positions else mark_rows(source, np.array(positions))


def digest_rows(source: Source) -> str:
    """Of all columns, with the rows in any order."""
    return digest(np.sort(mark_rows(source, np.arange(source.header.width))))


def _most_are_same(digests: dict[str, str], source: Source) -> bool:
    found = ((marks_in(source, (label,)), known) for label, known in digests.items())
    votes = [digest(marks) == known for marks, known in found if marks is not None]
    return 2 * sum(votes) > len(votes)


def _is_default(ids: Ids) -> bool:
    return not ids.name and ids.is_count and ids.values[0] == 0
