"""A column with one value, up to rounding."""

from clusterlab._tables.kinds.base import Candidate, Kind, Verdict
from clusterlab._tables.scaling import is_constant


class Constant(Kind):
    name = reason = "constant"
    describes = False

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        values, present = column.values, column.present
        if column.is_text:
            is_same = len(set(values.sample)) == 1 < len(values.sample) and len(values.groups[1]) == 1
        else:
            is_same = (
                len(present) > 0 and not values.number_text and is_constant(present.min(), present.max())
            )
        return column.verdict(cls) if is_same else None
