"""From the chosen columns to features in the user's units: the columns of the matrix before any transform."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._arrays import as_slice, row_spans
from clusterlab._cached import cached
from clusterlab._tables.kinds.column import Column
from clusterlab._tables.kinds.levels import Levels, fit_levels
from clusterlab._tables.kinds.values import Values
from clusterlab._tables.read.source import Source, finite_median
from clusterlab._tables.size_checks import check_size
from clusterlab._tables.wording import quote


@dataclass(frozen=True, slots=True)
class Feature:
    """One column of the clustered matrix: a measurement, a category's level, or a vector's coordinate."""

    label: str
    column: Column
    kind: Literal["measurement", "level", "coordinate"]
    transform: str | None


class Coordinates(NamedTuple):
    width: int

    def encode(self, values: Values, rows: np.ndarray, part: slice) -> np.ndarray:
        if values.is_empty:  # New rows that are all gaps have no width of their own.
            return np.full((len(rows), self.width), np.nan)[:, part]
        return values.vectors.matrix[as_slice(rows), part]


@dataclass(frozen=True, eq=False)
class Encoding:
    """A place counts the chosen columns. Those in ``wide`` give several features, and the others one each."""

    n_columns: int
    wide: Mapping[int, Levels | Coordinates]

    @cached
    def starts(self) -> np.ndarray:
        """Each column's first feature, and then the number of features."""
        widths = np.ones(self.n_columns, np.intp)
        widths[list(self.wide)] = [each.width for each in self.wide.values()]
        return np.concatenate([[0], np.cumsum(widths)])

    @property
    def width(self) -> int:
        return int(self.starts[-1])

    @cached
    def measured(self) -> np.ndarray:
        """The places of the measurements."""
        return np.delete(np.arange(self.n_columns), list(self.wide))

    @cached
    def categories(self) -> dict[int, Levels]:
        return {place: each for place, each in self.wide.items() if isinstance(each, Levels)}

    @cached
    def vectors(self) -> list[int]:
        return [place for place in self.wide if place not in self.categories]

    def span(self, place: int) -> slice:
        return slice(int(self.starts[place]), int(self.starts[place + 1]))

    def locate(self, feature: int) -> tuple[int, int]:
        """The place of a feature's column, and which of its features this is."""
        place = int(self.starts.searchsorted(feature, "right")) - 1
        return place, feature - int(self.starts[place])

    def describe(self, column: Column, place: int, offset: int, transform: str | None) -> Feature:
        if place in self.categories:
            return Feature(f"{column.label}: {self.categories[place].names[offset]}", column, "level", None)
        if place in self.wide:
            return Feature(f"{column.label}[{offset}]", column, "coordinate", transform)
        return Feature(column.label, column, "measurement", transform)

    def medians(self, source: Source, positions: np.ndarray, wanted: Any, skipped: list[int]) -> np.ndarray:
        """The median of each feature whose column's position is wanted, and NaN for the others."""
        medians, is_wanted = np.full(self.width, np.nan), np.isin(positions, list(wanted))
        places = self.measured[is_wanted[self.measured]]
        medians[self.starts[places]] = source.medians(positions[places], skipped)
        for place in (place for place in self.vectors if is_wanted[place]):
            matrix = source.values(positions[place]).vectors.matrix
            medians[self.span(place)] = [finite_median(np.delete(cells, skipped)) for cells in matrix.T]
        is_wanted[list(self.categories)] = False
        if len(empty := np.flatnonzero(np.isnan(medians) & np.repeat(is_wanted, np.diff(self.starts)))):
            label = quote(source.header.label(positions[self.locate(empty[0])[0]]))
            raise ValueError(
                f"Column {label} has no median, as its values are all gaps or set aside. Leave it out."
            )
        return medians

    def gather(
        self, source: Source, positions: np.ndarray, rows: np.ndarray, fills: np.ndarray | None
    ) -> Any:
        """The features of these sorted rows, with gaps filled. The result may be the snapshot itself."""
        matrix: Any = self._widen(source, positions, rows) if self.wide else source.gather(positions, rows)
        if fills is None or np.isnan(fills).all():
            return matrix
        matrix = matrix.copy() if source.is_snapshot(matrix) else matrix
        if sparse.issparse(matrix):
            is_gap = ~np.isfinite(matrix.data)
            matrix.data[is_gap] = fills[matrix.indices[is_gap]]
            matrix.eliminate_zeros()
        else:
            np.copyto(matrix, fills, where=~np.isfinite(matrix))
        return matrix

    def _widen(self, source: Source, positions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        matrix = np.empty((len(rows), self.width))
        for span in row_spans(*matrix.shape, cells=1 << 22):
            if len(self.measured):
                block = source.gather(positions[self.measured], rows[span])
                matrix[span, self.starts[self.measured]] = block.toarray() if source.is_sparse else block
            for place, each in self.wide.items():
                values = source.values(positions[place])
                matrix[span, self.span(place)] = each.encode(values, rows[span], slice(None))
        return matrix


def fit_encoding(source: Source, positions: np.ndarray, categories: list[int], rows: np.ndarray) -> Encoding:
    """``categories`` are the places of the columns that enter by their levels."""
    wide: dict[int, Levels | Coordinates] = {}
    for place, position in enumerate(positions.tolist() if source.is_table or categories else ()):
        if place in categories:
            wide[place] = fit_levels(source.values(position), rows, source.header.label(position))
        elif source.is_table and source.values(position).kind == "vectors":
            wide[place] = Coordinates(source.values(position).vectors.matrix.shape[1])
    encoding = Encoding(len(positions), wide)
    if wide:
        check_size(len(rows), encoding.width)
    return encoding
