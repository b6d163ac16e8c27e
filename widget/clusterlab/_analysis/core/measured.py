"""The table's rows under a distance: as points, or, where the distances are given, as a square of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._analysis.core.reduced import Reduced
from clusterlab._findings import NOTE, Finding
from clusterlab._methods.distance_matrices import as_square_distances, principal_coordinates
from clusterlab._methods.distance_matrices.layout import count_rows
from clusterlab._methods.distances import Distance
from clusterlab._tables import Prepared, Source, default_columns, read_source
from clusterlab._tables.prepare.auto import main_categories, settle
from clusterlab._tables.prepare.batches import read_batches
from clusterlab._tables.prepare.recipe import Recipe
from clusterlab._tables.wording import count, listing, quote

MOST_GIVEN_ROWS = 10_000
"""The explorer keeps a copy of the square, and a tree works in half of another: 1.2 GB at this size."""
_UNLESS_RAW = ("transform", "categories", "periods", "batch", "n_components")


@dataclass(frozen=True, eq=False)
class Measured:
    """The rows in the forms that methods need."""

    source: Source
    """The table, with its columns read as their kinds."""
    prepared: Prepared
    """The table's chosen rows and columns."""
    settings: Mapping[str, Any]
    """Those that give these rows with nothing left to "auto"."""
    done: Sequence[Finding] = ()
    """What "auto" did, each with the button that undoes it."""
    phrases: Sequence[str] = ()
    """The same in a few words each."""
    given: np.ndarray | None = None
    """The distances among those rows, if the user gave them."""
    notes: tuple[str, ...] = ()
    reduced: "Reduced | Prepared | None" = None
    """Where the points are not the prepared rows: their components, or points that match given distances."""

    @property
    def coordinates(self) -> Prepared:
        """The same rows as points, for maps and for methods that take means. It is usually ``prepared``."""
        return self.reduced.scores if isinstance(self.reduced, Reduced) else self.reduced or self.prepared

    @property
    def width(self) -> int:
        return self.reduced.width if isinstance(self.reduced, Reduced) else len(self.coordinates.features)

    @property
    def recipe(self) -> Recipe:
        return self.reduced.recipe if isinstance(self.reduced, Reduced) else self.prepared.recipe

    @property
    def summary(self) -> list[str]:
        *transforms, scaling = self.prepared.treatment
        # What was done for the user is said once, in its own words.
        is_ours = any("transform" in each.changes for each in self.done)
        parts = [*self.prepared.extent, *([] if is_ours else transforms), scaling]
        parts += (
            [f"without the effect of {quote(self.source.column(batch).label)}"]
            if (batch := self.settings["batch"]) is not None
            else []
        )
        parts += [count(self.width, "component")] if isinstance(self.reduced, Reduced) else []
        return parts + ([f"prepared for you: {', '.join(self.phrases)}"] if self.phrases else [])

    def from_original(self, points: np.ndarray) -> np.ndarray:
        """Points in the table's columns. Under ``n_components`` they may also be given in those."""
        if isinstance(self.reduced, Reduced) and points.shape[-1] != self.width:
            return self.reduced.project(self.prepared.from_original(points))
        return self.coordinates.from_original(points)


def measure_rows(distance: Distance, source: Source, **asked: Any) -> Measured:
    _check_clusterable(source, asked)
    # With a named scale, only what the user names is done.
    choices = asked | ({"missing": "drop"} if asked["missing"] == "auto" != asked["scale"] else {})
    if distance.takes_raw_values:
        is_named = any(choices[name] for name in _UNLESS_RAW)
        if is_named or choices["scale"] not in ("auto", "none"):
            what = "Given" if distance.is_given else distance.label
            raise ValueError(
                f"{what} distances take no scale, transform, categories, periods, batch or components."
            )
        choices["scale"] = "none"
    if distance.is_given:
        return _measure_given(source, choices)
    if distance.column_kinds:
        choices |= _as_kinds(distance, source.main, choices)
    settled = settle(source, choices)
    settings, read = dict(settled.settings), settled.source
    batches = None if settings["batch"] is None else read_batches(read, settings["batch"])
    is_reduced = settings["n_components"] is not None
    # Taking means off a sparse matrix would fill it, so there they are taken off its components.
    is_late = is_reduced and source.is_sparse
    prepared = Prepared(
        read.main,
        **{name: settings[name] for name in ("columns", "scale", "missing", "transform", "set_aside")},
        categories=main_categories(read, settings),
        row_form=None if is_reduced else distance.row_form,
        batches=None if is_late else batches,
    )
    if batches and read.column(settings["batch"]).position in prepared.positions:
        raise ValueError(
            f"Column {quote(batches.column.label)} is the batch, so it cannot also be in columns."
        )
    reduced = (
        Reduced(prepared, settings["n_components"], distance.row_form, batches if is_late else None)
        if is_reduced
        else None
    )
    if distance.on_features.width:
        distance.check(prepared.matrix, "The data")
    done, phrases = [*settled.findings(asked, prepared.columns)], [each.phrase for each in settled.done]
    if settings["missing"] == "auto" and prepared.missing == "median":
        text = "Gaps are filled, since setting their rows aside would lose too many."
        done.append(Finding("prepared", text, NOTE, "Set those rows aside", {"missing": "drop"}))
        phrases.append("gaps filled")
    settings |= {"scale": prepared.scale, "missing": prepared.missing}
    return Measured(read, prepared, settings, done, phrases, notes=distance.notes, reduced=reduced)


def _check_clusterable(source: Source, choices: Mapping[str, Any]) -> None:
    for name in ("columns", "kinds", "periods", "na_values") if source.main is not source else ():
        for column in map(source.column, choices[name] or ()):
            if column.position >= source.main.header.width:
                raise ValueError(
                    f"Column {quote(column.label)} only describes the rows, so it cannot be in {name}."
                )


def _as_kinds(distance: Distance, source: Source, choices: Mapping[str, Any]) -> dict[str, Any]:
    """The columns go in the order of its kinds, unless their names or the user say which is which."""
    guessed = settle(source, {**choices, "scale": "auto", "transform": {}})
    columns = (
        default_columns(guessed.source)
        if choices["columns"] is None
        else [*map(guessed.source.column, choices["columns"])]
    )
    known = [column for column in columns if column.role in distance.column_kinds]
    if sorted(column.role for column in known) == sorted(distance.column_kinds) and (
        choices["columns"] is None or known == columns
    ):
        columns, kinds = known, [column.role for column in known]
    elif len(columns) == distance.width:
        kinds = list(distance.column_kinds)
    else:
        raise ValueError(
            f"metric={distance.name!r} needs {distance.width} columns, not {len(columns):,}: "
            f"{listing(distance.column_kinds)}. Name them in columns."
        )
    keys = tuple(column.key for column in columns)
    return {"columns": keys, "kinds": {**(choices["kinds"] or {}), **dict(zip(keys, kinds, strict=True))}}


def is_offered(distance: Distance, prepared: Prepared, source: Source) -> bool:
    """Whether it belongs in the menu for this data."""
    if distance.column_kinds:
        return sorted(column.role for column in prepared.columns[: len(distance.column_kinds) + 1]) == sorted(
            distance.column_kinds
        )
    if not distance.is_given:
        return distance.is_in_menu and distance.width in (None, len(prepared.features))
    is_wide_enough = source.header.width >= source.n_rows > 1 and not source.is_sparse
    return is_wide_enough and len(_numeric_columns(source)) == source.n_rows


def needed_settings(distance: Distance) -> dict[str, Any]:
    """The settings that give way when it is clicked."""
    raw = {"scale": "auto", **dict.fromkeys(_UNLESS_RAW)} if distance.takes_raw_values else {}
    return {"columns": None, **raw} if distance.is_given else raw


def unfold(data: Any, distance: Distance) -> Any:
    """A condensed list of distances as the square that has a row for each item. Other data is left alone."""
    if not distance.is_given or np.ndim(data) != 1 or isinstance(data, dict):
        return data
    _check_size(count_rows(np.asarray(data)))
    return as_square_distances(data)


def _measure_given(whole: Source, choices: Mapping[str, Any]) -> Measured:
    source, columns, set_aside = whole.main, choices["columns"], choices["set_aside"]
    if source.is_sparse:
        raise ValueError("Precomputed distances must be dense: a sparse matrix lacks most of them.")
    _check_size(source.n_rows)
    columns = columns or _numeric_columns(source)
    if len(columns) != source.n_rows:
        raise ValueError(
            f"metric='precomputed' needs a square matrix, not {count(source.n_rows, 'row')} and "
            f"{count(len(columns), 'column')} of numbers. Pass the distances, or choose another metric."
        )
    positions = np.array([source.column(column).position for column in columns])
    square = as_square_distances(source.gather(positions, np.arange(source.n_rows)))
    prepared = Prepared(source, columns, "none", set_aside=set_aside)
    if prepared.n_rows < len(square):
        square = square[np.ix_(prepared.rows, prepared.rows)]
    points, share = principal_coordinates(square)
    placed = np.full((source.n_rows, points.shape[1]), np.nan)
    placed[prepared.rows] = points
    names = [f"PCo{axis + 1}" for axis in range(points.shape[1])]
    note = (
        f"The map and the means use {count(len(names), 'principal coordinate')} "
        f"(PCo) of the given distances, with {share:.0%} of their spread."
    )
    points_prepared = Prepared(read_source(placed, names), names, "none")
    return Measured(
        whole, prepared, {**choices, "missing": "drop"}, given=square, notes=(note,), reduced=points_prepared
    )


def _check_size(n_rows: int) -> None:
    if n_rows > MOST_GIVEN_ROWS:
        raise ValueError(
            f"The explorer takes precomputed distances among at most {MOST_GIVEN_ROWS:,} rows, not "
            f"{n_rows:,}. Pass a sample, or use cl.linkage and cl.silhouette_samples, "
            "which only memory limits."
        )


def _numeric_columns(source: Source) -> list[Any]:
    is_numeric = (source.values(column.position).kind == "number" for column in source.columns)
    return [column.key for column, is_kept in zip(source.columns, is_numeric, strict=True) if is_kept]
