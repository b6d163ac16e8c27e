"""A source under one choice of columns, transforms, scale and rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from clusterlab._cached import cached
from clusterlab._findings import WORTH_A_LOOK, Finding
from clusterlab._tables.kinds.column import Column, LazyList
from clusterlab._tables.prepare import notices
from clusterlab._tables.prepare.choose_columns import choose_columns, choose_transforms, marked_categories
from clusterlab._tables.prepare.encoding import Feature, fit_encoding
from clusterlab._tables.prepare.misreads import find_misreads, totals_rows
from clusterlab._tables.prepare.recipe import Recipe, choose_rows
from clusterlab._tables.prepare.steps import Steps, fit_steps
from clusterlab._tables.prepare.transforms import ROW_FORMS, SCALINGS, TRANSFORMS
from clusterlab._tables.read import dask_input
from clusterlab._tables.read.source import Source
from clusterlab._tables.scaling import fit_moments
from clusterlab._tables.wording import check_choice, count, quoted_listing

SCALES = ("auto", *SCALINGS)
MISSING = ("drop", "median")
SHARE_DECIMALS = 12  # Undoing a level's weight would leave a share a rounding error outside 0 to 1.


class Prepared:
    """The space that is clustered, and the way back to the input.

    The settings are checked and the rows and columns chosen at once. The matrix is built on first use, unless
    a row form needs it to tell which rows have a direction.

    Attributes
    ----------
    rows
        The sorted input position of each row of ``matrix``.
    positions
        The input position of each of ``columns``.
    is_reversible
        False if the rows have lost their lengths, which ``to_original`` cannot give back.
    findings, notices
        What likely means a misread table; and plain notes on all that was left out, filled or sampled.
    """

    def __init__(
        self,
        source: Source,
        columns: Any = None,
        scale: str = "auto",
        missing: str = "drop",
        *,
        transform: Any = None,
        categories: Any = None,
        set_aside: Iterable[int] = (),
        row_form: str | None = None,
    ) -> None:
        check_choice(scale, "scale", SCALES)
        self.missing = check_choice(missing, "missing", MISSING)
        self._source = source
        marked = marked_categories(source, categories)
        self.positions, level_places = choose_columns(source, columns, marked)
        asked_aside = _checked_rows(set_aside, source.n_rows)
        self._skipped = sorted({*asked_aside, *totals_rows(source)})

        numeric, is_filled = np.delete(self.positions, level_places), missing == "median"
        self.rows, incomplete = choose_rows(source, numeric[:0] if is_filled else numeric, self._skipped)
        self.notices = [
            *notices.source_notices(source),
            *notices.set_aside_notice(source, np.array(asked_aside), "at your request"),
            *notices.gap_notices(source, numeric, self.rows if is_filled else incomplete, is_filled),
        ]
        self._check_rows_left('Choose other columns, or missing="median".' if len(incomplete) else "")
        self._encoding = fit_encoding(source, self.positions, level_places, self.rows)
        self._fills = self._medians(source.find_gaps(numeric)) if is_filled else None

        is_scaled = source.is_table and not self._encoding.vectors
        self.scale = scale if scale in SCALINGS else "standard" if is_scaled else "none"
        self._transforms = choose_transforms(source, self.positions, self._encoding, transform)
        self._row_form = SCALINGS[self.scale].row_form
        if row_form is not None:  # Every form ends in unit length, so the scaling's own would change nothing.
            self._row_form = ROW_FORMS[check_choice(row_form, "row_form", ROW_FORMS)]
        self.is_reversible = self._row_form is None
        for step in [*map(TRANSFORMS.get, self._transforms), self._row_form]:
            if source.is_sparse and step and step.sparse_fault:
                raise ValueError(step.sparse_fault)
        if self._row_form:
            self._set_aside_directionless(self._row_form.lack)

        self.n_rows = len(self.rows)
        self.notices += [
            *notices.unused_notices(source, self.positions, marked),
            *notices.measurement_notices(source, self.positions[self._encoding.measured], self.rows),
            *notices.category_notices(source, self.positions, self._encoding),
        ]
        if isinstance(transform, str) and not self._transforms:
            self.notices.append(f"No measurement is in use, so no {TRANSFORMS[transform].phrase} are taken.")
        self.findings = list(find_misreads(source, self.positions, self.rows, asked_aside, marked))
        if self._encoding.vectors and len(self._encoding.measured):
            labels = quoted_listing([self.columns[place].label for place in self._encoding.measured])
            text = f"Nothing weighs {labels} against the vectors, so either may swamp the other."
            self.findings.append(Finding("numbers beside vectors", text, WORTH_A_LOOK))

    @cached
    def columns(self) -> Sequence[Column]:
        """The chosen columns of the input."""
        every = self._source.columns
        is_all = np.array_equal(self.positions, np.arange(len(every)))
        return every if is_all else tuple(every[position] for position in self.positions)

    @property
    def features(self) -> Sequence[Feature]:
        """One for each column of ``matrix``."""
        return LazyList(self._encoding.width, self._feature)

    @property
    def summary(self) -> str:
        total, encoding = self._source.n_rows_in_full, self._encoding
        rows = count(total, "row") if self.n_rows == total else f"{self.n_rows:,} of {count(total, 'row')}"
        kinds = []
        if n_categories := len(encoding.categories):
            kinds.append("1 category" if n_categories == 1 else f"{n_categories:,} categories")
        if encoding.vectors:
            kinds.append(count(sum(encoding.wide[place].width for place in encoding.vectors), "coordinate"))
        parts = [
            rows + (" (a sample)" if self._source.is_sampled else ""),
            count(len(self.positions), "column") + (f" ({', '.join(kinds)})" if kinds else ""),
        ]
        for name, features in self._transforms.items():
            n_columns = np.count_nonzero(np.isin(encoding.starts, features))
            parts.append(
                TRANSFORMS[name].phrase + (f" of {n_columns:,}" if n_columns < encoding.n_columns else "")
            )
        return " · ".join([*parts, SCALINGS[self.scale].phrase])

    @property
    def matrix(self) -> Any:
        """Finite float64, C-ordered or CSR. It may be the snapshot itself, so nothing may write to it."""
        return self._built[0]

    def to_original(self, points: Any) -> np.ndarray:
        """Points of the clustered space in the user's units, by feature. A row form is not undone."""
        points = np.array(points, np.float64)
        original = self._built[1].undo(points.reshape(-1, points.shape[-1]))
        for span in map(self._encoding.span, self._encoding.categories):
            original[:, span] = original[:, span].round(SHARE_DECIMALS) + 0
        return original.reshape(points.shape)

    def from_original(self, points: Any) -> np.ndarray:
        """The inverse of ``to_original``."""
        points = np.array(points, np.float64, order="C")
        self._built[1].apply_to_columns(points.reshape(-1, points.shape[-1]))
        return points

    def feature_to_original(self, j: int, values: Any) -> np.ndarray:
        """Values along column ``j`` of the matrix in the user's units."""
        original = self._built[1].undo_feature(j, np.array(values, np.float64))
        is_level = self._encoding.locate(j)[0] in self._encoding.categories
        return original.round(SHARE_DECIMALS) + 0 if is_level else original

    def original_column(self, j: int) -> np.ndarray:
        """Column ``j`` of the matrix in the user's units, with its gaps filled."""
        place, offset = self._encoding.locate(j)
        values = self._source.values(self.positions[place])
        if wide := self._encoding.wide.get(place):
            numbers = wide.encode(values, self.rows, slice(offset, offset + 1))[:, 0].astype(np.float64)
        else:
            numbers = values.numbers[self.rows].astype(np.float64, copy=False)
        if self._fills is not None:
            numbers[~np.isfinite(numbers)] = self._fills[j]
        return numbers

    def original_rows(self, indices: Any) -> Any:
        """These sorted rows in the user's units, with gaps filled. Nothing may write to them."""
        return self._encoding.gather(self._source, self.positions, self.rows[indices], self._fills)

    @cached
    def original_spreads(self) -> np.ndarray:
        """Each feature's standard deviation in the user's units, or infinity if it is constant."""
        known = self._built[1].scaling if self.is_reversible and not self._transforms else None
        return (known or fit_moments(self.original_rows(slice(None)))).deviation

    def transform(self, new: Any) -> tuple[Any, np.ndarray, int]:
        """New data prepared in the same way: its matrix, the positions of its kept rows, its row count."""
        if dask_input.is_dask(new):
            raise TypeError("A Dask collection is not gathered into one matrix. Label it with predict().")
        return self.recipe.transform(new)

    @cached
    def recipe(self) -> Recipe:
        source, encoding, positions = self._source, self._encoding, self.positions
        # New rows may have gaps in any column, not only in those that had them here.
        fills = self._medians(positions) if self.missing == "median" else None
        places = encoding.measured.tolist() if source.is_table else ()
        readings = {j: reading for j in places if (reading := source.values(positions[j]).reading)}
        header, steps = source.header, self._built[1]
        labels = None if header.names is None else list(map(header.label, positions))
        return Recipe(header.width, labels, positions, source.is_sparse, readings, encoding, fills, steps)

    @cached
    def _built(self) -> tuple[Any, Steps]:
        matrix, scale = self.original_rows(slice(None)), SCALINGS[self.scale]
        if (self._transforms or scale.fit_columns or self._row_form) and self._source.is_snapshot(matrix):
            matrix = matrix.copy()
        return matrix, fit_steps(matrix, self._encoding, self._transforms, scale, self._row_form)

    def _set_aside_directionless(self, lack: str) -> None:
        scaled, steps = self._built
        matrix, places = steps.apply_to_rows(scaled)
        self._built = matrix, steps
        when = " once prepared" if steps.scaling or steps.curves else ""
        why = f"for being {lack}{when}, which has no direction to scale to unit length"
        self.notices += notices.set_aside_notice(self._source, self.rows[places], why)
        self.rows = np.delete(self.rows, places)
        self._check_rows_left("Choose other columns, or another scale or distance.")

    def _check_rows_left(self, remedy: str) -> None:
        if not len(self.rows):
            raise ValueError(" ".join(["No rows are left to cluster.", *self.notices, remedy]).strip())

    def _feature(self, j: int) -> Feature:
        place, offset = self._encoding.locate(j)
        # A search, as there may be a million features.
        names = (name for name, at in self._transforms.items() if j in at[at.searchsorted(j) :][:1])
        return self._encoding.describe(self.columns[place], place, offset, next(names, None))

    def _medians(self, wanted: Iterable[int]) -> np.ndarray:
        return self._encoding.medians(self._source, self.positions, wanted, self._skipped)


def _checked_rows(rows: Any, n_rows: int) -> list[int]:
    listed = np.array(list(rows) if isinstance(rows, Iterable) else [] if rows is None else rows)
    if listed.ndim != 1 or (len(listed) and listed.dtype.kind not in "iu"):
        raise TypeError("set_aside must be a list of row positions, which are whole numbers.")
    if len(outside := listed[(listed < 0) | (listed >= n_rows)]):
        raise ValueError(f"set_aside has {outside[0]}, but row positions run from 0 to {n_rows - 1:,}.")
    return np.unique(listed).tolist()
