"""The space in which rows are clustered: as the user chose it, and as fitted to the data."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab._analysis.core import limits
from clusterlab._analysis.core.data import Data
from clusterlab._analysis.core.measured import measure_rows
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.stages import identify, key_of, stage
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.inputs import Matrix, check_choice
from clusterlab._methods.pca import PCAResult, fit_pca
from clusterlab._tables import Prepared

MAX_COMPONENTS = 10


@dataclass(frozen=True)
class Space:
    """Each field but ``data`` is a setting of the explorer, which documents it."""

    data: Data
    columns: tuple[Any, ...] | None = None
    scale: str = "auto"
    missing: str = "auto"
    transform: Any = None
    categories: tuple[Any, ...] | None = None
    set_aside: tuple[int, ...] | None = None
    metric: str = "euclidean"
    exact: bool = False
    kinds: Any = None
    periods: Any = None
    na_values: Any = None
    batch: Any = None
    n_components: int | None = None
    curves: bool | None = None

    def fit(self) -> "FittedSpace":
        """Raises ValueError or TypeError if these choices cannot work on the data."""
        if not isinstance(self.exact, bool):
            raise TypeError(f"exact must be True or False, not {self.exact!r}.")
        if self.curves is not None and not isinstance(self.curves, bool):
            raise TypeError(f"curves must be True, False or None, not {self.curves!r}.")
        spaces = self.data.spaces
        return spaces.get(key_of(self)) or spaces.setdefault(key_of(self), FittedSpace(self))


class FittedSpace:
    """Methods see the *kept* rows, which ``prepared.rows`` places among the input's."""

    def __init__(self, space: Space) -> None:
        self.key = self.id = identify(space)
        self.data, self.cache, self.chosen = space.data, space.data.cache, space
        distance = DISTANCES[check_choice(space.metric, "metric", DISTANCES)]
        choices = {
            name: value for name, value in vars(space).items() if name not in ("data", "metric", "exact")
        }
        self.measured = measure_rows(distance, space.data.source, **choices)
        self.source, self.prepared, self.distance = (
            self.measured.source,
            self.measured.prepared,
            distance.on_features,
        )
        self.settled = replace(space, **self.measured.settings)
        """The same space with nothing left to "auto"."""
        self.width = self.measured.width
        self.n_rows = self.prepared.n_rows
        self.n_components = min(MAX_COMPONENTS, self.width, self.n_rows)

    @property
    def coordinates(self) -> Prepared:
        """The rows as the points that methods and maps get."""
        return self.measured.coordinates

    @property
    def in_columns(self) -> Prepared:
        """The rows in the terms that a reader knows best: the table's columns, unless those are distances."""
        return self.prepared if self.measured.given is None else self.coordinates

    @property
    def summary(self) -> str:
        parts = self.measured.summary
        return " · ".join(
            parts if self.distance.is_euclidean else [*parts, f"{self.distance.label.lower()} distance"]
        )

    @property
    def matrix(self) -> Matrix:
        """The kept rows' coordinates. Nothing may write to them."""
        return self.coordinates.matrix

    @property
    def pairwise(self) -> Matrix:
        """What a method that needs only distances takes, with ``distance``."""
        return self.matrix if self.measured.given is None else self.measured.given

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
        return self.n_rows > n_rows and not self.chosen.exact

    def from_original(self, points: np.ndarray) -> np.ndarray:
        """Points in the user's units, such as starting centres, in the rows' own form."""
        scaled = self.measured.from_original(points)
        return self.distance.prepare(scaled) if self.distance.row_form else scaled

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
