"""A source under one choice of columns, transforms, scale and rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._cached import cached
from clusterlab._findings import WORTH_A_LOOK, Finding
from clusterlab._tables.cells.column import Column, LazyList
from clusterlab._tables.kinds.place import Latitude
from clusterlab._tables.prepare import notices
from clusterlab._tables.prepare.batches import Batches
from clusterlab._tables.prepare.choose_columns import (
    choose_columns,
    choose_transforms,
    marked_categories,
    takes_transform,
)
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
MISSING = ("auto", "drop", "median")
MOST_DROPPED = 0.05
"""Up to this share of the rows, dropping the incomplete ones is commonly held to bias little."""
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
        batches: Batches | None = None,
    ) -> None:
        check_choice(scale, "scale", SCALES)
        check_choice(missing, "missing", MISSING)
        self._source, self._batches = source, batches
        marked = marked_categories(source, categories)
        self.positions, level_places = choose_columns(source, columns, marked)
        asked_aside = _checked_rows(set_aside, source.n_rows)
        self._skipped = sorted({*asked_aside, *totals_rows(source)})

        numeric = np.delete(self.positions, level_places)
        self.missing = _usual_missing(source, numeric) if missing == "auto" else missing
        is_filled = self.missing == "median"
        self.rows, incomplete = choose_rows(source, numeric[:0] if is_filled else numeric, self._skipped)
        self.notices = [
            *notices.source_notices(source),
            *notices.set_aside_notice(source, np.array(asked_aside), "at your request"),
            *notices.gap_notices(source, numeric, self.rows if is_filled else incomplete, is_filled),
        ]
        self._check_rows_left('Choose other columns, or missing="median".' if len(incomplete) else "")
        self._encoding = fit_encoding(source, self.positions, level_places, self.rows)
        self._fills = self._medians(source.find_gaps(numeric)) if is_filled else None

        self.scale = scale if scale in SCALINGS else usual_scale(source, self.positions)
        self._transforms = choose_transforms(source, self.positions, self._encoding, transform)
        self._row_form = SCALINGS[self.scale].row_form
        if row_form is not None:  # Every form ends in unit length, so the scaling's own would change nothing.
            self._row_form = ROW_FORMS[check_choice(row_form, "row_form", ROW_FORMS)]
        self.is_reversible = self._row_form is None
        for step in [*map(TRANSFORMS.get, self._transforms), self._row_form]:
            if source.is_sparse and step and step.sparse_fault:
                raise ValueError(step.sparse_fault)
        if batches and source.is_sparse:
            raise ValueError(
                "Removing batches would fill a sparse matrix. Pass n_components too, such as 50."
            )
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
    def shown(self) -> Sequence[Feature]:
        """The columns of a centre: the features, but with each angle or place as the columns that it was."""
        return LazyList(int(self._encoding.shown_starts[-1]), self._shown)

    @property
    def places(self) -> list[tuple[Column, Column]]:
        """Each latitude in use, with its longitude."""
        pairs = [(self.columns[own], self.columns[other]) for own, other in self._encoding.partners.items()]
        return [pair for pair in pairs if pair[0].role == Latitude.name]

    def takes_transform(self, column: Column) -> bool:
        places = np.flatnonzero(self.positions == column.position)
        return len(places) > 0 and takes_transform(self._encoding, int(places[0]))

    @property
    def summary(self) -> str:
        return " · ".join([*self.extent, *self.treatment])

    @property
    def extent(self) -> list[str]:
        total, encoding = self._source.n_rows_in_full, self._encoding
        rows = count(total, "row") if self.n_rows == total else f"{self.n_rows:,} of {count(total, 'row')}"
        kinds = []
        if n_categories := len(encoding.categories):
            kinds.append("1 category" if n_categories == 1 else f"{n_categories:,} categories")
        if encoding.vectors:
            kinds.append(
                count(sum(len(encoding.wide[place].parts) for place in encoding.vectors), "coordinate")
            )
        return [
            rows + (" (a sample)" if self._source.is_sampled else ""),
            count(len(self.positions), "column") + (f" ({', '.join(kinds)})" if kinds else ""),
        ]

    @property
    def treatment(self) -> list[str]:
        encoding, parts = self._encoding, []
        for name, features in self._transforms.items():
            n_columns = np.count_nonzero(np.isin(np.unique(encoding.starts), features))
            parts.append(
                TRANSFORMS[name].phrase + (f" of {n_columns:,}" if n_columns < encoding.n_columns else "")
            )
        return [*parts, SCALINGS[self.scale].phrase]

    @property
    def matrix(self) -> Any:
        """Finite float64, C-ordered or CSR. It may be the snapshot itself, so nothing may write to it."""
        return self._built[0]

    def to_original(self, points: Any) -> np.ndarray:
        """Points of the clustered space in the user's units, by ``shown``. A row form is not undone."""
        points = np.array(points, np.float64)
        original = self._built[1].undo(points.reshape(-1, points.shape[-1]))
        for span in map(self._encoding.span, self._encoding.categories):
            original[:, span] = original[:, span].round(SHARE_DECIMALS) + 0
        return (
            self.to_shown(original).reshape(*points.shape[:-1], -1)
            if points.size
            else self.to_shown(original)
        )

    def to_shown(self, features: np.ndarray) -> np.ndarray:
        """From rows or means of features in the user's units to those of ``shown``."""
        return self._encoding.to_shown(features)

    def from_original(self, points: Any) -> np.ndarray:
        """The inverse of ``to_original``."""
        points = np.array(points, np.float64, order="C")
        features = self._encoding.from_shown(points.reshape(-1, points.shape[-1]))
        return self._built[1].apply_to_columns(features).reshape(*points.shape[:-1], self._encoding.width)

    def feature_to_original(self, j: int, values: Any) -> np.ndarray:
        """Values along column ``j`` of the matrix in the user's units."""
        original = self._built[1].undo_feature(j, np.array(values, np.float64))
        is_level = self._encoding.locate(j)[0] in self._encoding.categories
        return original.round(SHARE_DECIMALS) + 0 if is_level else original

    def original_column(self, j: int) -> np.ndarray:
        """Column ``j`` of the matrix in the user's units, with its gaps filled."""
        place, offset = self._encoding.locate(j)
        if place in self._encoding.wide:
            spans = row_spans(self.n_rows, self._encoding.width)
            parts = (
                self._encoding.encode(self._source, self.positions, place, self.rows[at]) for at in spans
            )
            numbers = np.concatenate([each[:, offset].astype(np.float64) for each in parts])
        else:
            numbers = (
                self._source.values(self.positions[place]).numbers[self.rows].astype(np.float64, copy=False)
            )
        if self._fills is not None:
            numbers[~np.isfinite(numbers)] = self._fills[j]
        return numbers

    def original_rows(self, indices: Any) -> Any:
        """These sorted rows in the user's units, with gaps filled. Nothing may write to them."""
        return self._encoding.gather(self._source, self.positions, self.rows[indices], self._fills)

    @cached
    def original_spreads(self) -> np.ndarray:
        """Each feature's standard deviation in the user's units, or infinity if it is constant."""
        known = (
            self._built[1].scaling if self.is_reversible and not (self._transforms or self._batches) else None
        )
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
        places = [j for j in range(len(positions) * source.is_table) if j not in encoding.categories]
        readings = {j: reading for j in places if (reading := source.values(positions[j]).reading)}
        codes = {j: source.gap_codes[at] for j, at in enumerate(positions.tolist()) if at in source.gap_codes}
        header, steps = source.header, self._built[1]
        labels = None if header.names is None else list(map(header.label, positions))
        return Recipe(
            header.width,
            labels,
            positions,
            source.is_sparse,
            readings,
            encoding,
            fills,
            steps,
            codes,
            self._batches.column if self._batches else None,
        )

    def blurred_fills(self, fewest_rows: int) -> np.ndarray | None:
        """Nearly the recipe's, but each a mean of this many rows."""
        return self._medians(self.positions, fewest_rows) if self.missing == "median" else None

    @cached
    def _built(self) -> tuple[Any, Steps]:
        matrix, scale = self.original_rows(slice(None)), SCALINGS[self.scale]
        is_changed = self._transforms or scale.fit_columns or self._row_form or self._batches
        if is_changed and self._source.is_snapshot(matrix):
            matrix = matrix.copy()
        batches = self._batches and self._batches.of_rows(self.rows)
        return matrix, fit_steps(matrix, self._encoding, self._transforms, scale, self._row_form, batches)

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

    def _shown(self, j: int) -> Feature:
        starts = self._encoding.shown_starts
        place = int(starts.searchsorted(j, "right")) - 1
        if place in self._encoding.categories or takes_transform(self._encoding, place):
            return self._feature(int(self._encoding.starts[place] + j - starts[place]))
        return Feature(self.columns[place].label, self.columns[place], "part", None)

    def _medians(self, wanted: Iterable[int], n_middle: int = 1) -> np.ndarray:
        return self._encoding.medians(self._source, self.positions, wanted, self._skipped, n_middle)


def usual_scale(source: Source, positions: np.ndarray) -> str:
    """A table's columns have units of their own. An array's, and a vector's coordinates, share one."""
    if not source.is_table:
        return "none"
    vectors = [column.position for column in source.left_out() if column.role == "vectors"]
    return "none" if np.isin(vectors, positions).any() else "standard"


def _usual_missing(source: Source, numeric: np.ndarray) -> str:
    """A row with nothing but gaps is not worth filling, so it does not count."""
    gaps = source.find_gaps(numeric)
    n_gaps = np.bincount(np.concatenate([np.empty(0, np.intp), *gaps.values()]))
    n_empty = np.count_nonzero(n_gaps == len(numeric)) if gaps else 0
    n_lost = np.count_nonzero(n_gaps) - n_empty
    has_medians = all(len(rows) < source.n_rows for rows in gaps.values())
    return "median" if has_medians and n_lost > MOST_DROPPED * (source.n_rows - n_empty) else "drop"


def _checked_rows(rows: Any, n_rows: int) -> list[int]:
    listed = np.array(list(rows) if isinstance(rows, Iterable) else [] if rows is None else rows)
    if listed.ndim != 1 or (len(listed) and listed.dtype.kind not in "iu"):
        raise TypeError("set_aside must be a list of row positions, which are whole numbers.")
    if len(outside := listed[(listed < 0) | (listed >= n_rows)]):
        raise ValueError(f"set_aside has {outside[0]}, but row positions run from 0 to {n_rows - 1:,}.")
    return np.unique(listed).tolist()
