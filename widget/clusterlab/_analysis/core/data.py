"""The rows that an explorer is on: the user's, an example from the picker, or painted points."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from clusterlab import datasets
from clusterlab._analysis.core.limits import CACHE_BYTES
from clusterlab._analysis.core.stages import Cache
from clusterlab._tables import Source, read_source
from clusterlab._tables.kinds.image import Pictures

EXAMPLES = (
    *("blobs", "unequal_sizes", "unequal_densities", "elongated", "moons", "rings"),
    *("outliers", "uniform", "topics"),
)


@dataclass(frozen=True, eq=False)
class Labelling:
    """Groups to compare with. It has a code for each input row, so it outlives a change of columns."""

    title: str
    codes: np.ndarray
    levels: list[str]
    noise: int | None = None
    """The code that stands for noise."""

    def __post_init__(self) -> None:
        check_codes(self.codes, len(self.levels))


def check_codes(codes: np.ndarray, n_levels: int) -> None:
    if codes.dtype.kind != "i" or codes.ndim != 1 or codes.min() < -1 or codes.max() >= n_levels:
        raise ValueError(f"Labels must be whole numbers from -1 to {n_levels - 1}.")


class Stroke(NamedTuple):
    """Of a brush, in the data's own units. ``radii`` are the brush's along each column."""

    mode: Literal["add", "move", "erase"]
    stops: tuple[tuple[float, float], ...]
    radii: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Data:
    source: Source
    truth: Labelling | None = None
    """A generator's own clusters."""
    example: str | None = None
    """Which of ``EXAMPLES`` this is or was painted from. With one, the picker shows."""
    painted_ids: np.ndarray | None = None
    """For painted points, the id that each had before the stroke, or -1 if it is new."""
    canvas: "Data | None" = None
    """The rows on which the painting began."""
    strokes: tuple[Stroke, ...] = ()
    variable: str | None = None
    """What the user's program calls the table, for generated code."""
    pictures: Pictures | None = None
    extras: Mapping[str, str | None] = field(default_factory=dict)
    """For generated code too: what ``describe`` and ``images`` were given as, if that can be written."""
    key: int = field(default_factory=count().__next__)
    cache: Cache = field(default_factory=lambda: Cache(CACHE_BYTES))
    spaces: WeakValueDictionary[Any, Any] = field(default_factory=WeakValueDictionary)
    """A fitted space is as large as the data, so it is kept only while something else needs it."""

    @property
    def row_ids(self) -> np.ndarray:
        """Numbers that follow the rows through strokes and undos, and that other data never has."""
        fresh = (self.key << 32) + np.arange(self.source.n_rows)
        return fresh if self.painted_ids is None else np.where(self.painted_ids < 0, fresh, self.painted_ids)

    @property
    def points(self) -> np.ndarray:
        return np.column_stack([self.source.numbers(column) for column in self.source.columns])

    def with_own_cache(self) -> "Data":
        """For work on the side, whose results must not push out those that are on screen."""
        return replace(self, cache=Cache(CACHE_BYTES), spaces=WeakValueDictionary())

    def take_over(self, values: np.ndarray, other: "Data", fill: Any) -> np.ndarray:
        """A value for each of the other data's rows, moved to where those rows are here."""
        if other is self:
            return values
        _, here, there = np.intersect1d(self.row_ids, other.row_ids, return_indices=True)
        moved = np.full(self.source.n_rows, fill, values.dtype)
        moved[here] = values[there]
        return moved


def read_data(data: Any, column_names: list[str] | None = None, example: str | None = None) -> Data:
    if data is None:
        example = example or EXAMPLES[0]
        data = getattr(datasets, example)()
    if not isinstance(data, datasets.Dataset):
        return Data(read_source(data, column_names))
    levels = [f"True {cluster}" for cluster in range(data.labels.max() + 1)]
    truth = Labelling("True clusters", data.labels.copy(), levels)
    return Data(read_source(data.data, data.columns), truth, example)
