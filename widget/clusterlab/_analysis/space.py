"""The space in which rows are clustered: as the user chose it, and as fitted to the data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._analysis import limits
from clusterlab._analysis.data import Data
from clusterlab._analysis.distances import DISTANCES
from clusterlab._analysis.identity import RowSet
from clusterlab._analysis.stages import identify, key_of, stage
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.pca import PCAResult, fit_pca
from clusterlab._tables import prepare

MAX_COMPONENTS = 10


@dataclass(frozen=True)
class Space:
    """Each field but ``data`` is a setting of the explorer, which documents it."""

    data: Data
    columns: tuple[Any, ...] | None = None
    scale: str = "auto"
    missing: str = "drop"
    exact: bool = False

    def fit(self) -> "FittedSpace":
        """Raises ValueError or TypeError if these choices cannot work on the data."""
        if not isinstance(self.exact, bool):
            raise TypeError(f"exact must be True or False, not {self.exact!r}.")
        spaces = self.data.spaces
        return spaces.get(key_of(self)) or spaces.setdefault(key_of(self), FittedSpace(self))


class FittedSpace:
    """Methods see the *kept* rows, which ``prepared.rows`` places among the input's."""

    def __init__(self, space: Space) -> None:
        self.key, self.id = key_of(space), identify(space)
        self.data, self.source, self.cache = space.data, space.data.source, space.data.cache
        self.distance = DISTANCES["euclidean"]
        self.prepared = prepare(self.source, space.columns, space.scale, space.missing)
        self.n_rows = self.prepared.n_rows
        self.n_components = min(MAX_COMPONENTS, len(self.prepared.columns), self.n_rows)
        self._is_exact = space.exact

    @property
    def matrix(self) -> Matrix:
        """The kept rows' coordinates. Nothing may write to them."""
        return self.prepared.matrix

    @property
    @stage("Finding the components")
    def pca(self) -> PCAResult:
        return fit_pca(self.matrix, self.n_components, n_scores=min(2, self.n_components))

    @property
    @stage(None)
    def drawn(self) -> np.ndarray | slice:
        """The kept rows that the browser gets."""
        return sample_rows(self.n_rows, limits.DRAWN_ROWS) if self.n_rows > limits.DRAWN_ROWS else slice(None)

    def drawn_row(self, row: int) -> int:
        """The kept row that the browser knows by this number."""
        if not 0 <= row < min(self.n_rows, limits.DRAWN_ROWS):
            raise ValueError(f"There is no row {row}.")
        return row if isinstance(self.drawn, slice) else int(self.drawn[row])

    def is_sampled_past(self, n_rows: int) -> bool:
        return self.n_rows > n_rows and not self._is_exact

    def among_kept(self, rows: RowSet | None) -> np.ndarray:
        return rows.mask[self.prepared.rows] if rows else np.zeros(self.n_rows, bool)

    def for_input_rows(self, values: np.ndarray, fill: Any) -> np.ndarray:
        """Spread a value for each kept row over the input's rows."""
        spread = np.full(self.source.n_rows, fill)
        spread[self.prepared.rows] = values
        return spread


def sample_rows(n_rows: int, size: int) -> np.ndarray:
    """The sorted positions of a uniform sample, the same on every call; all rows if there are few."""
    if n_rows <= size:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, size, replace=False, shuffle=False))
