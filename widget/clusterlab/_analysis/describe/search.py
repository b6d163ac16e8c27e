"""Find the rows that a typed search describes, such as ``refund`` or ``sex is male and mass > 4,000``."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.identity.names import Naming
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._kernels.progress import checkpoint
from clusterlab._tables import Column, Source
from clusterlab._tables.kinds.ordered import Ordered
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
_OR = re.compile(_AND.pattern.replace("and", "or"), re.I)
_ROW, _HASH = re.compile(r"row\s+(\d+)", re.I | re.A), re.compile(r"#(\d+)(?: \(row .*\))?", re.A)
_CLUSTER = re.compile(rf"cluster\s*?({_RELATION.pattern})(.+)", re.I)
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


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: np.ndarray
    names: Mapping[int, str]

    def meeting(self, relation: Any, value: str) -> np.ndarray:
        numbers = {"noise": -1} | {name.casefold(): cluster for cluster, name in self.names.items()}
        if (number := numbers.get(value.casefold(), _read_number(value))) is None:
            raise ValueError(f"No cluster is called {quote(value)}. Type its number or its name.")
        return relation(self.labels, number)


@stage("Searching")
def find_rows(space: FittedSpace, text: str, outcome: Outcome, naming: Naming) -> Found:
    return search(space.source, text, Clusters(outcome.labels, naming.texts))


def search(source: Source, text: str, clusters: Clusters | None = None) -> Found:
    """The rows that any of the alternatives finds. As is usual, "and" binds more tightly than "or"."""
    found = [_search_all(source, each, clusters) for each in _alternatives(source, text)]
    if problem := next((each for each in found if each.problem), None):
        return problem
    columns = dict.fromkeys(position for each in found for position in each.columns)
    return Found(np.any([each.mask for each in found], axis=0), tuple(columns))


def _alternatives(source: Source, text: str) -> list[str]:
    """In "a is x or y", the second takes its column from the first, unless "x or y" is itself a level."""
    parts, subject = list[str](), ""
    for part in _OR.split(text.strip()):
        last = _AND.split(part)[-1]
        if sign := _RELATION.search(last):
            subject = last[: sign.end()]
        elif subject and part == last:
            if _is_level(source, whole := f"{parts[-1]} or {part}"):
                parts[-1] = whole
                continue
            part = f"{parts[-1][: parts[-1].rindex(subject)]}{subject}{part}"
        parts.append(part)
    return parts


def _is_level(source: Source, text: str) -> bool:
    name, *value = _RELATION.split(_AND.split(text)[-1], maxsplit=1)
    position = source.header.find(name.strip().strip('"'))
    if position is None or source.values(position).kind != "text":
        return False
    return value[0].strip().casefold() in map(str.casefold, source.values(position).groups[1])


def _search_all(source: Source, text: str, clusters: Clusters | None) -> Found:
    """The rows that meet every condition on a column, and that hold every other word somewhere."""
    mask, columns = np.ones(source.n_rows, bool), list[int]()
    labels = {source.header.label(at).casefold(): at for at in range(source.header.width)}
    try:
        for clause in _AND.split(text.strip()):
            if (shown := _as_shown(source, clause)) is not None:
                mask &= shown
                continue
            if clusters and "cluster" not in labels and (asked := _CLUSTER.fullmatch(clause)):
                mask &= clusters.meeting(RELATIONS[asked[1].lower()], asked[2].strip().strip('"'))
                continue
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


def _as_shown(source: Source, clause: str) -> np.ndarray | None:
    """The rows that plots and tables call "Row 250" or "#615"."""
    if match := _ROW.fullmatch(clause):
        rows = source.rows_numbered(int(match[1]))
        return rows if rows.any() else None
    if match := _HASH.fullmatch(clause):
        ids = [column for column in source.left_out() if column.role == "identifier" and column.usable]
        if column := source.naming_column if source.naming_column in ids else next(iter(ids), None):
            return source.values(column.position).numbers == int(match[1])
    return None


def _read_condition(source: Source, labels: dict[str, int], clause: str) -> tuple[Column, Any, str] | None:
    """A column's own name may hold a sign, so each sign in the clause is tried."""
    signs = [] if _WORD.fullmatch(clause) and clause[0] == '"' else list(_RELATION.finditer(clause))
    for sign in signs:
        name, value = (part.strip().strip('"') for part in (clause[: sign.start()], clause[sign.end() :]))
        position = source.header.find(name)
        if (position := labels.get(name.casefold()) if position is None else position) is not None:
            return source.columns[position], RELATIONS[sign[0].lower()], value
    if signs and signs[0].start() and '"' not in clause:
        name = clause[: signs[0].start()].strip()
        # "Card is lost" may be words of a text. It is a condition only if no row holds the first of them.
        if not signs[0][0].startswith(" ") or not _holding(source, labels, name.casefold())[0].any():
            try:
                source.column(name)
            except ValueError as problem:
                raise ValueError(f"I cannot read this search. {problem}") from None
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
    if isinstance(kind := source.kinds.get(column.position), Ordered):
        number = {level.casefold(): rank for rank, level in enumerate(kind.order, 1)}.get(folded, number)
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
    terms, worded = source.terms, [column.position for column in source.left_out()]
    if labels.get(word, -1) in terms:
        mask, where = mask | (source.values(labels[word]).numbers != 0), [labels[word]]
    every = (*range(terms.start), *range(terms.stop, source.header.width))
    for position in (
        every if source.is_table or number is not None else [at for at in worded if at not in terms]
    ):
        checkpoint()
        values, role = source.values(position), source.columns[position].role
        if role == "image":
            continue
        if values.kind == "number" and number is not None and role != Ordered.name:
            with np.errstate(over="ignore"):
                holders = values.numbers == number
        elif (
            values.kind in ("text", "flag")
            or role == Ordered.name
            or (values.kind == "date" and re.search(r"\d", word))
        ):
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
    return source.rows_numbered(int(word)) if word.isdecimal() else np.zeros(source.n_rows, bool)


def _by_level(codes: np.ndarray, verdicts: Iterable[bool]) -> np.ndarray:
    return np.append(np.fromiter(verdicts, bool), False)[codes]  # The last entry serves gaps.


def _read_number(text: str) -> float | int | None:
    """Whole numbers stay whole, since a long identifier would lose digits as a float."""
    if not _NUMBER.fullmatch(text):
        return None
    plain = text.replace(",", "")
    return int(plain) if plain.lstrip("+-").isdecimal() and abs(float(plain)) < 2**63 else float(plain)
