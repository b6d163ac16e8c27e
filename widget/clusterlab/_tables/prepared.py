"""A source under one choice of columns, scale and treatment of gaps."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from clusterlab._arrays import normalize_rows
from clusterlab._tables import dask_input
from clusterlab._tables.choose_columns import asked_columns, default_columns
from clusterlab._tables.column import Column
from clusterlab._tables.misreads import find_misreads
from clusterlab._tables.notices import column_notices, constant_notices, row_notices
from clusterlab._tables.read import read_source
from clusterlab._tables.recipe import Recipe, choose_rows, gather_filled
from clusterlab._tables.scaling import ColumnScaling, fit_columns
from clusterlab._tables.source import Source
from clusterlab._tables.wording import count

SCALE_WORDS = {
    "standard": "standardised",
    "none": "unscaled",
    "robust": "robustly scaled",
    "unit-rows": "unit rows",
}
SCALES = ("auto", *SCALE_WORDS)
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

    Attributes
    ----------
    rows
        The sorted input position of each row of ``matrix``.
    positions
        The input position of each column of ``matrix``.
    notices
        Sentences on all that was left out, filled or sampled.
    warnings
        Those notices that likely mean a misread table.
    """

    def __init__(self, source: Source, columns: Any, scale: str, missing: str) -> None:
        self._source = source
        self.scale = scale
        self.missing = missing
        misreads = find_misreads(source)
        self.positions = (
            default_columns(source, misreads) if columns is None else asked_columns(source, columns)
        )
        self._skipped = misreads.totals_rows
        self._fills = self._medians(source.find_gaps(self.positions)) if missing == "median" else None
        choice = choose_rows(source, self.positions, self._fills, scale == "unit-rows", self._skipped)
        self.rows = choice.kept
        self.n_rows = len(self.rows)
        about_rows = list(row_notices(source, self.positions, choice, missing == "median"))
        if self.n_rows == 0:
            remedy = (
                'Choose other columns, or missing="median".'
                if len(choice.incomplete)
                else "Choose another scale."
            )
            raise ValueError(" ".join(["No rows are left to cluster.", *about_rows, remedy]))
        self.warnings = misreads.warnings(self.positions)
        self.notices = [
            *self.warnings,
            *about_rows,
            *column_notices(source, self.positions),
            *constant_notices(source, self.positions, self.rows),
        ]
        self._lock = threading.Lock()
        self._built: tuple[Any, ColumnScaling | None] | None = None

    @cached_property
    def columns(self) -> Sequence[Column]:
        every = self._source.columns
        is_all = np.array_equal(self.positions, np.arange(len(every)))
        return every if is_all else tuple(every[position] for position in self.positions)

    @property
    def summary(self) -> str:
        total = self._source.n_rows_in_full
        rows = count(total, "row") if self.n_rows == total else f"{self.n_rows:,} of {count(total, 'row')}"
        sampled = " (a sample)" if self._source.is_sampled else ""
        return f"{rows}{sampled} · {count(len(self.positions), 'column')} · {SCALE_WORDS[self.scale]}"

    @property
    def matrix(self) -> Any:
        """Finite float64, C-ordered or CSR. It may be the snapshot itself, so nothing may write to it."""
        return self._build()[0]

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

    @cached_property
    def original_spreads(self) -> np.ndarray:
        """Each column's standard deviation in original units, or infinity if it is constant."""
        if self.scale == "standard" and self._scaling:
            return self._scaling.spread
        original = self.matrix if self.scale == "none" else self.original_rows(slice(None))
        return fit_columns(original, is_robust=False).spread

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
        return self._build()[1] if self.scale in ("standard", "robust") else None

    @cached_property
    def _recipe(self) -> Recipe:
        # New rows may have gaps in any column, not only in those that had them here.
        fills = self._medians(self.positions) if self.missing == "median" else None
        source = self._source
        return Recipe(
            source.header, self.positions, source.is_sparse, fills, self._scaling, self.scale == "unit-rows"
        )

    def _build(self) -> tuple[Any, ColumnScaling | None]:
        with self._lock:  # The worker and the kernel's own thread may both ask first.
            if self._built is None:
                matrix = gather_filled(
                    self._source, self.positions, self.rows, self._fills, self.scale != "none"
                )
                scaling = None
                if self.scale == "unit-rows":
                    normalize_rows(matrix)
                elif self.scale != "none":
                    scaling = fit_columns(matrix, is_robust=self.scale == "robust")
                    scaling.apply_in_place(matrix)
                self._built = matrix, scaling
            return self._built

    def _medians(self, wanted: Iterable[int]) -> np.ndarray:
        """The median of each used column whose position is wanted, and NaN for the others."""
        is_wanted = np.isin(self.positions, list(wanted))
        medians = np.full(len(self.positions), np.nan)
        medians[is_wanted] = self._source.medians(self.positions[is_wanted], self._skipped)
        return medians
