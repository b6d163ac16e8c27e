"""Numbers that were stored as text, because of a stray cell, a unit or a decimal comma."""

from collections.abc import Iterator

from clusterlab._tables.cells.number_text import PLACEHOLDER
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Candidate, Kind, Verdict
from clusterlab._tables.kinds.survey import (
    Proposal,
    Survey,
    each,
    named,
    them,
)

MOST_STRAYS = 0.01
"""With more cells than this that are words, such as "5+" or "trace", they may well mean something."""


class NumbersAsText(Kind):
    name = "numbers-as-text"

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        text = column.values.number_text
        return column.verdict(cls, f"numbers stored as text, with {text.cause}") if text else None

    @classmethod
    def propose_reading(cls, table: Survey) -> Iterator[Proposal]:
        found = (column for column in table.left_out if column.role == cls.name and table.is_open(column))
        if columns := [column for column in found if column.usable and _is_sure(table.values(column))]:
            yield Proposal(
                "numbers as text",
                columns,
                True,
                phrase="numbers read from text",
                done=f"The text in {named(columns)} is read as numbers, and any other cell as a gap.",
                undo=f"Leave {them(columns)} out",
                settings={"kinds": each(columns, "measurement")},
                enters=True,
            )


def _is_sure(values: Values) -> bool:
    if not (values.reading and values.reading.is_certain) or 2 * len(values.gaps) > len(values):
        return False
    n_words = sum(not PLACEHOLDER.fullmatch(text.strip()) for text in values.texts(values.gaps))
    return n_words <= max(1, MOST_STRAYS * len(values))
