"""The steps from a source's columns to the clustered space. Fitting and predicting share them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans, zero_rows
from clusterlab._tables.column import Header
from clusterlab._tables.matrix_source import canonical
from clusterlab._tables.read import read_source
from clusterlab._tables.scaling import ColumnScaling
from clusterlab._tables.source import Source
from clusterlab._tables.wording import count, quote, quoted_listing


class RowChoice(NamedTuple):
    """The rows that are kept, and those set aside for each reason, as sorted input positions."""

    kept: np.ndarray
    incomplete: np.ndarray
    zero: np.ndarray


def choose_rows(
    source: Source, positions: np.ndarray, fills: np.ndarray | None, needs_length: bool, skipped: Any = ()
) -> RowChoice:
    """``fills`` holds a value for each column's gaps. Without it, rows with gaps are set aside."""
    is_kept = np.ones(source.n_rows, bool)
    is_kept[source.blank_rows] = is_kept[list(skipped)] = False
    is_incomplete = np.zeros_like(is_kept)
    if fills is None:
        for rows in source.find_gaps(positions).values():
            is_incomplete[rows] = True
    incomplete = np.flatnonzero(is_incomplete & is_kept)
    is_kept[incomplete] = False
    kept = np.flatnonzero(is_kept)
    is_zero = np.zeros(len(kept), bool)
    if needs_length:
        for span in row_spans(len(kept), 1 if source.is_sparse else len(positions), cells=1 << 20):
            is_zero[span] = zero_rows(gather_filled(source, positions, kept[span], fills))
    return RowChoice(kept[~is_zero] if is_zero.any() else kept, incomplete, kept[is_zero])


def gather_filled(
    source: Source, positions: np.ndarray, rows: np.ndarray, fills: np.ndarray | None, to_change: bool = False
) -> Any:
    """The chosen cells in original units. Unless ``to_change``, the result may be the snapshot itself."""
    matrix = source.gather(positions, rows)
    has_gaps = fills is not None and not np.isnan(fills).all()
    if (to_change or has_gaps) and source.is_snapshot(matrix):
        matrix = matrix.copy()
    if fills is None or not has_gaps:
        return matrix
    if source.is_sparse:
        is_gap = ~np.isfinite(matrix.data)
        matrix.data[is_gap] = fills[matrix.indices[is_gap]]
        matrix.eliminate_zeros()
    else:
        np.copyto(matrix, fills, where=~np.isfinite(matrix))
    return matrix


class Recipe(NamedTuple):
    """All that is needed to prepare new rows. It holds no data, so it is cheap to send to workers."""

    header: Header
    positions: np.ndarray
    is_sparse: bool
    fills: np.ndarray | None
    scaling: ColumnScaling | None
    scale_rows: Callable[[Any], Any] | None

    def transform(self, new: Any) -> tuple[Any, np.ndarray, int]:
        source = read_source(new)
        positions = self.match_columns(source)
        rows = choose_rows(source, positions, self.fills, bool(self.scale_rows)).kept
        matrix = gather_filled(source, positions, rows, self.fills)
        if source.is_sparse != self.is_sparse:
            matrix = canonical(sparse.csr_array(matrix)) if self.is_sparse else matrix.toarray()
        if self.scaling:
            self.scaling.apply_in_place(matrix)
        elif self.scale_rows and len(rows):
            self.scale_rows(matrix)
        return matrix, rows, source.n_rows

    def label_rows(self, function: Callable[[Any], np.ndarray], new: Any) -> np.ndarray:
        matrix, rows, n_rows = self.transform(new)
        labels = np.full(n_rows, -1, np.int64)
        if len(rows):
            labels[rows] = function(matrix)
        return labels

    def match_columns(self, source: Source) -> np.ndarray:
        """Where the clustered columns are in new data: by name if both sides have names, else by position."""
        width = source.header.width
        if self.header.names is not None and source.header.names is not None:
            found = {label: source.header.find(label) for label in map(self.header.label, self.positions)}
            if absent := [label for label, position in found.items() if position is None]:
                raise ValueError(f"The new data lacks {quoted_listing(absent)}, which the clustering uses.")
            positions = np.array(list(found.values()))
        elif width == self.header.width:
            positions = self.positions
        elif width == len(self.positions):
            positions = np.arange(width)
        else:
            raise ValueError(
                f"The new data has {count(width, 'column')}, but the clustering uses "
                f"{len(self.positions):,}. Pass the same columns; a single row is written [[a, b, ...]]."
            )
        for position in positions if source.is_table else ():
            values = source.values(position)
            if values.array is None or (values.number_text and not values.number_text.is_certain):
                cause = f"it has {values.number_text.cause}" if values.number_text else "it is not numeric"
                label = quote(source.header.label(position))
                raise ValueError(
                    f"Column {label} of the new data cannot be read: {cause}. Convert it to numbers."
                )
        return positions
