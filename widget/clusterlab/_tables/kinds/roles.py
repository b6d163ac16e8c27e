"""Decide what part each column of a table plays: only measurements enter the distance by default.

A name never decides alone: the values must bear it out. A doubtful column stays a measurement, and a finding
asks the user about it.
"""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clusterlab._tables.kinds.column import Column, Role
from clusterlab._tables.kinds.values import Values
from clusterlab._tables.scaling import is_constant

MOST_LEVELS = 50
# Below these lengths, consecutive whole numbers are as likely to be measurements as row numbers.
SHORTEST_COUNT, SHORTEST_SHUFFLED_COUNT = 10, 30
SMALLEST_PHONE_NUMBER = 100_000

# These are matched against a name's lower-case words, joined by single spaces.
IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|[ug]uid|zip|(zip|post|postal) ?code)( \d+)?|id .*"
    r"|index|idx|row( ?(names?|id|number|nr))?|unnamed 0( \d+)?|level 0|index level \d+"
    # A filter or a sample hides the counting, so these go by name alone.
    r"|(.* )?(sample|specimen|subject|participant|patient|case|record|obs|observation|serial|customer|account"
    r"|employee|order|invoice) (number|no|nr|#)"
)
PHONE_NAME = re.compile(r"(.* )?phone( \d+)?")
SERIAL_NAME = re.compile(r"(.* )?(number|num|no|nr|code|key|serial|#)|sample|subject|case|record|obs")
LABEL_NAME = re.compile(r"((true|class|cluster) )?(labels?|cluster|target|class|group|category|species|type)")
YEAR_NAME = re.compile(r"(.* )?(year|yr)( .*)?")
DATE_NAME = re.compile(r"(.* )?((?<! to )date|datetime|timestamp)( .*)?")  # "Sales to date" is a total.
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE_TEXT = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{{4}})|\d{{4}}-\d\d|\d\d?:\d\d(:\d\d)?"
    rf"|\d\d?[- ]{MONTH}[- ]\d{{2,4}}|{MONTH} (\d\d?, )?\d{{4}})([ T].*)?",
    re.I,
)
# The columns that to_frame() adds, with the suffix that it gives to a name that is taken.
RESULT_NAME = re.compile(r"(cluster|cluster_name|silhouette|runner_up|pc1|pc2|selected)(?:_([1-9]\d?))?")
METHOD_RESULT_NAME = re.compile(r"(probability)(?:_[1-9]\d?)?")


class Verdict(NamedTuple):
    role: Role
    usable: bool
    reason: str


MEASUREMENT = Verdict("measurement", True, "")
ROW_COUNTER = Verdict("identifier", True, "counts the rows")
YES_OR_NO = Verdict("category", True, "yes or no")
EMPTY = Verdict("mostly-empty", False, "empty")
CLASS_LABELS = Verdict("category", True, "class labels")
EARLIER_RESULT = Verdict("result", True, "from an earlier clustering")


def judge_table(labels: list[str], columns: list[Values], n_filled_rows: int) -> list[Verdict]:
    verdicts = [
        _judge(_words(label), values, n_filled_rows) for label, values in zip(labels, columns, strict=True)
    ]
    for position, stem in _find_results(labels, columns).items():
        # Earlier labels stay categories, so that they can be compared with the new ones.
        is_label = stem.startswith("cluster") and verdicts[position].role == "category"
        role = verdicts[position].role if is_label else EARLIER_RESULT.role
        verdicts[position] = Verdict(role, verdicts[position].usable, EARLIER_RESULT.reason)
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


def is_attribute(column: Column) -> bool:
    """Whether a column is a category that describes the rows, rather than naming or already grouping them."""
    name = _words(column.label)
    is_label = column.reason in (EARLIER_RESULT.reason, CLASS_LABELS.reason)
    return column.role == "category" and not is_label and not IDENTIFIER_NAME.fullmatch(name)


def _find_results(labels: list[str], columns: list[Values]) -> dict[int, str]:
    """The position of each column that ``to_frame()`` added, and its name without the suffix."""
    by_stem = defaultdict(list)
    for position, label in enumerate(labels):
        if (match := RESULT_NAME.fullmatch(label)) and _fits_result(match[1], columns[position]):
            by_stem[match[1]].append((int(match[2] or 1), position))
    # Users have clusters and components of their own, but these two names mark each pass through to_frame().
    n_passes = max(len(by_stem.get(stem, ())) for stem in ("silhouette", "runner_up"))
    if not n_passes or (len(by_stem) < 3 and by_stem.keys() != {"cluster", "silhouette"}):
        return {}
    # Where the user's own column had the name first, ours is the one with the higher suffix.
    results = {position: stem for stem, found in by_stem.items() for _, position in sorted(found)[-n_passes:]}
    # Whatever a method adds of its own stands between the runner-up and the first component.
    for (start, stem), (end, following) in pairwise(sorted(results.items())):
        is_in_order = results.get(start - 1) == "silhouette" and results.get(end + 1) == "pc2"
        if is_in_order and (stem, following) == ("runner_up", "pc1"):
            results |= {position: labels[position] for position in range(start + 1, end)}
    # Only some methods add these, so the name alone may be the user's. Ours stand among the other results.
    for position, label in enumerate(labels):
        is_among_results = results.get(position - 1) not in (None, "selected")
        if is_among_results and (match := METHOD_RESULT_NAME.fullmatch(label)):
            results[position] = match[1]
    return results


def _fits_result(stem: str, values: Values) -> bool:
    if stem not in ("silhouette", "runner_up"):
        return True
    if values.kind != "number":
        return False
    present = values.numbers[np.isfinite(values.numbers)]
    return bool((abs(present) <= 1).all()) if stem == "silhouette" else _is_whole(present)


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
    # Spreadsheet days, 20071111 and Unix time count from long ago, so unlike amounts they stay far from 0.
    if DATE_NAME.fullmatch(name) and lowest > max(10_000, highest / 20):
        return Verdict("date", True, "a date or time")
    if present.dtype == bool or not (_is_whole(present[:100]) and _is_whole(present)):
        return MEASUREMENT
    if YEAR_NAME.fullmatch(name) and 1500 <= lowest <= highest <= 2200:
        return Verdict("date", True, "a year")
    if lowest >= 1900_01_01 and highest <= 2100_12_31 and _spells_dates(present):
        return Verdict("date", True, "a date or time")
    if (
        IDENTIFIER_NAME.fullmatch(name)
        or (SERIAL_NAME.fullmatch(name) and _is_serial(present))
        or (PHONE_NAME.fullmatch(name) and np.median(present) >= SMALLEST_PHONE_NUMBER)
    ):
        return Verdict("identifier", True, "an identifier")
    if LABEL_NAME.fullmatch(name) and len(np.unique(present)) <= min(MOST_LEVELS, len(present) / 2):
        return CLASS_LABELS
    if int(highest) - int(lowest) + 1 == len(present) >= SHORTEST_COUNT:
        from_the_top = lowest in (0, 1) and (np.diff(present) == 1).all()
        if from_the_top or SHORTEST_SHUFFLED_COUNT <= len(present) == len(np.unique(present)):
            return ROW_COUNTER
    return MEASUREMENT


def _is_whole(numbers: np.ndarray) -> bool:
    return numbers.dtype.kind != "f" or bool((numbers == np.floor(numbers)).all())


def _spells_dates(numbers: np.ndarray) -> bool:
    """Whether eight digits always end in a month and a day. One amount in 27 does so by chance."""
    month, day = numbers // 100 % 100, numbers % 100
    is_valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return len(numbers) >= SHORTEST_COUNT and bool(is_valid.all())


def _is_serial(numbers: np.ndarray) -> bool:
    """Whether numbers mostly count up, perhaps afresh in each group, or fill their range, or look issued."""
    if np.mean(np.diff(numbers) == 1) > 0.8:
        return True
    distinct = np.unique(numbers)
    if len(distinct) == len(numbers):
        # Large measurements never repeat either. Issued numbers are also in order, close, or of one length.
        is_ordered = np.array_equal(numbers, distinct) or np.array_equal(numbers, distinct[::-1])
        is_close = int(distinct[-1]) - int(distinct[0]) < len(numbers) ** 2 / 4
        has_one_length = len(str(int(distinct[len(distinct) // 4]))) == len(str(int(distinct[-1])))
        return len(numbers) >= SHORTEST_COUNT and (is_ordered or is_close or has_one_length)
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
