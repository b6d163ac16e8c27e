"""Distances that the user computed: the data is a square matrix of them."""

from typing import Any

import numpy as np

from clusterlab._analysis.distances.base import Distance, Measured
from clusterlab._methods.distance_matrices import as_square_distances, principal_coordinates
from clusterlab._methods.distance_matrices.layout import count_rows
from clusterlab._tables import Prepared, Source, read_source
from clusterlab._tables.wording import count

MOST_ROWS = 10_000
"""The explorer keeps a copy of the square, and a tree works in half of another: 1.2 GB at this size."""


class Precomputed(Distance):
    def is_offered(self, source: Source) -> bool:
        is_wide_enough = source.header.width >= source.n_rows > 1 and not source.is_sparse
        return is_wide_enough and len(_numeric_columns(source)) == source.n_rows

    def needs(self) -> dict[str, Any]:
        return {"columns": None, "scale": "auto", "transform": None, "categories": None}

    def measure(self, source: Source, **choices: Any) -> Measured:
        if choices["transform"] or choices["categories"] or choices["scale"] not in ("auto", "none"):
            raise ValueError("Given distances take no scale, transform or categories.")
        if source.is_sparse:
            raise ValueError("Precomputed distances must be dense: a sparse matrix lacks most of them.")
        _check_size(source.n_rows)
        columns = choices["columns"] or _numeric_columns(source)
        if len(columns) != source.n_rows:
            raise ValueError(
                f"metric='precomputed' needs a square matrix, not {count(source.n_rows, 'row')} and "
                f"{count(len(columns), 'column')} of numbers. Pass the distances, or choose another metric."
            )
        positions = np.array([source.column(column).position for column in columns])
        square = as_square_distances(source.gather(positions, np.arange(source.n_rows)))
        prepared = Prepared(source, columns, "none", set_aside=choices["set_aside"])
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


PRECOMPUTED = Precomputed("Precomputed", "precomputed")


def unfold(data: Any) -> Any:
    """A condensed list of distances as the square that has a row for each item. Other data is left alone."""
    if np.ndim(data) != 1 or isinstance(data, dict):
        return data
    _check_size(count_rows(np.asarray(data)))
    return as_square_distances(data)


def _check_size(n_rows: int) -> None:
    if n_rows > MOST_ROWS:
        raise ValueError(
            f"The explorer takes precomputed distances among at most {MOST_ROWS:,} rows, not {n_rows:,}. "
            "Pass a sample, or use cl.linkage and cl.silhouette_samples, which only memory limits."
        )


def _numeric_columns(source: Source) -> list[Any]:
    is_numeric = (source.values(column.position).kind == "number" for column in source.columns)
    return [column.key for column, is_kept in zip(source.columns, is_numeric, strict=True) if is_kept]
