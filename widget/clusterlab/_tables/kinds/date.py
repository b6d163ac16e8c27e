"""A date, a time or a year. It says when a row was made, and seldom what the row is like."""

import re
from collections.abc import Iterator

import numpy as np

from clusterlab._tables.kinds.base import Candidate, Kind, Verdict
from clusterlab._tables.kinds.survey import (
    Proposal,
    Survey,
    leaving_out,
    named,
)

# "Hours per year" is an amount, and so is "sales to date".
YEAR_NAME = re.compile(r"(.* )?(?<!per )(?<!\ba )(?<!each )(?<!last )(?<!this )(year|yr)( .*)?")
DATE_NAME = re.compile(r"(.* )?((?<! to )date|datetime|timestamp)( .*)?")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE_TEXT = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{{4}})|\d{{4}}-\d\d|\d\d?:\d\d(:\d\d)?"
    rf"|\d\d?[- ]{MONTH}[- ]\d{{2,4}}|{MONTH} (\d\d?, )?\d{{4}})([ T].*)?",
    re.I,
)
EVENT_NAME = re.compile(r"(.* )?(born|birth|yob|built|founded|vintage|cohort|season)( .*)?")
RECENT_YEARS, NAMED_YEARS = (1800, 2100), (1500, 2200)
"""Numbers in the first range hint at years. A name that says "year" vouches for the wider one."""
FEWEST_SPELLED = 10


class Date(Kind):
    name, reason, is_offered = "date", "a date or time", True

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        values, present = column.values, column.present
        if values.kind == "date" or (column.is_text and _reads_as_dates(set(values.sample))):
            return column.verdict(cls)
        if not len(present):
            return None
        # Spreadsheet days, 20071111 and Unix time count from long ago, so they stay far from 0.
        if DATE_NAME.fullmatch(column.words) and present.min() > max(10_000, present.max() / 20):
            return column.verdict(cls)
        if YEAR_NAME.fullmatch(column.words) and column.is_whole and _lie_in(present, NAMED_YEARS):
            return column.verdict(cls, "a year")
        return column.verdict(cls) if column.is_whole and _spells_dates(present) else None

    @classmethod
    def propose(cls, table: Survey) -> Iterator[Proposal]:
        recent = [column for column, levels in table.open(table.levels) if _lie_in(levels, RECENT_YEARS)]
        sure = [
            c for c in recent if any(name.fullmatch(c.words) for name in (DATE_NAME, YEAR_NAME, EVENT_NAME))
        ]
        for columns in (sure, [column for column in recent if column not in sure and column in table.whole]):
            if columns:
                question = f"{named(columns)} may hold years, not measurements."
                yield leaving_out(
                    "years", columns, "date", "as years", columns is sure, question, kinds=cls.name
                )


def _lie_in(numbers: np.ndarray, years: tuple[int, int]) -> bool:
    return bool(years[0] <= numbers.min() and numbers.max() <= years[1])


def _reads_as_dates(texts: set[str]) -> bool:
    return sum(bool(DATE_TEXT.fullmatch(text.strip())) for text in texts) > 0.8 * len(texts)


def _spells_dates(numbers: np.ndarray) -> bool:
    """Whether eight digits always end in a month and a day. One amount in 27 does so by chance."""
    if len(numbers) < FEWEST_SPELLED or not _lie_in(numbers, (1900_01_01, 2100_12_31)):
        return False
    month, day = numbers // 100 % 100, numbers % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
