"""A column with gaps in more than half of the rows."""

from clusterlab._tables.kinds.base import Candidate, Kind, Verdict


class Empty(Kind):
    name = "mostly-empty"

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        values = column.values
        if column.is_text:
            return judge_emptiness(max(values.estimate_filled(), 1), column.n_rows, usable=False)
        if values.array is None or values.number_text:
            return None
        return judge_emptiness(len(column.present), column.n_rows)


EMPTY = Verdict(Empty.name, False, "empty")


def judge_emptiness(n_present: int, n_rows: int, usable: bool = True) -> Verdict | None:
    if n_present == 0:
        return EMPTY
    if 2 * n_present < n_rows:
        return Verdict(Empty.name, usable, f"{min(1 - n_present / n_rows, 0.99):.0%} empty")
    return None
