"""The table's rows under a distance: as points, or, where the distances are given, as a square of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.distance_matrices import as_square_distances, principal_coordinates
from clusterlab._methods.distance_matrices.layout import count_rows
from clusterlab._methods.distances import Distance
from clusterlab._tables import Prepared, Source, read_source
from clusterlab._tables.wording import count

MOST_GIVEN_ROWS = 10_000
"""The explorer keeps a copy of the square, and a tree works in half of another: 1.2 GB at this size."""


@dataclass(frozen=True, eq=False)
class Measured:
    """The rows in the forms that methods need."""

    prepared: Prepared
    """The table's chosen rows and columns."""
    coordinates: Prepared
    """The same rows as points, for maps and for methods that take means. It is usually ``prepared``."""
    given: np.ndarray | None = None
    """The distances among those rows, if the user gave them."""
    notes: tuple[str, ...] = ()


def measure_rows(distance: Distance, source: Source, **choices: Any) -> Measured:
    if distance.takes_raw_values:
        if choices["transform"] or choices["categories"] or choices["scale"] not in ("auto", "none"):
            what = "Given" if distance.is_given else distance.label
            raise ValueError(f"{what} distances take no scale, transform or categories.")
        choices["scale"] = "none"
    if distance.is_given:
        return _measure_given(source, choices["columns"], choices["set_aside"])
    prepared = Prepared(source, **choices, row_form=distance.row_form)
    if distance.width:
        distance.check(prepared.matrix, "The data")
    return Measured(prepared, prepared, notes=distance.notes)


def is_offered(distance: Distance, prepared: Prepared, source: Source) -> bool:
    """Whether it belongs in the menu for this data."""
    if not distance.is_given:
        return distance.is_in_menu and distance.width in (None, len(prepared.features))
    is_wide_enough = source.header.width >= source.n_rows > 1 and not source.is_sparse
    return is_wide_enough and len(_numeric_columns(source)) == source.n_rows


def needed_settings(distance: Distance) -> dict[str, Any]:
    """The settings that give way when it is clicked."""
    raw = {"scale": "auto", "transform": None, "categories": None} if distance.takes_raw_values else {}
    return {"columns": None, **raw} if distance.is_given else raw


def unfold(data: Any, distance: Distance) -> Any:
    """A condensed list of distances as the square that has a row for each item. Other data is left alone."""
    if not distance.is_given or np.ndim(data) != 1 or isinstance(data, dict):
        return data
    _check_size(count_rows(np.asarray(data)))
    return as_square_distances(data)


def _measure_given(source: Source, columns: Any, set_aside: Any) -> Measured:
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
    return Measured(prepared, Prepared(read_source(placed, names), names, "none"), square, (note,))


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
