"""Tell what the user passed, and take a snapshot of it."""

import io
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
from scipy import sparse

from clusterlab._tables import dask_input
from clusterlab._tables.frames import Frame
from clusterlab._tables.limits import check_dense_size, check_sparse_size
from clusterlab._tables.matrix_source import MatrixSource, canonical
from clusterlab._tables.source import Source
from clusterlab._tables.table_source import TableSource
from clusterlab._tables.values import Values, shown_digits
from clusterlab._tables.wording import count

ACCEPTED = "Pass a pandas, Polars or Arrow table, a dict of columns, an array or a sparse matrix."


def read_source(data: Any, names: Iterable[Any] | None = None) -> Source:
    """Take a private snapshot of a table, array, sparse matrix or Dask collection.

    ``names`` names the columns of an array or sparse matrix.
    """
    if isinstance(data, str | bytes | os.PathLike | io.IOBase):
        raise TypeError(
            "The data must be a table or an array, not a path, a file or text. "
            "Read the file first, for example with pandas.read_csv(path)."
        )
    if dask_input.is_dask(data):
        sample, rows, n_rows = dask_input.draw_sample(data)
        source = read_source(sample, names)
        if len(rows) < n_rows:
            source.sampled_rows, source.n_rows_in_full = rows, n_rows
        return source
    if sparse.issparse(data):  # Before mappings: a DOK matrix is a dict.
        return _read_sparse(data, names)
    table = _read_table(data)
    if table is None:
        return _read_array(data, names)
    if names is not None:
        raise TypeError("A table names its own columns. Only an array or sparse matrix can be given names.")
    return table


def _read_table(data: Any) -> Source | None:
    if (native := _as_data_frame(data)) is not None:
        frame = Frame(native)
        return TableSource(frame.columns, frame.names, frame)
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    elif isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        keys = dict.fromkeys(key for row in data for key in row)
        data = {key: [row.get(key) for row in data] for key in keys}
    return _read_mapping(data) if isinstance(data, Mapping) else None


def _as_data_frame(data: Any) -> Any:
    libraries = nw.dependencies
    if isinstance(data, nw.DataFrame | nw.LazyFrame | nw.Series):
        data = data.to_native()
    if libraries.is_polars_lazyframe(data):
        raise TypeError("The data is a lazy query. Call .collect() on it first.")
    if libraries.is_pandas_like_series(data) or libraries.is_polars_series(data):
        return data.to_frame("value" if data.name in (None, "") else data.name)
    if libraries.is_pandas_like_dataframe(data) or libraries.is_polars_dataframe(data):
        return data
    if arrow := libraries.get_pyarrow():
        if isinstance(data, arrow.Array | arrow.ChunkedArray):
            return arrow.table({"value": data})
        if isinstance(data, arrow.Table | arrow.RecordBatch):
            return data if isinstance(data, arrow.Table) else arrow.Table.from_batches([data])
    return None


def _read_mapping(data: Mapping[Any, Any]) -> Source:
    columns = [_as_array(cells) for cells in data.values()]
    check_dense_size(columns[0].size if columns else 0, len(columns))
    for name, cells in zip(data, columns, strict=True):
        if cells.ndim != 1:
            raise ValueError(
                f"Column {name!r} must be a flat list of values, but its shape is {cells.shape}."
            )
        if len(cells) != len(columns[0]):
            raise ValueError(
                f"Column {name!r} has {count(len(cells), 'value')}, but the first has {len(columns[0]):,}. "
                "Give every column one value for each row."
            )
    return TableSource([Values(cells.copy()) for cells in columns], list(data))


def _read_array(data: Any, names: Iterable[Any] | None) -> Source:
    array = _as_array(data)
    if array.ndim == 0:
        raise TypeError(f"The data has no rows and columns: it is of type {type(data).__name__}. {ACCEPTED}")
    if array.ndim > 2:
        raise ValueError(f"The data has shape {array.shape}. Reshape it to rows and columns.")
    _check_real(array.dtype)
    array = array[:, None] if array.ndim == 1 else array
    check_dense_size(*array.shape)
    names = _checked_names(names, array.shape[1])
    if array.dtype.kind in "biuf":
        return MatrixSource(np.array(array, np.float64, order="C"), names, shown_digits(array.dtype))
    if any(isinstance(cell, list | tuple | np.ndarray) for cell in array[:, 0]):
        raise ValueError("The rows have different lengths. Give every row one value for each column.")
    columns = [Values(cells.copy()) for cells in array.T]
    if all(values.kind in ("number", "flag") for values in columns):
        return MatrixSource(np.column_stack([values.numbers for values in columns]).astype(np.float64), names)
    return TableSource(columns, names)


def _as_array(data: Any) -> np.ndarray:
    if np.ma.is_masked(data):
        return data.astype(np.float64 if data.dtype.kind in "biuf" else object).filled(np.nan)
    try:
        array = np.asarray(data)
    except ValueError:  # Ragged rows, which the caller names.
        return np.fromiter(data, object)
    # NumPy would turn the numbers in a list that also holds text into text.
    return np.array(data, object) if array.dtype.kind in "US" and array is not data else array


def _read_sparse(data: Any, names: Iterable[Any] | None) -> Source:
    if data.ndim > 2:
        raise ValueError(f"The data has shape {data.shape}. Reshape it to rows and columns.")
    _check_real(data.dtype)
    data = data.reshape((data.shape[0], 1)) if data.ndim == 1 else data
    check_sparse_size(data.shape[0], data.shape[1], data.nnz)
    return MatrixSource(canonical(data), _checked_names(names, data.shape[1]), shown_digits(data.dtype))


def _check_real(dtype: np.dtype) -> None:
    if dtype.kind == "c":
        raise TypeError("The data holds complex numbers. Pass their real and imaginary parts as columns.")


def _checked_names(names: Iterable[Any] | None, width: int) -> Sequence[Any] | None:
    if names is None:
        return None
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise TypeError(f"Column names must be a list with one name for each column, not {names!r}.")
    listed = [name.item() if isinstance(name, np.generic) else name for name in names]
    if len(listed) != width:
        raise ValueError(
            f"Got {count(len(listed), 'name')} for {count(width, 'column')}. Give one name for each."
        )
    return listed
