"""Take tables in from pandas, Polars and Arrow, and hand tables of the same kind back."""

from collections.abc import Mapping
from functools import reduce
from importlib.util import find_spec
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from clusterlab._tables.size_checks import check_size
from clusterlab._tables.values import Values


class Frame:
    """A private copy of a library's table.

    Narwhals needs distinct column names, which pandas and Arrow do not, so it is shown the columns under
    their positions, and the real names are kept aside.
    """

    def __init__(self, table: Any) -> None:
        check_size(*table.shape)
        self.index = table.index if nw.dependencies.is_pandas_like_dataframe(table) else None
        self._is_arrow = nw.dependencies.is_pyarrow_table(table)
        self.names: list[Any] = list(table.column_names if self._is_arrow else table.columns)
        numbered = [str(position) for position in range(len(self.names))]
        if self.index is not None:
            self._native = table.copy()
            view = self._native.copy(deep=False)
            view.columns, view.index = numbered, range(len(view))
            # pandas holds big-endian columns, as FITS files give them, but cannot index them.
            if swapped := [j for j, kind in view.dtypes.items() if getattr(kind, "byteorder", "") == ">"]:
                view = view.astype({name: view[name].dtype.newbyteorder() for name in swapped})
        elif self._is_arrow:
            self._native = table.from_arrays(_unshared(table), schema=table.schema)
            view = self._native.rename_columns(numbered)
        else:
            self._native = view = type(table)(_unshared(table))
        frame = nw.from_native(view, eager_only=True)
        self.backend = frame.implementation
        self.columns = [Values(series) for series in frame.iter_columns()]

    def with_columns(self, columns: Mapping[str, np.ndarray]) -> Any:
        added = new_table(columns, self.backend)
        if self.index is not None:
            table = self._native.copy()
            depth = table.columns.nlevels - 1
            for name in columns:
                key = (name, *[""] * depth) if depth else name
                table[key] = added[name].array  # An array has no index to be aligned by.
            return table
        if not self._is_arrow:
            return self._native.hstack(added)
        return reduce(lambda table, name: table.append_column(name, added[name]), columns, self._native)


def _unshared(table: Any) -> list[Any]:
    """The columns of a Polars or Arrow table. They never change, but may be views of the user's arrays."""
    rows = np.arange(len(table))
    columns = table.columns if nw.dependencies.is_pyarrow_table(table) else table.get_columns()
    series = (nw.from_native(column, series_only=True) for column in columns)
    return [(s[rows] if s.dtype.is_numeric() or s.dtype.is_temporal() else s).to_native() for s in series]


def new_table(columns: Mapping[str, Any], backend: Any = None) -> Any:
    """A table of the given library, or of the first one installed. NaN becomes its missing value."""
    backend = backend or next(filter(find_spec, ("pandas", "polars", "pyarrow")), None)
    if backend is None:
        raise ImportError("Making a table needs pandas, Polars or PyArrow. Install one, or read labels_.")
    series = {name: _new_series(name, np.asarray(cells), backend) for name, cells in columns.items()}
    return nw.from_dict(series, backend=backend).to_native()


def _new_series(name: str, cells: np.ndarray, backend: Any) -> nw.Series:
    own = cells.tolist() if cells.dtype.kind in "OUT" else cells.copy()
    series = nw.new_series(name, own, backend=backend)
    return series.fill_nan(None) if cells.dtype.kind == "f" else series
