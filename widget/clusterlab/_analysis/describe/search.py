"""Find the rows that a typed search describes, such as ``refund`` or ``sex is male and mass > 4,000``."""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._kernels.progress import checkpoint
from clusterlab._tables import Column, Source
from clusterlab._tables.wording import cell_text, quote

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(["<=", "≤", " at most "], operator.le),
    **dict.fromkeys([">=", "≥", " at least "], operator.ge),
    **dict.fromkeys(["!=", "≠", " is not "], operator.ne),
    **dict.fromkeys(["==", "=", " is "], operator.eq),
    **dict.fromkeys(["<", " below "], operator.lt),
    **dict.fromkeys([">", " above "], operator.gt),
}
MISSING = "missing"

_RELATION = re.compile("|".join(map(re.escape, RELATIONS)), re.I | re.A)
_AND = re.compile(r'\s+and\s+(?=(?:[^"]*"[^"]*")*[^"]*$)', re.I)  # Outside quotes.
_WORD = re.compile(r'"([^"]+)"|([^\s"]+)')
_NUMBER = re.compile(r"[-+]?(?=\.?\d)(\d{1,3}(,\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?", re.A)
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}( [\d:.]+)?")


@dataclass(frozen=True, eq=False)
class Found:
    mask: np.ndarray
    """Over the input's rows, so that it covers those set aside."""
    columns: tuple[int, ...] = ()
    """The positions of the columns that the search names, or in which it found a word."""
    problem: str | None = None


@stage("Searching")
def find_rows(space: FittedSpace, text: str) -> Found:
    return search(space.source, text)


def search(source: Source, text: str) -> Found:
    """The rows that meet every condition on a column, and that hold every other word somewhere."""
    mask, columns = np.ones(source.n_rows, bool), list[int]()
    labels = {source.header.label(at).casefold(): at for at in range(source.header.width)}
    try:
        for clause in _AND.split(text.strip()):
            if condition := _read_condition(source, labels, clause):
                mask &= _meeting(source, *condition)
                columns.append(condition[0].position)
                continue
            for phrase, word in _WORD.findall(clause.casefold()):
                holders, where = _holding(source, labels, phrase or word)
                mask &= holders
                columns += where
    except ValueError as problem:
        return Found(np.zeros(source.n_rows, bool), problem=str(problem))
    return Found(mask, tuple(dict.fromkeys(columns)))


def _read_condition(source: Source, labels: dict[str, int], clause: str) -> tuple[Column, Any, str] | None:
    """A column's own name may hold a sign, so each sign in the clause is tried."""
    signs = [] if _WORD.fullmatch(clause) and clause[0] == '"' else list(_RELATION.finditer(clause))
    for sign in signs:
        name, value = (part.strip().strip('"') for part in (clause[: sign.start()], clause[sign.end() :]))
        position = source.header.find(name)
        if (position := labels.get(name.casefold()) if position is None else position) is not None:
            return source.columns[position], RELATIONS[sign[0].lower()], value
    if signs and signs[0].start() and not signs[0][0].startswith(" ") and '"' not in clause:
        source.column(clause[: signs[0].start()].strip())  # Raises, and names the near matches.
    return None


def _meeting(source: Source, column: Column, relation: Any, value: str) -> np.ndarray:
    """A gap meets no condition but "is missing"."""
    values, folded = source.values(column.position), value.casefold()
    is_equality = relation in (operator.eq, operator.ne)
    if not value:
        raise ValueError(f"Type a value to compare {quote(column.label)} with.")
    if values.kind == "vectors":
        raise ValueError(f"{quote(column.label)} holds vectors, which cannot be searched.")
    number = _read_number(folded)
    if number is not None and values.array is not None:
        # A Python float takes the column's own precision, so that 0.1 finds a float32's 0.1.
        with np.errstate(over="ignore"):
            return relation(values.array, number) & ~np.isnan(values.array)
    if is_equality and folded == MISSING and values.kind == "number":
        return relation(np.isnan(values.numbers), True)
    if (values.kind == "date" or column.role == "date") and _ISO_DATE.fullmatch(value):
        codes, levels = values.groups
        if all(_ISO_DATE.match(level) for level in levels[:1]):  # Such text sorts by time.
            return _by_level(codes, (relation(level[: len(value)], value) for level in levels))
    if values.kind == "number" or not is_equality:
        if values.array is None and values.kind != "date":
            raise ValueError(f'{quote(column.label)} holds text, so it takes only "is" and "is not".')
        wanted = "a date such as 2024-03-31" if values.kind == "date" else "a number"
        raise ValueError(f"Compare {quote(column.label)} with {wanted}, not {quote(value)}.")
    codes, levels = values.groups
    is_equal = _by_level(codes, (level.casefold() == folded for level in levels))
    if folded == MISSING:
        is_equal |= codes < 0
    return is_equal if relation is operator.eq else ~is_equal & (codes >= 0)


def _holding(source: Source, labels: dict[str, int], word: str) -> tuple[np.ndarray, list[int]]:
    """Text holds any part of itself, and a number only its whole self. A sparse row holds its terms."""
    mask, where, number = _named(source, word), [], _read_number(word)
    if source.is_sparse:
        if word in labels:
            return mask | (source.values(labels[word]).numbers != 0), [labels[word]]
        return mask, []
    for position in range(source.header.width if source.is_table or number is not None else 0):
        checkpoint()
        values = source.values(position)
        if values.kind == "number" and number is not None:
            with np.errstate(over="ignore"):
                holders = values.numbers == number
        elif values.kind in ("text", "flag") or (values.kind == "date" and re.search(r"\d", word)):
            codes, levels = values.groups
            holders = _by_level(codes, (word in level.casefold() for level in levels))
        else:
            continue
        if holders.any():
            mask |= holders
            where.append(position)
    return mask, where


def _named(source: Source, word: str) -> np.ndarray:
    """The rows whose label in the table's index holds the word, or whose number it is."""
    index = source.index
    if index is not None and index.dtype.kind not in "iu":
        return np.fromiter((word in cell_text(name).casefold() for name in index), bool, source.n_rows)
    if not word.isdecimal():
        return np.zeros(source.n_rows, bool)
    numbers = source.sampled_rows if index is None else index.to_numpy()
    return (np.arange(source.n_rows) if numbers is None else numbers) == int(word)


def _by_level(codes: np.ndarray, verdicts: Iterable[bool]) -> np.ndarray:
    return np.append(np.fromiter(verdicts, bool), False)[codes]  # The last entry serves gaps.


def _read_number(text: str) -> float | int | None:
    """Whole numbers stay whole, since a long identifier would lose digits as a float."""
    if not _NUMBER.fullmatch(text):
        return None
    plain = text.replace(",", "")
    return int(plain) if plain.lstrip("+-").isdecimal() and abs(float(plain)) < 2**63 else float(plain)
