"""Typed reading of a JSON object. The kernels check no bounds, so nothing in a file is taken on trust."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}
_LARGEST_INDEX = 2**31 - 1


@dataclass(frozen=True)
class Fields:
    """Each method raises a ValueError that names the field. In a shape, None stands for any length but 0."""

    values: dict[str, Any]
    path: str = ""

    def require(self, is_true: Any, name: str, rule: str) -> None:
        if not is_true:
            raise ValueError(f"{self.path}{name} must {rule}")

    def has(self, name: str) -> bool:
        """Whether a field that may be null has a value."""
        self.require(name in self.values, name, "be present")
        return self.values[name] is not None

    def get(self, name: str, kind: type[T]) -> T:
        self.require(type(self.values.get(name)) is kind, name, f"be {_TYPE_NAMES[kind]}")
        return self.values[name]

    def choice(self, name: str, choices: Collection[str]) -> str:
        self.require(self.get(name, str) in choices, name, f"be one of {', '.join(map(repr, choices))}")
        return self.values[name]

    def integer(self, name: str, lowest: int = 0, highest: int = _LARGEST_INDEX) -> int:
        self.require(lowest <= self.get(name, int) <= highest, name, f"be from {lowest} to {highest:,}")
        return self.values[name]

    def part(self, name: str) -> "Fields":
        return Fields(self.get(name, dict), f"{self.path}{name}.")

    def parts(self, name: str) -> list["Fields"]:
        items = self.list_of(name, dict)
        return [Fields(item, f"{self.path}{name}[{at}].") for at, item in enumerate(items)]

    def list_of(self, name: str, kind: type[T], length: int | None = None) -> list[T]:
        items = self.get(name, list)
        self.require(set(map(type, items)) <= {kind}, name, f"hold only {_TYPE_NAMES[kind]} in each place")
        self.require(length in (None, len(items)), name, f"have a length of {length}")
        return items

    def numbers(self, name: str, *shape: int | None, null: float | None = None) -> np.ndarray:
        """Finite numbers. JSON has no others, so where one is allowed, ``null`` says which."""
        cells = self._cells(name, shape, {int, float} if null is None else {int, float, type(None)})
        is_null = np.equal(cells, np.array(None))
        try:
            numbers = np.where(is_null, 0, cells).astype(np.float64)
        except OverflowError:
            numbers = np.array(np.inf)
        self.require(np.isfinite(numbers).all(), name, "hold finite numbers")
        return numbers if null is None else np.where(is_null, null, numbers)

    def integers(self, name: str, length: int | None, lowest: int, highest: int) -> np.ndarray:
        cells = self._cells(name, (length,), {int})
        is_within = ((lowest <= cells) & (cells <= highest)).all()
        self.require(is_within, name, f"hold numbers from {lowest} to {highest:,}")
        return cells.astype(np.intp)

    def _cells(self, name: str, shape: tuple[int | None, ...], kinds: set[type]) -> np.ndarray:
        items, lengths = [self.get(name, list)], []
        wanted = f"have the shape {' x '.join('n' if size is None else f'{size:,}' for size in shape)}"
        for size in shape:
            self.require(set(map(type, items)) == {list}, name, wanted)
            lengths.append(len(items[0]) or 1 if size is None else size)
            self.require(set(map(len, items)) == {lengths[-1]}, name, wanted)
            items = [cell for item in items for cell in item]
        self.require(set(map(type, items)) <= kinds, name, f"hold {'whole ' * (float not in kinds)}numbers")
        return np.array(items, object).reshape(lengths)


def with_nulls(numbers: np.ndarray) -> list[Any]:
    return np.where(np.isfinite(numbers), numbers, np.array(None)).tolist()
