"""Text that no other kind takes. Cards describe it by its keywords."""

from clusterlab._tables.cells.column import Column
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Candidate, Kind, Verdict


class Text(Kind):
    name = reason = needs = "text"
    is_offered = True

    @classmethod
    def is_plausible(cls, column: Column, values: Values) -> bool:
        return False

    @classmethod
    def can_read(cls, values: Values) -> bool:
        return values.kind == "text"

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        return column.verdict(cls) if column.is_text else None
