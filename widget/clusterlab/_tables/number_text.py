"""Recognise numbers that were stored as text, and say why they were."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from clusterlab._tables.wording import quote, quoted_listing

PLACEHOLDER = re.compile(r"[-\u2013\u2014?.*]*|n[./]?[ad]\.?|nan|null|none|missing|unknown|#.*[!?a]", re.I)
PLAIN = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")
CELL = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥]|[A-Z]{3} )? ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<exponent>[eE][-+]?\d+)?"
    r" ?(?P<after>(?:[^\W\d_]|[%‰°$€£¥])(?:[^\W\d]|[/°²³.]){0,11})?"
)
# Typeset minus signs, apostrophes, the spaces between thousands, and full-width punctuation.
PLAIN_SIGNS = str.maketrans("\u2212\u2013\u2019\u00a0\u202f\u2009\uff0b\uff0c\uff0d\uff0e", "--'   +,-.")
POINT_STYLE = re.compile(r"\d*\.?\d+|[1-9]\d{0,2}(?:\d?\d?,\d\d)*(?:[,' ]\d{3})+(?:\.\d+)?")
COMMA_STYLE = re.compile(r"\d*,?\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+(?:,\d+)?")


class NumberText(NamedTuple):
    """What the distinct texts of a column mean as numbers.

    ``is_certain`` is false when ``numbers`` would be a guess: 1,234 may be either of two numbers, and
    columns of mixed units cannot be compared. Texts that are no number at all are NaN.
    """

    numbers: np.ndarray
    is_certain: bool
    cause: str
    remedy: str


def looks_numeric(texts: Sequence[str]) -> bool:
    """Whether most of these cells, leaving aside placeholders such as "n/a", are numbers."""
    filled = [text for text in texts if not PLACEHOLDER.fullmatch(text.strip())]
    matches = [match for match in map(_match, filled) if match]
    units = set(map(_unit, matches))
    return len(matches) >= 0.6 * len(filled) > 0 and len(units) <= 3


def read_numbers(texts: Sequence[str]) -> NumberText:
    cells = _cells_to_parse(texts)
    digits = [match["digits"] for match in cells.values()]
    fits_point, fits_comma = (all(map(style.fullmatch, digits)) for style in (POINT_STYLE, COMMA_STYLE))
    numbers = np.array([float(text) if PLAIN.fullmatch(text) else np.nan for text in texts])
    for place, match in cells.items():
        has_comma = not fits_point and (fits_comma or not POINT_STYLE.fullmatch(match["digits"]))
        numbers[place] = _value(match, "," if has_comma else ".")

    def finding(cause: str, remedy: str, is_certain: bool = True) -> NumberText:
        return NumberText(numbers, is_certain, cause, remedy)

    def example(pattern: str) -> str | None:
        places = (place for place, cell in cells.items() if re.search(pattern, cell["digits"]))
        return next((quote(texts[place]) for place in places), None)

    units = list(dict.fromkeys(filter(None, map(_unit, cells.values()))))
    if not (fits_point or fits_comma):
        return finding("both decimal commas and decimal points", "Write them all one way", False)
    if len(units) > 1:
        return finding(f"mixed units ({quoted_listing(units)})", "Convert them to one unit", False)
    if fits_point and fits_comma and (shown := example(",")):
        cause = f"commas that may mark thousands or decimals, as in {shown}"
        return finding(cause, 'Read the file with thousands="," or decimal=","', False)
    if units:
        return finding(f"the unit {quote(units[0])}", "Strip the unit and convert to numbers")
    if not fits_point:
        mark = next((found[0] for text in digits if (found := re.search("[.' ]", text))), None)
        options = 'decimal=","' + (f', thousands="{mark}"' if mark else "")
        shown = example(",")
        cause = f"decimal commas, as in {shown}" if shown else f"thousands separators, as in {example('[.]')}"
        return finding(cause, f"Read the file with {options}")
    for mark in ",' ":
        if shown := example(mark):
            return finding(f"thousands separators, as in {shown}", f'Read the file with thousands="{mark}"')
    if strays := [texts[place] for place in np.flatnonzero(np.isnan(numbers)).tolist()]:
        cause = f"cells that are not numbers ({quoted_listing(strays)})"
        return finding(
            cause, "Correct those cells, or read the file with them in na_values (null_values in Polars)"
        )
    return finding("quotes, spaces or typeset signs, or a text type", "Convert the type to numbers")


def _cells_to_parse(texts: Sequence[str]) -> dict[int, re.Match[str]]:
    """Plain numbers are quick to read and need no parsing, unless other cells put their points in doubt."""

    def matches(places: Iterable[int]) -> dict[int, re.Match[str]]:
        return {place: match for place in places if (match := _match(texts[place]))}

    cells = matches(place for place, text in enumerate(texts) if not PLAIN.fullmatch(text))
    if all("," not in cell["digits"] and POINT_STYLE.fullmatch(cell["digits"]) for cell in cells.values()):
        return cells
    return matches(range(len(texts)))


def _match(text: str) -> re.Match[str] | None:
    plain = text.translate(PLAIN_SIGNS).strip().lstrip("'=").strip('"')
    if plain.startswith("(") and plain.endswith(")"):  # An accountant's negative.
        plain = "-" + plain[1:-1]
    elif plain.endswith("-"):
        plain = "-" + plain[:-1]
    match = CELL.fullmatch(plain)
    if match is None or (match["after"] or "").lower() in ("st", "nd", "rd", "th"):
        return None
    return match if POINT_STYLE.fullmatch(match["digits"]) or COMMA_STYLE.fullmatch(match["digits"]) else None


def _unit(match: re.Match[str]) -> str:
    return (match["before"] or match["after"] or "").strip()


def _value(match: re.Match[str], decimal_mark: str) -> float:
    digits = re.sub(rf"[^\d{decimal_mark}]", "", match["digits"]).replace(",", ".")
    size = float(digits + (match["exponent"] or ""))
    return -size if "-" in (match["sign"], match["late_sign"]) else size
