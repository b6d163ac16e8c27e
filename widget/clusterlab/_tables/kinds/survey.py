"""What the kinds see of a whole table, and what they propose for it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterlab._cached import cached
from clusterlab._findings import FindingKind
from clusterlab._tables.cells.column import Column
from clusterlab._tables.cells.values import Values
from clusterlab._tables.wording import count, quoted_listing

MOST_EXAMINED = 2000
"""A table with more measurements is a matrix of like columns, and they are not looked at one by one."""
WIDE = 50
"""So many columns are of one kind, such as genes, and are treated alike."""
FEW_VALUES = 12
"""Up to this many, a column's values may be codes or ratings."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """Something to do to some columns. A sure one is done under ``scale="auto"``, and the others are asked.

    ``settings`` has, by setting, each column's entry, and ``undoing`` the entries that forbid it. With
    ``enters`` the columns join the distance or leave it.
    """

    kind: FindingKind
    columns: Sequence[Column]
    is_sure: bool
    phrase: str = ""
    """For the line that says what was done, such as "2 codes left out"."""
    done: str = ""
    undo: str = ""
    question: str = ""
    remedy: str = ""
    settings: Mapping[str, Mapping[Hashable, Any]] = field(default_factory=dict)
    undoing: Mapping[str, Mapping[Hashable, Any]] = field(default_factory=dict)
    enters: bool | None = None


def each(columns: Sequence[Column], value: Any) -> dict[Hashable, Any]:
    return {column.key: value for column in columns}


def named(columns: Sequence[Column]) -> str:
    return quoted_listing([column.label for column in columns])


def them(columns: Sequence[Column]) -> str:
    return "it" if len(columns) == 1 else "them"


def leaving_out(
    kind: FindingKind,
    columns: Sequence[Column],
    noun: str,
    why: str,
    is_sure: bool,
    question: str,
    **settings: Any,
) -> Proposal:
    """Each of ``settings`` is the entry that all the columns get."""
    return Proposal(
        kind,
        columns,
        is_sure,
        phrase=f"{count(len(columns), noun)} left out",
        done=f"{named(columns)} {'is' if len(columns) == 1 else 'are'} left out, {why}.",
        undo=f"Use {them(columns)}",
        question=question,
        remedy=f"Leave {them(columns)} out",
        settings={name: each(columns, entry) for name, entry in settings.items()},
        undoing={"kinds": each(columns, "measurement")},
        enters=False,
    )


class Survey:
    """``columns`` are the measurements in use, and ``sample`` has some of their rows, with NaN for gaps.

    ``left_out`` are the columns that are left out by default.
    """

    def __init__(
        self,
        columns: Sequence[Column],
        sample: np.ndarray,
        left_out: Sequence[Column],
        read: Callable[[int], Values],
    ) -> None:
        self.columns, self.sample, self.left_out, self._read = columns, sample, left_out, read
        self.settled: set[int] = set()
        """The positions of the columns whose kind the user has named, or that have a proposal already."""

    def values(self, column: Column) -> Values:
        return self._read(column.position)

    def is_open(self, column: Column) -> bool:
        return column.position not in self.settled

    @cached
    def cells(self) -> dict[Column, np.ndarray]:
        is_narrow = len(self.columns) <= MOST_EXAMINED
        return dict(zip(self.columns, self.sample.T, strict=True)) if is_narrow else {}

    @cached
    def levels(self) -> dict[Column, np.ndarray]:
        """The distinct sampled values of each column that has several."""
        found = {column: np.unique(cells[np.isfinite(cells)]) for column, cells in self.cells.items()}
        return {column: levels for column, levels in found.items() if len(levels) > 1}

    @cached
    def whole(self) -> dict[Column, np.ndarray]:
        """Those ``levels`` that are exact whole numbers."""
        return {
            c: levels for c, levels in self.levels.items() if abs(levels).max() < 2**53 and is_whole(levels)
        }

    def open(self, among: Mapping[Column, np.ndarray]) -> list[tuple[Column, np.ndarray]]:
        return [(column, levels) for column, levels in among.items() if self.is_open(column)]

    def present(self, column: Column) -> np.ndarray:
        """Its numbers in every row, without the gaps."""
        numbers = self.values(column).numbers
        return numbers[np.isfinite(numbers)].astype(np.float64)

    def centred(self, columns: Sequence[Column]) -> np.ndarray:
        """The sample, with each column of mean 0 and length 1, and gaps at the mean."""
        block = np.array([self.cells[column] for column in columns]).reshape(-1, len(self.sample)).T
        block = block / np.nanmax(abs(block), axis=0)
        block = np.nan_to_num(block - np.nanmean(block, axis=0))
        return block / np.maximum(np.linalg.norm(block, axis=0), np.finfo(float).tiny)


def is_whole(numbers: np.ndarray) -> bool:
    return numbers.dtype.kind != "f" or all(
        (some == np.floor(some)).all() for some in (numbers[:100], numbers)
    )
