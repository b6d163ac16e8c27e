"""A category as one column of 0 and 1 for each of its levels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clusterlab._tables.kinds.values import Values
from clusterlab._tables.wording import quote

MOST_LEVELS = 1000
RARE, MISSING = "(rare)", "(missing)"
UNSEEN = -1


class Levels(NamedTuple):
    """``places`` gives the column for each text that was seen. The empty text stands for a gap."""

    names: list[str]
    places: Mapping[str, int]
    n_rare: int

    @property
    def width(self) -> int:
        return len(self.names)

    def encode(self, values: Values, rows: np.ndarray, part: slice) -> np.ndarray:
        """A level that was never seen counts as rare, or else is equally far from every level."""
        codes, texts = values.groups
        unseen = self.width - 1 if self.n_rare else UNSEEN
        alike = {_meaning(text): place for text, place in self.places.items()}
        places = [self.places.get(text, alike.get(_meaning(text), unseen)) for text in [*texts, ""]]
        return np.array(places)[codes[rows], None] == np.arange(self.width)[part]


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


def _meaning(text: str) -> float | str:
    """A level however it is typed: 1, 1.0 and True are one, and so are "New York" and "new york"."""
    words = " ".join(text.casefold().split())
    try:
        number = float({"true": "1", "false": "0"}.get(words, words))
    except ValueError:
        return words
    return number if abs(number) < 2**53 else words  # Longer codes would lose digits.
