"""What a kind of column is. Only its ``name`` must be written; all else is that of a plain measurement."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from clusterlab._cached import cached
from clusterlab._tables.cells.column import Column
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.survey import Proposal, Survey, is_whole

FeatureKind = Literal["measurement", "level", "coordinate", "part"]
"""A part is one of the features that together stand for a number or two, as the sine does for an angle."""


class Verdict(NamedTuple):
    """The last fields of a ``Column``."""

    role: str
    usable: bool
    reason: str


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column that is to be recognised. ``words`` are its name's, and ``n_rows`` leaves out blank rows."""

    words: str
    values: Values
    n_rows: int

    @cached
    def present(self) -> np.ndarray:
        """Its finite numbers, if it holds numbers."""
        if (array := self.values.array) is None:
            return np.empty(0)
        return array if (finite := np.isfinite(array)).all() else array[finite]

    @cached
    def is_whole(self) -> bool:
        return len(self.present) > 0 and self.values.kind != "flag" and is_whole(self.present)

    @property
    def is_text(self) -> bool:
        return self.values.kind == "text" and self.values.array is None

    def verdict(self, kind: type["Kind"], reason: str | None = None) -> Verdict:
        text = self.values.number_text
        usable = self.values.array is not None and (text is None or text.is_certain)
        return Verdict(kind.name, usable, kind.reason if reason is None else reason)


@dataclass(frozen=True)
class Kind:
    """The class recognises columns. An instance is fitted to one, and its fields are what a model saves."""

    name: ClassVar[str]
    """A column's ``role``, what ``kinds`` takes, and what saved files hold."""
    reason: ClassVar[str] = ""
    """Why such a column is left out of the distance by default, if it is."""
    needs: ClassVar[str] = "numbers"
    """What ``can_read`` asks of a column."""
    is_offered: ClassVar[bool] = False
    """Whether ``kinds`` may give it to a column."""

    # Recognition. A name never decides alone: the values must bear it out.

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        """What is plain from one column alone. It holds under every scale."""
        return None

    @classmethod
    def propose_reading(cls, table: Survey) -> Iterable[Proposal]:
        """Columns that are left out, and that this kind can read."""
        return ()

    @classmethod
    def propose(cls, table: Survey) -> Iterable[Proposal]:
        """Measurements that may really be of this kind. ``scale="auto"`` does the sure ones."""
        return ()

    # Reading, of the table and of new rows alike.

    @classmethod
    def can_read(cls, values: Values) -> bool:
        return values.array is not None and (values.reading is None or values.reading.is_certain)

    @classmethod
    def is_plausible(cls, column: Column, values: Values) -> bool:
        """Whether the column list offers it. Parsing every cell of a text would be too slow for that."""
        return (
            column.usable and column.role != "vectors" and (bool(values.number_text) or cls.can_read(values))
        )

    @classmethod
    def fit(cls, values: Values, option: Any = None) -> Self:
        """``option`` is the user's period, order or the like. Raises ValueError with what is wrong."""
        return cls()

    def read(self, values: Values) -> Values:
        """The column as the numbers that cards, colours and ``encode`` get. Raises ValueError as ``fit``."""
        return values

    # Features. Without ``parts`` a column is one feature, which is transformed and scaled like any other.

    feature_kind: ClassVar[FeatureKind] = "part"
    partner: ClassVar[str | None] = None
    """The name of the kind with whose column it is encoded. Without one in use it has no ``parts``."""
    weight: ClassVar[float | None] = 1
    """How many measurements its parts count as, together. With None each is scaled on its own."""
    least_deviation: ClassVar[float] = 0

    @property
    def parts(self) -> Sequence[str]:
        """What each of its features adds to the column's label."""
        return ()

    def encode(self, columns: Sequence[Values], rows: np.ndarray) -> np.ndarray:
        """A column for each of ``parts``, with NaN in a row that has a gap."""
        return self.to_parts(np.column_stack([each.numbers[rows] for each in columns]).astype(np.float64))

    def to_parts(self, numbers: np.ndarray) -> np.ndarray:
        """From a column of its own numbers, and one of its partner's."""
        raise NotImplementedError

    def from_parts(self, parts: np.ndarray) -> np.ndarray:
        """The inverse of ``to_parts``, also for a mean of rows."""
        raise NotImplementedError

    # Description.

    describes: ClassVar[bool] = True
    """Whether cards speak of it even if it is left out."""
    adjectives: ClassVar[tuple[str, str]] = ("low", "high")

    def phrase(self, column: str, is_higher: bool) -> str:
        """For a cluster's name."""
        return f"{self.adjectives[is_higher]} {column}"

    def spell(self, value: float, digits: str) -> str:
        """A mean or a median on a card."""
        return digits

    def clause(self, is_above: bool, bound: float, digits: str) -> str:
        """What follows the column's name in a rule."""
        return f"{'above' if is_above else 'below'} {self.spell(bound, digits)}"

    def levels(self, values: Values) -> tuple[np.ndarray, list[str]] | None:
        """The groups by which cards describe it, if its numbers have no mean."""
        return None
