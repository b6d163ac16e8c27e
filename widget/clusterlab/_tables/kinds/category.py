"""A category. It enters as one column of 0 and 1 for each of its levels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab._tables.cells.column import Column, LazyList
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Candidate, Kind, Verdict
from clusterlab._tables.kinds.identifier import IDENTIFIER_NAME
from clusterlab._tables.kinds.result import Result
from clusterlab._tables.wording import quote

LABEL_NAME = re.compile(r"((true|class|cluster) )?(labels?|cluster|target|class|group|category|species|type)")
MOST_TEXT_LEVELS = 50
"""Text with more is not taken for a category unless the user says so."""
MOST_LEVELS = 1000
RARE, MISSING = "(rare)", "(missing)"
UNSEEN = -1


class Category(Kind):
    name, reason, is_offered = "category", "a category", True

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        values, present = column.values, column.present
        if values.kind == "flag":
            return YES_OR_NO
        if column.is_text:
            most = (
                MOST_TEXT_LEVELS
                if values.is_categorical
                else min(MOST_TEXT_LEVELS, 0.75 * len(values.sample))
            )
            return column.verdict(cls) if len(set(values.sample)) <= most else None
        is_label = LABEL_NAME.fullmatch(column.words) and column.is_whole
        if is_label and len(np.unique(present)) <= min(MOST_TEXT_LEVELS, len(present) / 2):
            return column.verdict(cls, CLASS_LABELS)
        return None

    @classmethod
    def is_plausible(cls, column: Column, values: Values) -> bool:
        return column.role != "vectors"

    @classmethod
    def can_read(cls, values: Values) -> bool:
        return values.kind != "vectors"


YES_OR_NO, CLASS_LABELS = Verdict(Category.name, True, "yes or no"), "class labels"


def is_attribute(column: Column) -> bool:
    """Whether a column is a category that describes the rows, rather than naming or already grouping them."""
    is_label = column.reason in (Result.reason, CLASS_LABELS)
    return column.role == Category.name and not is_label and not IDENTIFIER_NAME.fullmatch(column.words)


@dataclass(frozen=True)
class Levels(Category):
    """``places`` gives the column for each text that was seen. The empty text stands for a gap."""

    names: list[str]
    places: Mapping[str, int]
    n_rare: int

    feature_kind = "level"
    # That of a category whose two levels have 5% and 95% of the rows. A more lopsided one is weighted as if
    # it had this, or its few odd rows would lie far from all the others.
    least_deviation = np.sqrt(2 * 0.05 * 0.95)

    @property
    def parts(self) -> Sequence[str]:
        return LazyList(len(self.names), lambda at: f": {self.names[at]}")

    def encode(self, columns: Sequence[Values], rows: np.ndarray) -> np.ndarray:
        """A level that was never seen counts as rare, or else is equally far from every level."""
        codes, texts = columns[0].groups
        unseen = len(self.names) - 1 if self.n_rare else UNSEEN
        alike = {meaning(text): place for text, place in self.places.items()}
        places = [self.places.get(text, alike.get(meaning(text), unseen)) for text in [*texts, ""]]
        return np.array(places)[codes[rows], None] == np.arange(len(self.names))


def fit_levels(values: Values, rows: np.ndarray, label: str) -> Levels:
    """The levels of these rows. Those of under one row in ``MOST_LEVELS`` share the last column."""
    codes, texts = values.groups
    counts = np.roll(np.bincount(codes[rows] + 1, minlength=len(texts) + 1), -1)  # Gaps come last.
    if (n_levels := np.count_nonzero(counts[:-1])) > MOST_LEVELS:
        raise ValueError(
            f"Column {quote(label)} has {n_levels:,} levels, where a category may have {MOST_LEVELS:,}. "
            "Group its levels first, or leave it out."
        )
    seen = {text: n_rows for text, n_rows in zip([*texts, ""], counts.tolist(), strict=True) if n_rows}
    rare = {text for text, n_rows in seen.items() if text and n_rows * MOST_LEVELS < len(rows)}
    rare = rare if len(rare) > 1 else set()
    common = [text for text in seen if text not in rare]
    places = {text: place for place, text in enumerate(common)} | dict.fromkeys(sorted(rare), len(common))
    return Levels([text or MISSING for text in common] + ([RARE] if rare else []), places, len(rare))


def meaning(text: str) -> float | str:
    """A level however it is typed: 1, 1.0 and True are one, and so are "New York" and "new york"."""
    words = " ".join(text.casefold().split())
    try:
        number = float({"true": "1", "false": "0"}.get(words, words))
    except ValueError:
        return words
    return number if abs(number) < 2**53 else words  # Longer codes would lose digits.
