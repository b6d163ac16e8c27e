"""From the chosen columns to features in the user's units: the columns of the matrix before any transform."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._cached import cached
from clusterlab._tables.cells.column import Column
from clusterlab._tables.kinds.base import FeatureKind, Kind
from clusterlab._tables.kinds.category import Levels, fit_levels
from clusterlab._tables.kinds.vectors import Coordinates
from clusterlab._tables.read.source import Source, finite_median
from clusterlab._tables.size_checks import check_size
from clusterlab._tables.wording import quote


@dataclass(frozen=True, slots=True)
class Feature:
    """One column of the clustered matrix."""

    label: str
    column: Column
    kind: FeatureKind
    transform: str | None


@dataclass(frozen=True, eq=False)
class Encoding:
    """A place counts the chosen columns. Those with no entry in ``kinds`` are plain measurements.

    ``partners`` gives the place of the second column of a pair, which has no feature of its own.
    """

    n_columns: int
    kinds: Mapping[int, Kind]
    partners: Mapping[int, int] = field(default_factory=dict)

    @cached
    def wide(self) -> dict[int, Kind]:
        """The columns that enter by the parts that their kind gives."""
        return {
            place: kind
            for place, kind in self.kinds.items()
            if len(kind.parts) and (kind.partner is None or place in self.partners)
        }

    @cached
    def starts(self) -> np.ndarray:
        """Each column's first feature, and then the number of features."""
        widths = np.ones(self.n_columns, np.intp)
        widths[list(self.wide)] = [len(each.parts) for each in self.wide.values()]
        widths[list(self.partners.values())] = 0
        return np.concatenate([[0], np.cumsum(widths)])

    @property
    def width(self) -> int:
        return int(self.starts[-1])

    @cached
    def measured(self) -> np.ndarray:
        """The places of the columns that are one feature each."""
        return np.delete(np.arange(self.n_columns), [*self.wide, *self.partners.values()])

    @cached
    def categories(self) -> dict[int, Levels]:
        return {place: each for place, each in self.wide.items() if isinstance(each, Levels)}

    @cached
    def vectors(self) -> list[int]:
        return [place for place, each in self.wide.items() if isinstance(each, Coordinates)]

    def span(self, place: int) -> slice:
        return slice(int(self.starts[place]), int(self.starts[place + 1]))

    def locate(self, feature: int) -> tuple[int, int]:
        """The place of a feature's column, and which of its features this is."""
        place = int(self.starts.searchsorted(feature, "right")) - 1
        return place, feature - int(self.starts[place])

    def describe(self, column: Column, place: int, offset: int, transform: str | None) -> Feature:
        if (kind := self.wide.get(place)) is None:
            return Feature(column.label, column, "measurement", transform)
        return Feature(column.label + kind.parts[offset], column, kind.feature_kind, transform)

    # A reader is shown each level and coordinate, but an angle or a place as the numbers that it was.

    @cached
    def shown_starts(self) -> np.ndarray:
        widths = np.diff(self.starts)
        widths[[place for places in self._joined() for place in places]] = 1
        return np.concatenate([[0], np.cumsum(widths)])

    def to_shown(self, points: np.ndarray) -> np.ndarray:
        is_shown, is_kept = self._unjoined()
        shown = np.empty((len(points), len(is_shown)))
        shown[:, is_shown] = points[:, is_kept]
        for places in self._joined():
            shown[:, self.shown_starts[places]] = self.wide[places[0]].from_parts(
                points[:, self.span(places[0])]
            )
        return shown

    def from_shown(self, shown: np.ndarray) -> np.ndarray:
        is_shown, is_kept = self._unjoined()
        points = np.empty((len(shown), self.width))
        points[:, is_kept] = shown[:, is_shown]
        for places in self._joined():
            points[:, self.span(places[0])] = self.wide[places[0]].to_parts(
                shown[:, self.shown_starts[places]]
            )
        return points

    def encode(self, source: Source, positions: np.ndarray, place: int, rows: np.ndarray) -> np.ndarray:
        return self.wide[place].encode([source.values(positions[at]) for at in self._read_by(place)], rows)

    def medians(
        self, source: Source, positions: np.ndarray, wanted: Any, skipped: list[int], n_middle: int
    ) -> np.ndarray:
        """The median of each feature whose column's position is wanted, and NaN for the others."""
        medians, is_wanted = np.full(self.width, np.nan), np.isin(positions, list(wanted))
        is_wanted[list(self.partners)] |= is_wanted[list(self.partners.values())]
        is_wanted[list(self.categories)] = False
        places = self.measured[is_wanted[self.measured]]
        medians[self.starts[places]] = source.medians(positions[places], skipped, n_middle)
        for place in (place for place in self.wide if is_wanted[place]):
            parts = self.encode(source, positions, place, np.arange(source.n_rows))
            medians[self.span(place)] = [
                finite_median(np.delete(cells, skipped), n_middle) for cells in parts.T
            ]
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
            for place in self.wide:
                matrix[span, self.span(place)] = self.encode(source, positions, place, rows[span])
        return matrix

    def _read_by(self, place: int) -> list[int]:
        return [place, self.partners[place]] if place in self.partners else [place]

    def _joined(self) -> Iterator[list[int]]:
        return (self._read_by(place) for place, kind in self.wide.items() if kind.feature_kind == "part")

    def _unjoined(self) -> tuple[np.ndarray, np.ndarray]:
        """Which shown columns are features as they stand, and which features those are."""
        is_own = ~np.isin(np.arange(self.n_columns), [place for places in self._joined() for place in places])
        return np.repeat(is_own, np.diff(self.shown_starts)), np.repeat(is_own, np.diff(self.starts))


def fit_encoding(source: Source, positions: np.ndarray, categories: list[int], rows: np.ndarray) -> Encoding:
    """``categories`` are the places of the columns that enter by their levels."""
    kinds: dict[int, Kind] = {}
    for place, position in enumerate(
        positions.tolist() if source.is_table or categories or source.kinds else ()
    ):
        if place in categories:
            kinds[place] = fit_levels(source.values(position), rows, source.header.label(position))
        elif (column := source.columns[position]).role == Coordinates.name:
            kinds[place] = Coordinates.fit(source.values(position))
        elif column.is_measured and column.role != "measurement":
            kinds[place] = source.kind(column)
    encoding = Encoding(len(positions), kinds, _pair_up(kinds, positions))
    if encoding.wide:
        check_size(len(rows), encoding.width)
    return encoding


def _pair_up(kinds: Mapping[int, Kind], positions: np.ndarray) -> dict[int, int]:
    """The table's first latitude goes with its first longitude, its second with its second, and so on."""
    free, partners = sorted(kinds, key=positions.__getitem__), {}
    for place in [place for place in free if kinds[place].partner]:
        if (other := next((at for at in free if kinds[at].name == kinds[place].partner), None)) is not None:
            partners[place] = other
            free.remove(other)
    return partners
