"""Recognise and read numbers that were stored as text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clusterlab._tables.wording import quote, quoted_listing

PLACEHOLDER = re.compile(r"[-\u2013\u2014?.*]*|n[./]?[ad]\.?|nan|null|none|missing|unknown|#.*[!?a]", re.I)
PLAIN = re.compile(r"-?((?:0|[1-9]\d*)(?:\.\d+)?)(?:e-?\d+)?")
CELL = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥]|[A-Z]{3} )? ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<exponent>[eE][-+]?\d+)?"
    r"(?P<space> ?)(?P<after>(?:[^\W\d_]|[%‰°$€£¥])(?:[^\W\d]|[/°²³.]){0,11})?"
)
# Typeset minus signs, apostrophes, the spaces between thousands, and full-width punctuation.
PLAIN_SIGNS = str.maketrans("\u2212\u2013\u2019\u00a0\u202f\u2009\uff0b\uff0c\uff0d\uff0e", "--'   +,-.")
# How digits may be written, by decimal mark.
STYLES = {
    ".": re.compile(r"\d*\.?\d+|[1-9]\d{0,2}(?:\d?\d?,\d\d)*(?:[,' ]\d{3})+(?:\.\d+)?"),
    ",": re.compile(r"\d*,?\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+(?:,\d+)?"),
}


class NumberText(NamedTuple):
    """How a column's texts read as numbers. ``cause`` says what kept them from being numbers at once.

    ``remedy`` is set when a reading would be a guess: 1,234 may be either of two numbers, and mixed units
    cannot be compared.
    """

    decimal_mark: str
    unit: str
    cause: str
    remedy: str = ""

    @property
    def is_certain(self) -> bool:
        return not self.remedy

    def read(self, texts: Sequence[str]) -> np.ndarray:
        """NaN for a text that is no number at all."""
        is_point = self.decimal_mark == "."
        return np.array([float(t) if is_point and PLAIN.fullmatch(t) else self._value(t) for t in texts])

    def find_misfit(self, texts: Sequence[str]) -> str | None:
        """The first number that has another decimal mark or unit than this reading."""
        units = ("", _singular(self.unit))
        for text in texts:
            if (cell := _match(text)) and not (self._fits(cell) and _singular(_unit(cell)) in units):
                return text
        return None

    def _fits(self, cell: re.Match[str]) -> bool:
        return bool(STYLES[self.decimal_mark].fullmatch(cell["digits"]))

    def _value(self, text: str) -> float:
        if (cell := _match(text)) is None:
            return np.nan
        mark = self.decimal_mark if self._fits(cell) else ".,".replace(self.decimal_mark, "")
        size = float(re.sub(rf"[^\d{mark}]", "", cell["digits"]).replace(",", ".") + (cell["exponent"] or ""))
        return -size if "-" in (cell["sign"], cell["late_sign"]) else size


def looks_numeric(texts: Sequence[str]) -> bool:
    """Whether most of these cells, leaving aside placeholders such as "n/a", are numbers."""
    filled = [text for text in texts if not PLACEHOLDER.fullmatch(text.strip())]
    cells = [cell for cell in map(_match, filled) if cell]
    units = set(map(_unit, cells))
    letters = {cell["after"] for cell in cells if not cell["space"] and _is_letter(cell["after"])}
    is_lettered = len(letters) > 1 and letters == units - {""}  # "1a" and "1b" are names.
    return len(cells) >= 0.6 * len(filled) > 0 and len(units) <= 3 and not is_lettered


def judge_numbers(texts: Sequence[str]) -> NumberText:
    """The reading that fits all of these distinct texts."""
    odd = {text: _match(text) for text in texts if text.strip() and not PLAIN.fullmatch(text)}
    cells = {text: cell for text, cell in odd.items() if cell}
    digits = [cell["digits"] for cell in cells.values()]
    digits += [plain[1] for plain in map(PLAIN.fullmatch, texts) if plain]
    marks = [mark for mark, style in STYLES.items() if all(map(style.fullmatch, digits))]
    units = list({_singular(unit): unit for unit in map(_unit, cells.values()) if unit}.values())
    mark, unit = [*marks, "."][0], [*units, ""][0]

    def example(signs: str) -> str:
        return next((quote(text) for text, cell in cells.items() if set(signs) & set(cell["digits"])), "")

    if not marks:
        return NumberText(mark, unit, "both decimal commas and decimal points", "Write them all one way")
    if len(units) > 1:
        return NumberText(mark, unit, f"mixed units ({quoted_listing(units)})", "Convert them to one unit")
    # Where dollars, pounds and yen are written first, a comma marks thousands.
    is_priced = any(cell["before"] in ("$", "£", "¥") for cell in cells.values())
    if len(marks) > 1 and example(",") and not is_priced:
        cause = f"commas that may mark thousands or decimals, as in {example(',')}"
        return NumberText(mark, unit, cause, "Remove the commas, or replace them by points")
    if unit:
        return NumberText(mark, unit, f"the unit {quote(unit)}")
    if mark == "," and example(","):
        return NumberText(mark, unit, f"decimal commas, as in {example(',')}")
    if shown := example(".' " if mark == "," else ",' "):
        return NumberText(mark, unit, f"thousands separators, as in {shown}")
    if strays := [text.strip() for text in odd if text not in cells]:
        return NumberText(mark, unit, f"cells that are not numbers ({quoted_listing(strays)})")
    return NumberText(mark, unit, "quotes, spaces or typeset signs, or a text type")


def _match(text: str) -> re.Match[str] | None:
    plain = text.translate(PLAIN_SIGNS).strip().lstrip("'=").strip('"')
    if plain.startswith("(") and plain.endswith(")"):  # An accountant's negative.
        plain = "-" + plain[1:-1]
    elif plain.endswith("-"):
        plain = "-" + plain[:-1]
    cell = CELL.fullmatch(plain)
    if cell is None or (cell["after"] or "").lower() in ("st", "nd", "rd", "th"):
        return None
    return cell if any(style.fullmatch(cell["digits"]) for style in STYLES.values()) else None


def _unit(cell: re.Match[str]) -> str:
    return (cell["before"] or cell["after"] or "").strip()


def _singular(unit: str) -> str:
    """So that "1 month" and "2 months" have one unit, while "m" and "ms" are two."""
    return unit.removesuffix("s") if len(unit) > 2 else unit


def _is_letter(text: str | None) -> bool:
    return text is not None and len(text) == 1 and text.isalpha()
