"""Counts and sums over new rows. Those of the parts of a Dask collection add up to the whole's."""

from collections import Counter
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from clusterlab._model.checking.baseline import Baseline, ColumnBaseline, Numbers, distances_of
from clusterlab._model.predictors import Predictor
from clusterlab._tables import Source
from clusterlab._tables.prepare.recipe import Recipe

_SAMPLED_ROWS = 20_000
"""For means, which more rows would only make slower."""
_WILD_RANGES = 10
"""A value is wild at this many times the column's range beyond its ends. Long tails stay well inside."""


@dataclass(frozen=True)
class _Additive:
    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))


@dataclass(frozen=True)
class NumberTally(_Additive):
    """Of a sample of a column's values. A *size* is the absolute value of one that is not 0."""

    n_values: int = 0
    total: float = 0.0
    inner_total: float = 0.0
    """Of the values when they are clipped as the baseline's were."""
    n_sizes: int = 0
    magnitudes: float = 0.0
    n_larger: int = 0
    n_smaller: int = 0


@dataclass(frozen=True)
class ColumnTally(_Additive):
    n_gaps: int
    numbers: NumberTally
    wild: Counter[float]
    unseen: Counter[str]


@dataclass(frozen=True)
class Tally:
    n_rows: int
    sizes: np.ndarray
    n_unusual: int
    columns: tuple[ColumnTally, ...]

    def __add__(self, other: "Tally") -> "Tally":
        columns = tuple(mine + theirs for mine, theirs in zip(self.columns, other.columns, strict=True))
        return Tally(
            self.n_rows + other.n_rows, self.sizes + other.sizes, self.n_unusual + other.n_unusual, columns
        )


def check_rows(
    recipe: Recipe, predictor: Predictor, baseline: Baseline | None, n_clusters: int, new: Any
) -> tuple[dict[str, np.ndarray], Tally, Source]:
    """The columns of ``Check.rows``, their tally, and the rows as they were read."""
    whole = recipe.snapshot(new)
    (source, positions), (matrix, kept, n_rows) = recipe.read(whole), recipe.transform(whole)
    labels, distances = np.full(n_rows, -1, np.int64), np.full(n_rows, np.nan)
    if len(kept):
        labels[kept] = predictor(matrix)
        distances[kept] = distances_of(predictor, matrix)
    is_unusual = distances > (baseline.limit if baseline else np.inf)
    n_far, columns = int(is_unusual.sum()), []
    for column in baseline.columns if baseline else ():
        tally, is_wild = _tally_column(source, int(positions[column.place]), recipe, column)
        is_unusual |= is_wild
        columns.append(tally)
    sizes = np.roll(np.bincount(labels[kept] + 1, minlength=n_clusters + 1), -1)
    rows = {"cluster": labels, "distance": distances, "unusual": is_unusual}
    return rows, Tally(n_rows, sizes, n_far, tuple(columns)), whole


def tally_numbers(cells: np.ndarray, then: Numbers, most: int = _SAMPLED_ROWS) -> NumberTally:
    cells = cells[:: -(-len(cells) // most) or 1].astype(np.float64)
    cells = cells[np.isfinite(cells)]
    sizes = abs(cells[cells != 0])
    with np.errstate(over="ignore"):
        sums = cells.sum(), cells.clip(then.low, then.high).sum()
    beyond = (sizes > max(-then.low, then.high)).sum(), (sizes < then.smallest).sum()
    return NumberTally(len(cells), *sums, len(sizes), np.log(sizes).sum(), *beyond)


def _tally_column(
    source: Source, position: int, recipe: Recipe, then: ColumnBaseline
) -> tuple[ColumnTally, Any]:
    values = source.values(position)
    if levels := recipe.encoding.categories.get(then.place):
        codes, texts = values.groups
        counts = np.bincount(codes + 1, minlength=len(texts) + 1).tolist()
        unseen = {text: n for text, n in zip(texts, counts[1:], strict=True) if text not in levels.places}
        return ColumnTally(counts[0], NumberTally(), Counter(), Counter(unseen)), False
    if not (numbers := then.numbers) or numbers.low == numbers.high:
        return ColumnTally(len(values.gaps), NumberTally(), Counter(), Counter()), False
    cells, margin = values.numbers, _WILD_RANGES * (numbers.high - numbers.low)
    is_wild = (cells > numbers.high + margin) | (cells < numbers.low - margin)
    wild = cells[is_wild]
    wild = wild[np.isfinite(wild)]
    worst = Counter({float(wild[abs(wild).argmax()]): len(wild)} if len(wild) else {})
    return ColumnTally(len(values.gaps), tally_numbers(cells, numbers), worst, Counter()), is_wild
