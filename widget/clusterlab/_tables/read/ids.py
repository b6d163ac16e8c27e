"""What tells a table's rows apart, besides their values."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import cell_text


@dataclass(frozen=True, eq=False)
class Ids:
    """A different value for each row: whole numbers, or else text."""

    name: str
    """Of the index or the column, so that ``set_index`` and ``reset_index`` change nothing."""
    values: np.ndarray

    @property
    def is_count(self) -> bool:
        """Whether they only number the rows in their present order."""
        return self.values.dtype.kind == "i" and bool((np.diff(self.values) == 1).all())

    @property
    def is_certain(self) -> bool:
        """pandas' own numbers, and a column that counts, may have been given out afresh."""
        return self.values.dtype.kind != "i" or bool(self.name and not self.is_count)


def find_ids(source: Source, clustered: Collection[int] = ()) -> Iterator[Ids]:
    """The index, and then each identifier column, if it is unique. A clustered column is no id."""
    index = source.index
    if index is not None and index.is_unique and source.header.find(index.name) not in clustered:
        name = " ".join(cell_text(name) for name in index.names if name is not None)
        yield from _if_unique(name, index.to_numpy())
    for column in source.columns if source.is_table else ():
        if column.role in ("identifier", "text") and column.position not in clustered:
            values = source.values(column.position)
            is_number = values.kind == "number"
            cells = values.to_numpy() if is_number else values.texts(slice(0, source.n_rows))
            yield from _if_unique(column.label, np.asarray(cells, None if is_number else object))


def _if_unique(name: str, cells: np.ndarray) -> Iterator[Ids]:
    if cells.dtype.kind in "iu" or (cells.dtype.kind == "f" and _are_whole(cells)):
        values: Any = cells.astype(np.int64)
    else:
        values = np.array([cell if type(cell) is str else cell_text(cell) for cell in cells], object)
    if len({*values.tolist()}) == len(values):
        yield Ids(name, values)


def _are_whole(numbers: np.ndarray) -> bool:
    return bool((abs(numbers) < 2**53).all() and (numbers == numbers.round()).all())
