"""Columns with a long upper tail, in which a few large values decide the distance unless logs are taken."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clusterlab._tables.kinds.survey import WIDE, Proposal, Survey, each, named
from clusterlab._tables.prepare.transforms import TRANSFORMS
from clusterlab._tables.statistics import ratio, skewness
from clusterlab._tables.wording import count

SKEWED, VERY_SKEWED = 1, 2  # An exponential distribution has a skewness of 2.
FEWEST_VALUES = 10  # A flag or a rating is lopsided, but has no tail.
SMALLEST_GROUP = 15
NEARLY_ALL = 0.9  # Of a wide table's columns. The rest then get logs too.


class Tails(NamedTuple):
    """Which columns are very skewed, and which somewhat, in a way that logs would even out."""

    very: np.ndarray
    somewhat: np.ndarray


def find_tails(values: np.ndarray) -> Tails:
    tails, skews = Tails(*np.zeros((2, values.shape[1]), bool)), skewness(values)
    if not (is_skewed := skews >= SKEWED).any():
        return tails
    values, skews = np.sort(values[:, is_skewed], axis=0), skews[is_skewed]
    logs = TRANSFORMS["log"].fit(values).forward(values, slice(None))
    # The body of a column lacks the last hundredth at each end, where any mistyped cells are.
    ends = max(1, len(values) // 100)
    body_skews, log_skews = skewness(values[ends:-ends]), skewness(logs[ends:-ends])
    has_tail = np.count_nonzero(np.diff(values, axis=0), axis=0) + 1 >= FEWEST_VALUES
    is_cured = has_tail & (-skews < log_skews) & (log_skews < np.minimum(skews / 2, VERY_SKEWED))
    # The largest of n normal values is about sqrt(2 ln n) standard deviations out. Far more is a mistake.
    top = ratio(logs[-1] - logs[:-ends].mean(axis=0), logs[:-ends].std(axis=0))
    has_likely_top = top < np.sqrt(2 * np.log(len(values))) + 1.5
    is_genuine = (body_skews >= VERY_SKEWED) | (has_likely_top & (body_skews >= SKEWED / 2))
    is_very = is_cured & is_genuine & (skews >= VERY_SKEWED) & ~_ends_in_a_group(values)
    tails.very[is_skewed] = is_very
    tails.somewhat[is_skewed] = is_cured & (is_genuine | (body_skews >= SKEWED)) & ~is_very
    return tails


def _ends_in_a_group(values: np.ndarray) -> np.ndarray:
    """Whether the highest of each column's sorted values stand apart, past a gap of half their own spread.

    In an exponential tail, the gap below the top k values is that wide with a chance of exp(-0.55 k).
    """
    n_rows, first, columns = len(values), len(values) * 9 // 10, np.arange(values.shape[1])
    steps = np.diff(values, axis=0)
    if not len(gaps := steps[first : n_rows - SMALLEST_GROUP]):
        return np.zeros(len(columns), bool)
    start = first + 1 + gaps.argmax(axis=0)
    lower, upper = (values[start + (n_rows - start) * quarters // 4, columns] for quarters in (1, 3))
    rounding = np.where(steps > 0, steps, np.inf).min(axis=0)
    return gaps.max(axis=0) > np.maximum((upper - lower) / 2, 2 * rounding)


def propose_logs(table: Survey) -> Iterator[Proposal]:
    """Only amounts, which are never negative. Like columns are treated alike, once one is very skewed."""
    is_known = np.isfinite(table.sample)
    places = np.flatnonzero(is_known.any(axis=0) & ~(table.sample < 0).any(axis=0))
    if not len(places):
        return
    values = table.sample[:, places]
    very, somewhat = find_tails(
        values if is_known.all() else np.where(np.isfinite(values), values, np.nanmedian(values, axis=0))
    )
    if very.any():
        columns = [table.columns[at] for at in places[very | somewhat]]
        if len(table.columns) >= WIDE and len(columns) >= NEARLY_ALL * len(table.columns):
            columns = list(table.columns)
        yield Proposal(
            "skew",
            columns,
            True,
            phrase="logs"
            if len(columns) == len(table.columns)
            else f"logs of {count(len(columns), 'column')}",
            done=f"Logs are taken of {named(columns)}, or else a few large values would decide the clusters.",
            undo="Take no logs",
            settings={"transform": each(columns, "log")},
        )
