"""Prepare new rows as the clustered ones were prepared."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from narwhals.dependencies import is_pandas_series
from scipy import sparse

from clusterlab._tables.cells.number_text import NumberText
from clusterlab._tables.cells.values import Values
from clusterlab._tables.prepare.batches import BatchColumn
from clusterlab._tables.prepare.encoding import Encoding
from clusterlab._tables.prepare.steps import Steps
from clusterlab._tables.read import dask_input
from clusterlab._tables.read.matrix_source import canonical
from clusterlab._tables.read.snapshot import read_source
from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import LISTED, cell_text, count, listing, quote, quoted_listing


def choose_rows(source: Source, needed: np.ndarray, skipped: Any = ()) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are kept, and those that are set aside for a gap in one of the ``needed`` columns."""
    is_kept = np.ones(source.n_rows, bool)
    is_kept[source.blank_rows] = is_kept[list(skipped)] = False
    has_gap = np.zeros_like(is_kept)
    for rows in source.find_gaps(needed).values():
        has_gap[rows] = True
    return np.flatnonzero(is_kept & ~has_gap), np.flatnonzero(is_kept & has_gap)


class Components(NamedTuple):
    """The principal components that the prepared rows are cut down to, and the steps that follow on those."""

    mean: np.ndarray
    axes: np.ndarray
    steps: Steps


def project(matrix: Any, mean: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return matrix @ axes.T - axes @ mean if sparse.issparse(matrix) else (matrix - mean) @ axes.T


class Recipe(NamedTuple):
    """All that was fitted. It holds no rows, so it can be pickled and sent to workers.

    ``labels`` are the chosen columns' names, if they have any.
    ``readings`` says, by place among the chosen columns, how numbers that were stored as text were read, and
    ``gap_codes`` which numbers stood for gaps.
    """

    table_width: int
    labels: list[str] | None
    positions: np.ndarray
    is_sparse: bool
    readings: Mapping[int, NumberText]
    encoding: Encoding
    fills: np.ndarray | None
    steps: Steps
    gap_codes: Mapping[int, tuple[float, ...]]
    batch: BatchColumn | None = None
    components: Components | None = None

    @property
    def width(self) -> int:
        """That of the clustered space."""
        return len(self.components.axes) if self.components else self.encoding.width

    @property
    def columns_phrase(self) -> str:
        if self.labels:
            return quoted_listing(self.labels)
        if np.array_equal(self.positions, np.arange(self.table_width)):
            return count(self.table_width, "column")
        places = listing([*map(str, self.positions[:LISTED])], len(self.positions))
        return f"column{'s' if len(self.positions) > 1 else ''} {places} of {self.table_width:,}"

    def transform(self, new: Any) -> tuple[Any, np.ndarray, int]:
        whole = self.snapshot(new)
        source, positions = self.read(whole)
        needed = np.delete(positions, list(self.encoding.categories))
        rows, _ = choose_rows(source, needed if self.fills is None else needed[:0])
        matrix = self.encoding.gather(source, positions, rows, self.fills)
        if sparse.issparse(matrix) != self.is_sparse:
            matrix = canonical(sparse.csr_array(matrix)) if self.is_sparse else matrix.toarray()
        matrix, kept = self.finish(matrix, self.batch.read(whole, rows) if self.batch else None)
        return matrix, rows[kept], source.n_rows

    def snapshot(self, new: Any) -> Source:
        return read_source(self._as_rows(new))

    def read(self, new: Any) -> tuple[Source, np.ndarray]:
        return self._match(self.snapshot(new).main)

    def finish(self, matrix: Any, batches: np.ndarray | None) -> tuple[Any, np.ndarray]:
        """From features in the user's units, which are written over, to the space and the rows kept in it."""
        kept = np.arange(matrix.shape[0])
        for steps in (self.steps, *([self.components.steps] if self.components else ())):
            if self.components and steps is self.components.steps:
                matrix = project(matrix, self.components.mean, self.components.axes)
            matrix = steps.apply_to_columns(matrix, None if batches is None else batches[kept])
            matrix, directionless = steps.apply_to_rows(matrix)
            kept = np.delete(kept, directionless)
        return matrix, kept

    def map_rows(self, new: Any, function: Callable[[Any], np.ndarray]) -> Any:
        """``function``'s label for each row of ``new``, or -1 where set aside. Lazy for a Dask collection."""
        label_rows = partial(self.label_rows, function)
        if not dask_input.is_dask(new):
            return label_rows(new)
        self.read(dask_input.outline(new))
        return dask_input.map_blocks(new, label_rows)

    def label_rows(self, function: Callable[[Any], np.ndarray], new: Any) -> np.ndarray:
        matrix, rows, n_rows = self.transform(new)
        labels = np.full(n_rows, -1, np.int64)
        if len(rows):
            labels[rows] = function(matrix)
        return labels

    def _match(self, source: Source) -> tuple[Source, np.ndarray]:
        """New data as it is read, and where the clustered columns are in it."""
        if len(self.positions) == len(self.encoding.vectors) == 1 and not source.is_table:
            bare = source.gather(np.arange(source.header.width), np.arange(source.n_rows))
            label = self.labels[0] if self.labels else "vectors"
            source = read_source({label: bare.toarray() if source.is_sparse else bare})
        positions = self._match_columns(source)
        is_plain = not (source.is_table or self.encoding.kinds or self.gap_codes)
        if source.is_sparse and not is_plain:
            source = read_source(
                source.gather(np.arange(source.header.width), np.arange(source.n_rows)).toarray()
            )
        reread = {}
        for place, position in enumerate(() if is_plain else positions.tolist()):
            try:
                if (values := self._read_column(place, source.values(position))) is not source.values(
                    position
                ):
                    reread[position] = values
            except ValueError as fault:
                label = quote(source.header.label(position))
                raise ValueError(f"Column {label} of the new data cannot be read: {fault}.") from None
        return source.reread({}, {}, reread) if reread else source, positions

    def _as_rows(self, new: Any) -> Any:
        """A dict of single values, or a pandas Series that is no column, becomes a table of one row."""
        if is_pandas_series(new) and new.index.is_unique:
            names_its_column = (
                self.labels and new.index.dtype.kind not in "iu" and self.labels[0] in new.index
            )
            if len(self.positions) > 1 or names_its_column:
                return {key: [cell] for key, cell in new.items()}
        if not isinstance(new, Mapping) or sparse.issparse(new):
            return new
        lists = {cell_text(key) for key, cell in new.items() if _is_list(cell)}
        flat = {label for at, label in enumerate(self.labels or ()) if at not in self.encoding.vectors}
        return new if len(lists) == len(new) or lists & flat else {key: [cell] for key, cell in new.items()}

    def _match_columns(self, source: Source) -> np.ndarray:
        """By name if both sides have names, else by position."""
        width = source.header.width
        if self.labels is not None and source.header.names is not None:
            found = {label: source.header.find(label) for label in self.labels}
            if absent := [label for label, position in found.items() if position is None]:
                raise ValueError(f"The new data lacks {quoted_listing(absent)}, which the clustering uses.")
            return np.array(list(found.values()))
        if (
            self.labels
            and width == self.table_width == len(self.labels)
            and (np.diff(self.positions) < 0).any()
        ):
            raise ValueError(
                f"The clustering reads {self.columns_phrase}, which is not the order of its table, "
                "so columns with no names could be in either order. "
                "Pass a table or a dict with the columns' names."
            )
        if width in (self.table_width, len(self.positions)):
            return self.positions if width == self.table_width else np.arange(width)
        raise ValueError(
            f"The new data has {count(width, 'column')}, but the clustering uses "
            f"{len(self.positions):,}. Pass the same columns; a single row is written [[a, b, ...]]."
        )

    def _read_column(self, place: int, values: Values) -> Values:
        if place in self.encoding.categories:
            return values
        if place in self.readings and (misfit := values.read_as(self.readings[place])):
            raise ValueError(
                f"{quote(misfit)} has another decimal mark or unit than the clustered column. Write it alike"
            )
        if place in self.gap_codes and values.array is not None:
            values = values.without(self.gap_codes[place])
        if place in self.encoding.kinds:
            values = self.encoding.kinds[place].read(values)
        if values.array is None and place not in self.encoding.vectors:
            raise ValueError("it is not numeric. Convert it to numbers")
        if (reading := values.reading) and not reading.is_certain:
            raise ValueError(f"it has {reading.cause}. {reading.remedy}")
        return values


def _is_list(cell: Any) -> bool:
    return np.iterable(cell) and not isinstance(cell, str | bytes)
