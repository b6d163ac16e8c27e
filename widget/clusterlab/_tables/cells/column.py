"""A column's identity: how the user names it, how it is shown, and what part it plays."""

import difflib
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from clusterlab._cached import cached
from clusterlab._tables.wording import cell_text, quote, quoted_listing

T = TypeVar("T")

SEARCHED_FOR_NEAR_MATCHES = 20_000


@dataclass(frozen=True, slots=True)
class Column:
    """One column of the input.

    ``key`` is what the user would write to ask for it, and ``label`` is unique display text. ``role`` is the
    name of its kind. ``usable`` says whether it can enter the distance as numbers, and ``reason`` why it is
    left out by default.
    """

    position: int
    key: Hashable
    label: str
    role: str = "measurement"
    usable: bool = True
    reason: str = ""

    @property
    def is_measured(self) -> bool:
        """Whether it is one number for each row, and enters the distance by default."""
        return not self.reason and self.role != "vectors"

    @property
    def words(self) -> str:
        return words_of(self.label)


def words_of(label: str) -> str:
    """A name's lower-case words, joined by single spaces. The rules on names are matched against these."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower()))


class LazyList(Sequence[T]):
    """Makes each item when it is asked for, since a sparse matrix may have a million columns."""

    def __init__(self, length: int, make: Callable[[int], T]) -> None:
        self._places = range(length)
        self._make = make

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        places = self._places[index]
        return list(map(self._make, places)) if isinstance(places, range) else self._make(places)


class Header:
    """The keys and labels of all columns. Without names, a column's key is its position."""

    def __init__(self, width: int, names: Sequence[Any] | None = None) -> None:
        self.width = width
        self.names = names
        self._labels = None if names is None else _unique_labels(names)

    def label(self, position: int) -> str:
        return f"Column {position}" if self._labels is None else self._labels[position]

    def key(self, position: int) -> Hashable:
        """The column's name, unless that is repeated or cannot be written as a literal: then its label."""
        if self.names is None:
            return position
        name = self.names[position]
        if name is self.label(position):
            return name
        return name if _is_literal(name) and cell_text(name) == self.label(position) else self.label(position)

    def find(self, name: Any) -> int | None:
        if isinstance(name, np.generic):
            name = name.item()
        if self.names is None and type(name) is int:
            return name if 0 <= name < self.width else None
        return self._positions.get(cell_text(name))

    def position(self, name: Any) -> int:
        position = self.find(name)
        if position is not None:
            return position
        if self.names is None:
            raise ValueError(
                f"There is no column {name!r}. These columns have no names: "
                f"give a position from 0 to {self.width - 1}."
            )
        labels = list(self._positions)
        folded = {label.casefold(): label for label in labels[:SEARCHED_FOR_NEAR_MATCHES]}
        near = [folded[match] for match in difflib.get_close_matches(str(name).casefold(), folded)]
        if near:
            raise ValueError(f"There is no column {name!r}. Did you mean {' or '.join(map(quote, near))}?")
        raise ValueError(f"There is no column {name!r}. The columns are {quoted_listing(labels)}.")

    @cached
    def _positions(self) -> dict[str, int]:
        return {self.label(position): position for position in range(self.width)}


def _is_literal(name: Any) -> bool:
    return all(map(_is_literal, name)) if type(name) is tuple else type(name) in (str, int, float)


def _unique_labels(names: Sequence[Any]) -> list[str]:
    labels = [name if type(name) is str else cell_text(name) for name in names]
    taken = set(labels)
    if len(taken) == len(labels) and "" not in taken:
        return labels
    last_suffix: dict[str, int] = {}
    for position, text in enumerate(labels):
        if text and text not in last_suffix:
            last_suffix[text] = 1
            continue
        label = stem = text or f"Unnamed: {position}"
        while label in taken:
            last_suffix[stem] = last_suffix.get(stem, 1) + 1
            label = f"{stem} ({last_suffix[stem]})"
        taken.add(label)
        labels[position] = label
    return labels
