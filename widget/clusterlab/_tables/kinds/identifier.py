"""Numbers or codes that were issued rather than measured. They only tell rows apart."""

import re
from collections.abc import Iterator

import numpy as np
import scipy

from clusterlab._tables.kinds.base import Candidate, Kind, Verdict
from clusterlab._tables.kinds.survey import (
    FEW_VALUES,
    Proposal,
    Survey,
    is_whole,
    leaving_out,
    named,
)

# Below these lengths, consecutive whole numbers are as likely to be measurements as row numbers.
SHORTEST_COUNT, SHORTEST_SHUFFLED_COUNT = 10, 30
SMALLEST_PHONE_NUMBER = 100_000

IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|[ug]uid|zip|(zip|post|postal) ?code)( \d+)?|id .*"
    r"|index|idx|row( ?(names?|id|number|nr))?|unnamed 0( \d+)?|level 0|index level \d+"
    # A filter or a sample hides the counting, so these go by name alone.
    r"|(.* )?(sample|specimen|subject|participant|patient|case|record|obs|observation|serial|customer|account"
    r"|employee|order|invoice) (number|no|nr|#)"
)
PHONE_NAME = re.compile(r"(.* )?phone( \d+)?")
SERIAL_NAME = re.compile(r"(.* )?(number|num|no|nr|code|key|serial|#)|sample|subject|case|record|obs")
GLUED_NAME = re.compile(
    r"(.* )?(user|cust|customer|client|member|account|order|item|product|patient|subject|person|student|emp"
    r"|employee|sample|record|case|session|device|store|movie|player|resp|respondent|hh|household|obj)(id|no|nr)"
)
FEWEST_VALUES = 20
# By chance, two rows tie half as often as they are 1 apart. So this many such pairs and no tie is a design.
NEIGHBORS = 16
LONG = 100_000
RELATED = 0.7  # The correlation with a measurement that clears a column against which there is only a hint.


class Identifier(Kind):
    name, reason, is_offered = "identifier", "an identifier", True
    describes = False

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        name, values, present = column.words, column.values, column.present
        is_named = IDENTIFIER_NAME.fullmatch(name) or GLUED_NAME.fullmatch(name)
        if is_named and (column.is_text or column.is_whole):
            return column.verdict(cls)
        if column.is_whole:
            is_phone = PHONE_NAME.fullmatch(name) and np.median(present) >= SMALLEST_PHONE_NUMBER
            if is_phone or (SERIAL_NAME.fullmatch(name) and _is_serial(present)):
                return column.verdict(cls)
            if _counts_rows(present):
                return column.verdict(cls, ROW_COUNTER.reason)
        if values.number_text and _have_leading_zeros(values.sample):
            return Verdict(cls.name, True, "codes with leading zeros")
        return None

    @classmethod
    def propose(cls, table: Survey) -> Iterator[Proposal]:
        signs, hints = {}, {}
        for column, levels in table.open(table.whole):
            if not _is_suspect(table.cells[column], levels) or not is_whole(values := table.present(column)):
                continue
            levels, counts = np.unique(values, return_counts=True)
            if sign := _sign(values, levels, counts):
                signs[column] = sign
            elif hint := _hint(values, levels, counts):
                hints[column] = hint
        if hints:
            others = table.centred([column for column in table.levels if column not in signs | hints])
            related = abs(table.centred([*hints]).T @ others).max(axis=1, initial=0) >= RELATED
            hints = {
                column: hints[column]
                for column, is_related in zip(hints, related, strict=True)
                if not is_related
            }
        for found in filter(None, (signs, hints)):
            columns = [*found]
            question = f"{named(columns)} may be identifiers."
            if len(columns) == 1:
                question = f"{named(columns)} may be an identifier: {found[columns[0]]}."
            why = "as issued numbers that only tell rows apart"
            yield leaving_out(
                "identifiers", columns, "identifier", why, found is signs, question, kinds=cls.name
            )


ROW_COUNTER = Verdict(Identifier.name, True, "counts the rows")


def _counts_rows(numbers: np.ndarray) -> bool:
    if not int(numbers.max()) - int(numbers.min()) + 1 == len(numbers) >= SHORTEST_COUNT:
        return False
    from_the_top = numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    return bool(from_the_top or SHORTEST_SHUFFLED_COUNT <= len(numbers) == len(np.unique(numbers)))


def _have_leading_zeros(cells: list[str]) -> bool:
    are_alike = all(len(cell) == len(cells[0]) and cell.isdigit() for cell in cells)
    return are_alike and any(re.match(r"0\d", cell) for cell in cells)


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


def _is_suspect(cells: np.ndarray, levels: np.ndarray) -> bool:
    """A quick look at the sample, which spares most measurements the sorting of every row."""
    if len(levels) <= FEW_VALUES or levels[0] < 0:
        return False
    return bool(
        levels[0] >= 100 or 2 * len(levels) > len(cells) or _is_in_runs(cells[np.isfinite(cells)], levels)
    )


def _sign(values: np.ndarray, levels: np.ndarray, counts: np.ndarray) -> str | None:
    """What a measurement would hardly ever do."""
    if len(levels) == len(values):
        is_close = np.count_nonzero(np.diff(levels) == 1) >= NEIGHBORS
        return "its numbers lie close together, yet none repeats" if is_close else None
    # Unless the table is sorted by it, a measurement that rows share would come back in a later run.
    is_unsorted_fill = not _is_ordered(values) and np.median(np.diff(levels)) == 1 and np.median(counts) > 1
    if _is_in_runs(values, levels) and (is_unsorted_fill or _has_designed_counts(levels, counts)):
        return "each of its numbers fills one run of rows"
    return None


def _has_designed_counts(levels: np.ndarray, counts: np.ndarray) -> bool:
    """Whether the numbers occur too evenly, or too raggedly, for a table that is sorted by a measurement.

    A measurement's counts vary like Poisson's about a smooth curve, and leave holes where they are low.
    """
    steps = np.diff(levels).astype(np.int64)
    steps //= np.gcd.reduce(steps)
    if np.median(steps) > 2:
        return bool(np.mean(counts > 1) >= 0.9 and not _is_rounded(levels))
    # Holes count as zeros where chance could leave them. A wide jump, as between two sites, counts little.
    n_holes = int(np.minimum(steps - 1, 3).sum())
    every = counts if counts.mean() >= 5 else np.append(counts, np.zeros(n_holes))
    if scipy.special.chdtr(len(every) - 1, len(every) * every.var() / every.mean()) < 1e-4:
        return True
    jumps, sums = abs(np.diff(counts)), counts[1:] + counts[:-1]
    # Chance gives the first median 0.45. The second passes over the mild ripples of a census.
    is_ragged = np.median(jumps**2 / sums) > 1.5 and np.median(jumps / sums) > 0.2
    return bool(is_ragged and len(levels) >= FEWEST_VALUES and levels[0] <= 1)


def _hint(values: np.ndarray, levels: np.ndarray, counts: np.ndarray) -> str | None:
    """What a measurement seldom does."""
    if len(levels) < FEWEST_VALUES:
        return None
    if np.ptp(np.diff(values)) == 0:
        return "it changes by the same step from row to row"
    if _is_rounded(levels):
        return None
    if len(levels) == len(values):
        if _is_ordered(values) and _is_flat(levels):
            return "its numbers are in order, and none repeats"
        if levels[0] >= LONG and _has_one_length(levels) and _is_flat(levels):
            return "its numbers are long and evenly spread, and none repeats"
        return None
    is_scattered = np.median(np.diff(levels)) >= 5 or levels[0] >= LONG
    if is_scattered and np.mean(counts > 1) >= 0.6 and levels[0] >= 1000 and _has_one_length(levels):
        return "the same long numbers keep coming back"
    return None


def _is_ordered(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _is_in_runs(values: np.ndarray, levels: np.ndarray) -> bool:
    return np.count_nonzero(np.diff(values)) + 1 == len(levels)


def _is_rounded(levels: np.ndarray) -> bool:
    """Whether one last digit is common, as in prices and salaries."""
    return bool(np.bincount((levels % 10).astype(np.intp)).max() >= 0.45 * len(levels))


def _has_one_length(levels: np.ndarray) -> bool:
    return len(str(int(levels[0]))) == len(str(int(levels[-1])))


def _is_flat(levels: np.ndarray) -> bool:
    """Whether sorted values are spread evenly over their range, where measurements thin out at the ends."""
    shares = (levels - levels[0]) / (levels[-1] - levels[0])
    # Kolmogorov's distance passes 2 / sqrt(n) in one uniform sample in 1,500.
    is_near = abs(shares - np.linspace(0, 1, len(levels))).max() < max(2 / np.sqrt(len(levels)), 0.05)
    # A short column passes that whatever its shape, so the flat law must also be 400 times likelier than
    # the normal one.
    log_odds = len(levels) * np.log(2 * np.pi * np.e * shares.var()) / 2
    return bool(is_near and log_odds > np.log(400))
