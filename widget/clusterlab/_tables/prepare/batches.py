"""Remove the effect of a category, such as an instrument's run, by giving each level the same mean."""

from typing import Any, NamedTuple

import numpy as np

from clusterlab._arrays import group_sums, row_spans
from clusterlab._tables.kinds.category import MOST_LEVELS, meaning
from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import quote, quoted_listing

FEWEST_ROWS = 5
"""A smaller batch is left where it is: its mean says more of its rows than of the batch."""


class BatchColumn(NamedTuple):
    """The empty level stands for a gap."""

    label: str
    levels: list[str]

    def read(self, source: Source, rows: np.ndarray) -> np.ndarray:
        """The place of each of these new rows' batch."""
        if (position := source.header.find(self.label)) is None:
            raise ValueError(f"The new data lacks {quote(self.label)}, the batch whose effect is removed.")
        codes, texts = source.values(position).groups
        known, texts = {meaning(level): at for at, level in enumerate(self.levels)}, [*texts, ""]
        places = np.array([known.get(meaning(text), -1) for text in texts])[codes[rows]]
        if new := [texts[code] for code in np.unique(codes[rows][places < 0])]:
            raise ValueError(
                f"No clustered row has {quoted_listing(new)} in {quote(self.label)}, so the effect of that "
                "batch is unknown. Cluster again with some of its rows."
            )
        return places


class Batches(NamedTuple):
    column: BatchColumn
    codes: np.ndarray

    def of_rows(self, rows: np.ndarray) -> "Batches":
        return self._replace(codes=self.codes[rows])


def read_batches(source: Source, name: Any) -> Batches:
    column = source.column(name)
    if column.role == "vectors":
        raise ValueError(f"Column {quote(column.label)} holds vectors, so it cannot be the batch.")
    codes, levels = source.values(column.position).groups
    if len(levels) > min(MOST_LEVELS, source.n_rows / 2):
        raise ValueError(
            f"Column {quote(column.label)} has {len(levels):,} levels in {source.n_rows:,} rows, "
            "which is too many for batches. Name a category, such as the run or the site."
        )
    if (codes < 0).any():
        levels = [*levels, ""]
    return Batches(BatchColumn(column.label, levels), np.where(codes < 0, len(levels) - 1, codes))


def fit_offsets(matrix: np.ndarray, batches: Batches) -> np.ndarray:
    """How far each batch's mean is from that of all the batches that are moved."""
    sizes = np.bincount(batches.codes, minlength=len(batches.column.levels))
    offsets, is_moved = np.zeros((len(sizes), matrix.shape[1])), sizes >= FEWEST_ROWS
    if is_moved.any():
        sums = group_sums(matrix, batches.codes, len(sizes))[is_moved]
        offsets[is_moved] = sums / sizes[is_moved, None] - sums.sum(axis=0) / sizes[is_moved].sum()
    return offsets


def remove_offsets(matrix: np.ndarray, offsets: np.ndarray, codes: np.ndarray) -> None:
    for span in row_spans(*matrix.shape):
        matrix[span] -= offsets[codes[span]]
