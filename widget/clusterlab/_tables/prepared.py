"""A source under one choice of columns, scale and treatment of gaps."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from clusterlab._tables import dask_input
from clusterlab._tables.cached import cached
from clusterlab._tables.choose_columns import choose_columns
from clusterlab._tables.column import Column
from clusterlab._tables.misreads import find_misreads
from clusterlab._tables.notices import column_notices, row_notices
from clusterlab._tables.read import read_source
from clusterlab._tables.recipe import Recipe, choose_rows, gather_filled
from clusterlab._tables.scaling import ColumnScaling, fit_moments
from clusterlab._tables.source import Source
from clusterlab._tables.transforms import SCALINGS
from clusterlab._tables.wording import count

SCALES = ("auto", *SCALINGS)
MISSING = ("drop", "median")


def prepare(source: Source, columns: Any = None, scale: str = "auto", missing: str = "drop") -> "Prepared":
    """Check the settings and choose the rows and columns. The matrix itself is built on first use."""
    for name, value, choices in (("scale", scale, SCALES), ("missing", missing, MISSING)):
        if not isinstance(value, str) or value not in choices:
            raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    if scale == "auto":
        scale = "standard" if source.is_table else "none"
    return Prepared(source, columns, scale, missing)


class Prepared:
    """The space that is clustered, and the way back to the input.

    ``rows`` and ``positions`` are the input positions of the rows and columns of ``matrix``. ``notices`` say
    all that was left out, filled or sampled, and ``warnings`` are those that likely mean a misread table.
    """

    def __init__(self, source: Source, columns: Any, scale: str, missing: str) -> None:
        self._source = source
        self.scale = scale
        self.missing = missing
        self._kind = SCALINGS[scale]
        self.is_reversible = self._kind.scale_rows is None
        misreads = find_misreads(source)
        self.positions = choose_columns(source, columns, misreads)
        self._skipped = list(misreads.totals_rows)
        self._fills = self._medians(source.find_gaps(self.positions)) if missing == "median" else None
        choice = choose_rows(source, self.positions, self._fills, not self.is_reversible, self._skipped)
        self.rows = choice.kept
        self.n_rows = len(self.rows)
        about_rows = list(row_notices(source, self.positions, choice, missing == "median"))
        if self.n_rows == 0:
            remedy = 'other columns, or missing="median"' if len(choice.incomplete) else "another scale"
            raise ValueError(" ".join(["No rows are left to cluster.", *about_rows, f"Choose {remedy}."]))
        self.warnings = misreads.warnings(self.positions)
        self.notices = [*self.warnings, *about_rows, *column_notices(source, self.positions, self.rows)]

    @cached
    def columns(self) -> Sequence[Column]:
        every = self._source.columns
        is_all = np.array_equal(self.positions, np.arange(len(every)))
        return every if is_all else tuple(every[position] for position in self.positions)

    @property
    def summary(self) -> str:
        total = self._source.n_rows_in_full
        rows = count(total, "row") if self.n_rows == total else f"{self.n_rows:,} of {count(total, 'row')}"
        sampled = " (a sample)" if self._source.is_sampled else ""
        return f"{rows}{sampled} · {count(len(self.positions), 'column')} · {self._kind.phrase}"

    @property
    def matrix(self) -> Any:
        """Finite float64, C-ordered or CSR. It may be the snapshot itself, so nothing may write to it."""
        return self._built[0]

    def to_original(self, points: Any) -> np.ndarray:
        """Points of the clustered space in the input's units. Unit rows have lost their lengths, and stay."""
        points = np.array(points, np.float64)
        return self._scaling.undo(points) if self._scaling else points

    def from_original(self, points: Any) -> np.ndarray:
        """The inverse of ``to_original``."""
        points = np.array(points, np.float64)
        return (points - self._scaling.center) / self._scaling.spread if self._scaling else points

    def original_column(self, j: int) -> np.ndarray:
        """Column ``j`` of the matrix in original units, with its gaps filled."""
        numbers = self._source.numbers(self.columns[j])[self.rows]
        if self._fills is not None:
            numbers[np.isnan(numbers)] = self._fills[j]
        return numbers

    def original_rows(self, indices: Any) -> Any:
        """These sorted rows of the matrix in original units, with gaps filled. Nothing may write to them."""
        return gather_filled(self._source, self.positions, self.rows[indices], self._fills)

    @cached
    def original_spreads(self) -> np.ndarray:
        """Each column's standard deviation in original units, or infinity if it is constant."""
        return (self._scaling or fit_moments(self.original_rows(slice(None)))).deviation

    def transform(self, new: Any) -> tuple[Any, np.ndarray, int]:
        """New data prepared in the same way: its matrix, the positions of its kept rows, its row count."""
        if dask_input.is_dask(new):
            raise TypeError("A Dask collection is not gathered into one matrix. Label it with predict().")
        return self._recipe.transform(new)

    def map_rows(self, new: Any, function: Callable[[Any], np.ndarray]) -> Any:
        """``function``'s label for each row of ``new``, or -1 where set aside. Lazy for a Dask collection."""
        label_rows = partial(self._recipe.label_rows, function)
        if not dask_input.is_dask(new):
            return label_rows(new)
        self._recipe.match_columns(read_source(dask_input.outline(new)))
        return dask_input.map_blocks(new, label_rows)

    @property
    def _scaling(self) -> ColumnScaling | None:
        return self._built[1] if self._kind.fit_columns else None

    @cached
    def _recipe(self) -> Recipe:
        # New rows may have gaps in any column, not only in those that had them here.
        fills = self._medians(self.positions) if self.missing == "median" else None
        header, is_sparse = self._source.header, self._source.is_sparse
        return Recipe(header, self.positions, is_sparse, fills, self._scaling, self._kind.scale_rows)

    @cached
    def _built(self) -> tuple[Any, ColumnScaling | None]:
        fit, scale_rows = self._kind.fit_columns, self._kind.scale_rows
        matrix = gather_filled(self._source, self.positions, self.rows, self._fills, bool(fit or scale_rows))
        if scaling := fit(matrix) if fit else None:
            scaling.apply_in_place(matrix)
        return scale_rows(matrix) if scale_rows else matrix, scaling

    def _medians(self, wanted: Iterable[int]) -> np.ndarray:
        """The median of each used column whose position is wanted, and NaN for the others."""
        is_wanted = np.isin(self.positions, list(wanted))
        medians = np.full(len(self.positions), np.nan)
        medians[is_wanted] = self._source.medians(self.positions[is_wanted], self._skipped)
        return medians
