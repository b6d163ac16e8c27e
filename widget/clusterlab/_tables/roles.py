"""Decide what part each column of a table plays: only measurements enter the distance by default."""

import re
from typing import NamedTuple

import numpy as np

from clusterlab._tables.column import Role
from clusterlab._tables.scaling import is_constant
from clusterlab._tables.values import Values

MOST_LEVELS = 50
# Below these lengths, consecutive whole numbers are as likely to be measurements as row numbers.
SHORTEST_COUNT, SHORTEST_SHUFFLED_COUNT = 10, 30

# These are matched against a name's lower-case words, joined by single spaces.
IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|uuid|guid|zip|zipcode|(zip|post|postal) ?code|phone)( \d+)?|id .*"
    r"|index|idx|row( ?(names?|id|number|nr))?|unnamed 0( \d+)?|level 0|index level \d+"
    # A filter or a sample hides the counting, so these go by name alone.
    r"|(.* )?(sample|specimen|subject|participant|patient|case|record|obs|observation|serial|customer|account"
    r"|employee|order|invoice) (number|no|nr|#)"
)
SERIAL_NAME = re.compile(r"(.* )?(number|num|no|nr|code|key|serial|#)|sample|subject|case|record|obs")
LABEL_NAME = re.compile(r"((true|class|cluster) )?(labels?|cluster|target|class|group|category|species|type)")
YEAR_NAME = re.compile(r"(.* )?(year|yr)( .*)?")
DATE_NAME = re.compile(r"(.* )?(date|datetime|timestamp)( .*)?")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE_TEXT = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{{4}})|\d{{4}}-\d\d|\d\d?:\d\d(:\d\d)?"
    rf"|\d\d?[- ]{MONTH}[- ]\d{{2,4}}|{MONTH} (\d\d?, )?\d{{4}})([ T].*)?",
    re.I,
)


class Verdict(NamedTuple):
    role: Role
    usable: bool
    reason: str


MEASUREMENT = Verdict("measurement", True, "")
ROW_COUNTER = Verdict("identifier", True, "counts the rows")
YES_OR_NO = Verdict("category", True, "yes or no")
EMPTY = Verdict("mostly-empty", False, "empty")


def judge_table(labels: list[str], columns: list[Values], n_filled_rows: int) -> list[Verdict]:
    verdicts = [
        _judge(_words(label), values, n_filled_rows) for label, values in zip(labels, columns, strict=True)
    ]
    if any(verdict.role in ("measurement", "numbers-as-text") for verdict in verdicts):
        return verdicts
    # With nothing else to measure, such columns must be what the user means to cluster.
    return [MEASUREMENT if verdict in (ROW_COUNTER, YES_OR_NO) else verdict for verdict in verdicts]


def judge_emptiness(n_present: int, n_rows: int, usable: bool = True) -> Verdict | None:
    if n_present == 0:
        return EMPTY
    if 2 * n_present < n_rows:
        return Verdict("mostly-empty", usable, f"{min(1 - n_present / n_rows, 0.99):.0%} empty")
    return None


def _words(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower()))


def _judge(name: str, values: Values, n_rows: int) -> Verdict:
    if values.kind == "date":
        return Verdict("date", False, "a date or time")
    if values.array is None:
        return _judge_text(name, values, n_rows)
    finite = np.isfinite(values.array)
    present = values.array if finite.all() else values.array[finite]
    verdict = judge_emptiness(len(present), n_rows) or _judge_numbers(name, present)
    if values.kind == "flag" and verdict.role in ("measurement", "category"):
        return YES_OR_NO
    if (text := values.number_text) is None:
        return verdict
    if verdict.role in ("identifier", "date", "category"):
        return verdict._replace(usable=text.is_certain)
    if all(len(cell) == len(values.sample[0]) and cell.isdigit() for cell in values.sample) and any(
        re.match(r"0\d", cell) for cell in values.sample
    ):
        return Verdict("identifier", True, "codes with leading zeros")
    return Verdict("numbers-as-text", text.is_certain, f"numbers stored as text, with {text.cause}")


def _judge_numbers(name: str, present: np.ndarray) -> Verdict:
    lowest, highest = present.min(), present.max()
    if is_constant(lowest, highest):
        return Verdict("constant", True, "constant")
    if DATE_NAME.fullmatch(name) and lowest > 10_000:  # Spreadsheet days, 20071111, or Unix time.
        return Verdict("date", True, "a date or time")
    if present.dtype == bool or not (_is_whole(present[:100]) and _is_whole(present)):
        return MEASUREMENT
    if YEAR_NAME.fullmatch(name) and 1500 <= lowest <= highest <= 2200:
        return Verdict("date", True, "a year")
    if IDENTIFIER_NAME.fullmatch(name) or (SERIAL_NAME.fullmatch(name) and _is_serial(present)):
        return Verdict("identifier", True, "an identifier")
    if LABEL_NAME.fullmatch(name) and len(np.unique(present)) <= min(MOST_LEVELS, len(present) / 2):
        return Verdict("category", True, "class labels")
    if int(highest) - int(lowest) + 1 == len(present) >= SHORTEST_COUNT:
        from_the_top = lowest in (0, 1) and (np.diff(present) == 1).all()
        if from_the_top or SHORTEST_SHUFFLED_COUNT <= len(present) == len(np.unique(present)):
            return ROW_COUNTER
    return MEASUREMENT


def _is_whole(numbers: np.ndarray) -> bool:
    return numbers.dtype.kind != "f" or bool((numbers == np.floor(numbers)).all())


def _is_serial(numbers: np.ndarray) -> bool:
    """Whether numbers mostly count up, perhaps afresh in each group, or fill their range, or never repeat."""
    if np.mean(np.diff(numbers) == 1) > 0.8:
        return True
    distinct = np.unique(numbers)
    if len(distinct) == len(numbers):
        return len(numbers) >= SHORTEST_COUNT
    is_unbroken = int(distinct[-1]) - int(distinct[0]) + 1 == len(distinct)
    return is_unbroken and len(distinct) >= max(SHORTEST_SHUFFLED_COUNT, len(numbers) / 4)


def _judge_text(name: str, values: Values, n_rows: int) -> Verdict:
    sample = values.sample
    if emptiness := judge_emptiness(max(values.estimate_filled(), 1), n_rows, usable=False):
        return emptiness
    n_distinct = len(set(sample))
    if sum(bool(DATE_TEXT.fullmatch(text.strip())) for text in set(sample)) > 0.8 * n_distinct:
        return Verdict("date", False, "a date or time")
    if n_distinct == 1 < len(sample) and len(values.groups[1]) == 1:
        return Verdict("constant", False, "constant")
    if n_distinct <= min(MOST_LEVELS, 0.75 * len(sample)) or (
        values.is_categorical and n_distinct <= MOST_LEVELS
    ):
        return Verdict("category", False, "a category")
    if IDENTIFIER_NAME.fullmatch(name):
        return Verdict("identifier", False, "an identifier")
    return Verdict("text", False, "text")
