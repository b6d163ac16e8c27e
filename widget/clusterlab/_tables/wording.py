"""Values, counts and lists as they appear in cells and notices."""

import datetime
import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

LISTED = 5


def cell_text(value: Any, digits: int = 12) -> str:
    """A value as a table would show it. A missing value is empty."""
    if value is None:
        return ""
    if isinstance(value, float | np.floating):
        if np.isnan(value):
            return ""
        number = float(value)
        return str(int(number)) if abs(number) < 2**53 and number.is_integer() else f"{number:.{digits}g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, tuple):
        return " / ".join(filter(None, map(cell_text, value)))
    return str(value)


def check_choice(value: Any, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quote(text: str) -> str:
    return f'"{shorten(text)}"'


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[str], total: int | None = None) -> str:
    """Such as "a, b and c", or the first few and how many more there are of ``total``."""
    shown = list(items[:LISTED])
    hidden = (len(items) if total is None else total) - len(shown)
    if hidden:
        shown.append(f"{hidden:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def quoted_listing(labels: Sequence[str]) -> str:
    return listing([quote(label) for label in labels[:LISTED]], len(labels))


def is_plural(name: str) -> bool:
    """Whether a column's name ends in an English plural."""
    return bool(re.search(r"([^isu]s|children|people|men)$", name.casefold()))
