"""What a model remembers of the clustered rows, to compare new ones with. No figure is one row's."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._files.errors import require
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans import nearest_centers
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._model.predictors import NearestByDistances, Predictor
from clusterlab._model.summaries import FEWEST_ROWS
from clusterlab._tables import Source
from clusterlab._tables.cells.values import Values
from clusterlab._tables.prepare.recipe import Recipe

MOST_COLUMNS = 200
"""More are an embedding or a vocabulary, whose single columns mean little."""

_FEW_REFERENCES = 256
"""Up to here it is quicker to try them all than to sort the rows for a search."""
_COVERED, _MARGIN = 0.995, 1.5
"""A row is unusual at half as much again as the distance within which nearly all clustered rows lay. The
margin is for new rows, which lie further from the means than those that made them."""


@dataclass(frozen=True)
class Numbers:
    """Of a column's values. ``low`` and ``high`` are the means of the few at each end."""

    mean: float
    deviation: float
    low: float
    high: float
    magnitude: float
    """The mean logarithm of the sizes of those that are not 0, which other units shift."""
    smallest: float
    """The mean size of the few that are nearest to 0 without being 0."""


@dataclass(frozen=True)
class ColumnBaseline:
    place: int
    """Among the columns that the model reads."""
    n_gaps: int
    numbers: Numbers | None = None
    n_lone_levels: int = 0
    """Levels that one row had, which says how often an unseen one is to be expected (Good and Turing)."""


@dataclass(frozen=True)
class Baseline:
    n_rows: int
    """Of the table, with those that were set aside."""
    sizes: tuple[int, ...]
    """Of each cluster, and last of the noise, as the model labels a sample."""
    limit: float
    n_unusual: int
    columns: tuple[ColumnBaseline, ...]

    def check(self, n_clusters: int, n_columns: int) -> None:
        is_counted = len(self.sizes) == n_clusters + 1 and min(self.sizes) >= 0 < sum(self.sizes)
        require(is_counted, "count each cluster and the noise", "sizes")
        require(self.n_rows > 0 <= self.n_unusual, "count the rows")
        is_valid = all(0 <= c.place < n_columns and min(c.n_gaps, c.n_lone_levels) >= 0 for c in self.columns)
        require(is_valid, "be those that the model reads", "columns")


def measure_baseline(
    source: Source, kept: np.ndarray, recipe: Recipe, predictor: Predictor, sample: Matrix, n_clusters: int
) -> Baseline:
    """``kept`` are the positions of the clustered rows, and ``sample`` some of them, prepared."""
    distances = distances_of(predictor, sample)
    limit = float(f"{_MARGIN * np.quantile(distances, _COVERED):.2g}")
    sizes = np.roll(np.bincount(predictor(sample) + 1, minlength=n_clusters + 1), -1)
    source, positions = recipe.read(source)
    places = range(0 if recipe.is_sparse or len(recipe.positions) > MOST_COLUMNS else len(recipe.positions))
    columns = (_measure_column(source.values(positions[place]), kept, recipe, place) for place in places)
    return Baseline(source.n_rows, tuple(sizes.tolist()), limit, int((distances > limit).sum()), (*columns,))


def distances_of(predictor: Predictor, rows: Matrix) -> np.ndarray:
    """From the nearest centre, mean or sample row, in a straight line."""
    if isinstance(predictor, NearestByDistances):
        given = rows[:, predictor.kept]
        return (given.toarray() if sparse.issparse(given) else given).min(axis=1)
    references = predictor.references
    if sparse.issparse(rows) or sparse.issparse(references) or len(references) > _FEW_REFERENCES:
        return nearest_rows(references, rows, 1).distances[:, 0]
    nearest, distances = nearest_centers(rows, references), np.empty(len(rows))
    for span in row_spans(len(rows), rows.shape[1], 1 << 16):
        gaps = rows[span] - references[nearest[span]]
        distances[span] = np.sqrt(np.vecdot(gaps, gaps))
    return distances


def _measure_column(values: Values, kept: np.ndarray, recipe: Recipe, place: int) -> ColumnBaseline:
    if place in recipe.encoding.categories:
        codes = values.groups[0]
        n_lone = np.count_nonzero(np.bincount(codes[kept] + 1)[1:] == 1)
        return ColumnBaseline(place, int((codes < 0).sum()), n_lone_levels=int(n_lone))
    if place not in recipe.encoding.measured:
        return ColumnBaseline(place, len(values.gaps))
    cells = values.numbers[kept].astype(np.float64)
    return ColumnBaseline(place, len(values.gaps), _summarise(cells[np.isfinite(cells)]))


def _summarise(cells: np.ndarray) -> Numbers | None:
    sizes = abs(cells[cells != 0])
    if len(sizes) < 2 * FEWEST_ROWS:
        return None
    low, high, smallest = _mean_of_least(cells), -_mean_of_least(-cells), _mean_of_least(sizes)
    inner = cells.clip(low, high)  # So that one wild value moves neither figure.
    with np.errstate(over="ignore"):
        return Numbers(*map(float, (inner.mean(), inner.std(), low, high, np.log(sizes).mean(), smallest)))


def _mean_of_least(cells: np.ndarray) -> float:
    return float(np.partition(cells, FEWEST_ROWS)[:FEWEST_ROWS].mean())
