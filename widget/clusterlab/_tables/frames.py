"""Take tables in from pandas, Polars and Arrow, and hand tables of the same kind back."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

import narwhals as nw
import numpy as np

from clusterlab._tables.limits import check_dense_size
from clusterlab._tables.values import Values


class Frame:
    """A private copy of a library's table.

    Narwhals needs distinct column names, which pandas and Arrow do not, so it is shown the columns under
    their positions, and the real names are kept aside.
    """

    def __init__(self, table: Any) -> None:
        check_dense_size(*table.shape)
        self._is_pandas = nw.dependencies.is_pandas_like_dataframe(table)
        self._is_arrow = nw.dependencies.is_pyarrow_table(table)
        self.names: list[Any] = list(table.column_names if self._is_arrow else table.columns)
        numbered = [str(position) for position in range(len(self.names))]
        if self._is_pandas:
            self._native = table.copy()
            view = self._native.copy(deep=False)
            view.columns, view.index = numbered, range(len(view))
            # pandas holds big-endian columns, as FITS files give them, but cannot index them.
            swapped = [
                name for name, kind in view.dtypes.items() if kind.kind in "iuf" and str(kind)[0] == ">"
            ]
            if swapped:
                view = view.astype({name: view[name].dtype.newbyteorder() for name in swapped})
        elif self._is_arrow:
            self._native = table.from_arrays(_unshared(table), schema=table.schema)
            view = self._native.rename_columns(numbered)
        else:
            self._native = view = type(table)(_unshared(table))
        frame = nw.from_native(view, eager_only=True)
        self.backend = frame.implementation
        self.columns = [Values(series) for series in frame.iter_columns()]

    @property
    def index(self) -> Any:
        """pandas' index, or None."""
        return self._native.index if self._is_pandas else None

    def with_columns(self, columns: Mapping[str, np.ndarray]) -> Any:
        added = new_table(columns, self.backend)
        if self._is_pandas:
            table = self._native.copy()
            depth = table.columns.nlevels - 1
            for name in columns:
                key = (name, *[""] * depth) if depth else name
                table[key] = added[name].array  # An array has no index to be aligned by.
            return table
        if not self._is_arrow:
            return self._native.hstack(added)
        table = self._native
        for name in columns:
            table = table.append_column(name, added[name])
        return table


def _unshared(table: Any) -> list[Any]:
    """The columns of a Polars or Arrow table. They never change, but may be views of the user's arrays."""
    rows = np.arange(len(table))
    columns = table.columns if nw.dependencies.is_pyarrow_table(table) else table.get_columns()
    series = (nw.from_native(column, series_only=True) for column in columns)
    return [
        (each[rows] if each.dtype.is_numeric() or each.dtype.is_temporal() else each).to_native()
        for each in series
    ]


def new_table(columns: Mapping[str, Any], backend: Any = None) -> Any:
    """A table of the given library, or of the first one installed. NaN becomes its missing value."""
    backend = nw.Implementation.from_backend(backend or _installed_backend())
    series = {name: _new_series(name, np.asarray(cells), backend) for name, cells in columns.items()}
    return nw.from_dict(series, backend=backend).to_native()


def _new_series(name: str, cells: np.ndarray, backend: Any) -> nw.Series:
    if cells.dtype.kind in "OUT":
        return nw.new_series(name, cells.tolist(), backend=backend)
    series = nw.new_series(name, np.array(cells), backend=backend)
    return series.fill_nan(None) if cells.dtype.kind == "f" and not backend.is_pandas_like() else series


def _installed_backend() -> Any:
    for library in ("pandas", "polars", "pyarrow"):
        if find_spec(library):
            return library
    raise ImportError("Making a table needs pandas, Polars or PyArrow. Install one, or read labels_ instead.")
