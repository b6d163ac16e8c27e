"""Take tables in from pandas, Polars and Arrow, and hand tables of the same kind back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from clusterlab._arrays import as_slice
from clusterlab._tables.cells.values import Values
from clusterlab._tables.size_checks import check_size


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
            for name, dtype in view.dtypes.items():
                if (kind := getattr(dtype, "pyarrow_dtype", None)) is not None and _is_packed(kind):
                    view[name] = type(view[name].array)(_unpacked(view[name].array.__arrow_array__()))
        elif self._is_arrow:
            self._native = table.from_arrays(list(_unshared(table)), schema=table.schema)
            view = table.from_arrays([*map(_unpacked, self._native.columns)], numbered)
        else:  # Polars never changes a column, but one may be a view of the user's array.
            self._native = view = table[np.arange(len(table))]
        frame = nw.from_native(view, eager_only=True)
        self.backend = frame.implementation
        plain = dict(_arrow_numbers(frame) if self.index is None else _pandas_numbers(view))
        self.columns = [
            Values(plain[j] if j in plain else frame.get_column(name)) for j, name in enumerate(frame.columns)
        ]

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


def _unshared(table: Any) -> Iterator[Any]:
    """An Arrow table's columns, with copies of those that may be views of the user's arrays."""
    arrow = nw.dependencies.get_pyarrow()
    rows = arrow.array(np.arange(len(table)))
    for column in table.columns:
        is_primitive = arrow.types.is_primitive(getattr(column.type, "value_type", column.type))
        yield column.take(rows) if is_primitive and not _is_packed(column.type) else column


def _is_packed(kind: Any) -> bool:
    """Arrow cannot gather rows from these types."""
    return str(kind).startswith(("run_end_encoded", "string_view", "binary_view"))


def _unpacked(column: Any) -> Any:
    if str(column.type).startswith("run_end_encoded"):
        return _unpacked(import_module("pyarrow.compute").run_end_decode(column))
    return (
        column.cast(f"large_{str(column.type).removesuffix('_view')}") if _is_packed(column.type) else column
    )


def _pandas_numbers(table: Any) -> Iterator[tuple[int, np.ndarray]]:
    """Columns of NumPy's number types, by position. Narwhals would take seconds over a wide table."""
    by_type = defaultdict(list)
    for position, dtype in enumerate(table.dtypes):
        if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
            by_type[dtype].append(position)
    for positions in by_type.values():
        yield from zip(positions, table.iloc[:, as_slice(np.array(positions))].to_numpy().T, strict=True)


def _arrow_numbers(frame: nw.DataFrame) -> Iterator[tuple[int, np.ndarray]]:
    """The same for Polars and Arrow, but for whole numbers with gaps, which would lose digits as floats."""
    table = frame.to_native()
    columns = table.columns if frame.implementation.is_pyarrow() else table.get_columns()
    for position, (column, dtype) in enumerate(zip(columns, frame.schema.values(), strict=True)):
        if dtype.is_float() or (dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)):
            cells = column.to_numpy()
            if dtype.is_float() or cells.dtype.kind != "f":
                yield position, cells


def new_table(columns: Mapping[str, Any], backend: Any = None) -> Any:
    """A table of the given library, or of the first one installed. NaN becomes its missing value."""
    backend = backend or next(filter(find_spec, ("pandas", "polars", "pyarrow")), None)
    if backend is None:
        raise ImportError("Making a table needs pandas, Polars or PyArrow. Install one, or read labels_.")
    series = {name: _new_series(name, np.asarray(cells), backend) for name, cells in columns.items()}
    return nw.from_dict(series, backend=backend).to_native()


def _new_series(name: str, cells: np.ndarray, backend: Any) -> Any:
    own = cells.tolist() if cells.dtype.kind in "OUT" or cells.ndim == 2 else cells.copy()
    series = nw.new_series(name, own, backend=backend)
    # Polars would read a narwhals Series through PyArrow, which need not be installed.
    return (series.fill_nan(None) if series.dtype.is_float() else series).to_native()
