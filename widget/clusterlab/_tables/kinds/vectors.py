"""A list of numbers in each cell, such as an embedding. Each coordinate is a feature."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from clusterlab._arrays import as_slice
from clusterlab._tables.cells.column import Column, LazyList
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Candidate, Kind, Verdict
from clusterlab._tables.kinds.empty import EMPTY
from clusterlab._tables.kinds.survey import (
    Proposal,
    Survey,
    named,
)
from clusterlab._tables.wording import count

LIST_TEXT = re.compile(r"\s*[\[({]\s*(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[\s,]+){2}.*[\])}]\s*", re.S)
"""What a list or an array of three or more numbers becomes in a CSV file."""
IN_TEXT, CUT_SHORT = (
    "lists of numbers stored as text",
    'lists of numbers that were cut short with "..." when they became text',
)


@dataclass(frozen=True)
class Coordinates(Kind):
    width: int

    name, is_offered, needs = "vectors", True, "lists of numbers"
    feature_kind, weight, describes = "coordinate", None, False

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        values = column.values
        if values.kind == "vectors":
            is_empty = not values.vectors.fault and len(values.gaps) == len(values)
            return EMPTY if is_empty else Verdict(cls.name, not values.vectors.fault, values.vectors.fault)
        if cls.can_read(values):
            return Verdict(cls.name, False, CUT_SHORT if "..." in values.sample[0] else IN_TEXT)
        return None

    @classmethod
    def propose_reading(cls, table: Survey) -> Iterator[Proposal]:
        for column in table.left_out:
            if (
                column.reason == IN_TEXT
                and table.is_open(column)
                and not _parse(table.values(column)).vectors.fault
            ):
                yield Proposal(
                    "numbers as text",
                    [column],
                    True,
                    phrase="vectors read from text",
                    done=f"The lists of numbers in {named([column])} were text, and are read as vectors.",
                    undo="Leave it as text",
                    settings={"kinds": {column.key: cls.name}},
                    undoing={"kinds": {column.key: "text"}},
                    enters=True,
                )

    @classmethod
    def is_plausible(cls, column: Column, values: Values) -> bool:
        return column.reason == IN_TEXT

    @classmethod
    def can_read(cls, values: Values) -> bool:
        is_text = values.kind == "text" and values.sample and not values.is_categorical
        return values.kind == "vectors" or bool(is_text and all(map(LIST_TEXT.fullmatch, values.sample)))

    @classmethod
    def fit(cls, values: Values, option: Any = None) -> Self:
        return cls(_parse(values).vectors.matrix.shape[1])

    def read(self, values: Values) -> Values:
        values = _parse(values) if self.can_read(values) else values
        if values.kind == "vectors" and values.vectors.fault:
            raise ValueError(f"it has {values.vectors.fault}")
        if not (
            values.is_empty or (values.kind == "vectors" and values.vectors.matrix.shape[1] == self.width)
        ):
            raise ValueError(f"it must hold vectors of {count(self.width, 'value')}")
        return values

    @property
    def parts(self) -> Sequence[str]:
        return LazyList(self.width, "[{}]".format)

    def encode(self, columns: Sequence[Values], rows: np.ndarray) -> np.ndarray:
        if columns[0].is_empty:  # New rows that are all gaps have no width of their own.
            return np.full((len(rows), self.width), np.nan)
        return columns[0].vectors.matrix[as_slice(rows)]


def _parse(values: Values) -> Values:
    return values if values.kind == "vectors" else values.as_vectors
