"""A length of time. It is an amount, in days."""

from clusterlab._tables.kinds.base import Candidate, Kind, Verdict

UNITS = {"day": 1, "hour": 24, "minute": 24 * 60, "second": 24 * 60 * 60}


class Duration(Kind):
    name = "duration"
    adjectives = ("short", "long")

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        return column.verdict(cls) if column.values.is_duration else None

    def spell(self, value: float, digits: str) -> str:
        if abs(value) >= 1 or not value:
            return f"{digits} day{'' if digits == '1' else 's'}"
        unit = next((name for name, per_day in UNITS.items() if abs(value) * per_day >= 2), "second")
        return f"{value * UNITS[unit]:.4g} {unit}s"
