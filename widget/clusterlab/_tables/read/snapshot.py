"""Tell what the user passed, and take a snapshot of it."""

import io
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from narwhals import dependencies  # The stable namespace of narwhals 2.2 cannot tell lazy queries.
from scipy import sparse

from clusterlab._tables.cells.values import Values, shown_digits
from clusterlab._tables.kinds.image import are_pictures
from clusterlab._tables.read import annotated, dask_input
from clusterlab._tables.read.frames import Frame
from clusterlab._tables.read.libraries import is_from
from clusterlab._tables.read.matrix_source import MatrixSource, canonical
from clusterlab._tables.read.source import Source
from clusterlab._tables.read.table_source import TableSource
from clusterlab._tables.size_checks import check_size
from clusterlab._tables.wording import count

ACCEPTED = "Pass a pandas, Polars or Arrow table, a dict of columns, an array, a sparse matrix or an AnnData."
LAZY_QUERIES = (
    (dependencies.is_polars_lazyframe, "collect"),
    (dependencies.is_duckdb_relation, "df"),
    (dependencies.is_ibis_table, "to_pandas"),
    (dependencies.is_pyspark_dataframe, "toPandas"),
)


def read_source(data: Any, names: Iterable[Any] | None = None) -> Source:
    """Take a private snapshot of a table, array, sparse matrix or Dask collection.

    ``names`` names the columns of an array or sparse matrix.
    """
    if isinstance(data, Source):
        return data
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
    if is_from(data, "anndata") and hasattr(data, "obsm"):
        return _unnamed(annotated.read_cells(data, read_source), names)
    if is_from(data, "xarray"):
        return _read_xarray(data, names)
    table = None if sparse.issparse(data) else _read_table(data)  # A DOK matrix is a dict.
    return _read_array(data, names) if table is None else _unnamed(table, names)


def _unnamed(table: Source, names: Any) -> Source:
    if names is not None:
        raise TypeError("A table names its own columns. Only an array or sparse matrix can be given names.")
    return table


def _read_xarray(data: Any, names: Any) -> Source:
    if hasattr(data, "data_vars"):
        if len(data.dims) != 1:
            raise ValueError("An xarray Dataset must have one dimension, the rows. Pass one of its arrays.")
        return read_source(data.to_dataframe(), names)
    own = data.indexes.get(data.dims[1]) if data.ndim == 2 else None
    return _read_array(data.to_numpy(), own if names is None else names)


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
    data = nw.to_native(data, pass_through=True)
    for is_lazy, method in LAZY_QUERIES:
        if is_lazy(data):
            raise TypeError(f"The data is a lazy query. Call .{method}() on it first.")
    if (arrow := dependencies.get_pyarrow()) and isinstance(data, arrow.Array | arrow.RecordBatch):
        data = arrow.chunked_array([data]) if isinstance(data, arrow.Array) else arrow.table(data)
    if dependencies.is_into_series(data):
        series = nw.from_native(data, series_only=True)
        return (series.alias("value") if series.name in (None, "") else series).to_frame().to_native()
    return data if dependencies.is_into_dataframe(data) else None


def _read_mapping(data: Mapping[Any, Any]) -> Source:
    columns = [_as_array(cells) for cells in data.values()]
    for name, cells in zip(data, columns, strict=True):
        if sparse.issparse(data[name]):
            raise TypeError(
                f"Column {name!r} is a sparse matrix, which a table cannot hold. "
                "Call .toarray() on it, or pass the matrix alone as the data."
            )
        if cells.ndim not in (1, 2):
            raise ValueError(f"Column {name!r} must be a flat list, but its shape is {cells.shape}.")
        if len(cells) != len(columns[0]):
            raise ValueError(
                f"Column {name!r} has {count(len(cells), 'value')}, but the first has {len(columns[0]):,}. "
                "Give every column one value for each row."
            )
    check_size(len(columns[0]) if columns else 0, len(columns))
    return TableSource([Values(_own_cells(cells)) for cells in columns], list(data))


def _own_cells(cells: np.ndarray) -> np.ndarray:
    """A copy. Only numbers stay in two dimensions: other rows become one list in each cell."""
    return (
        cells.copy() if cells.ndim == 1 or cells.dtype.kind in "iuf" else np.fromiter(cells.tolist(), object)
    )


def _read_array(data: Any, names: Iterable[Any] | None) -> Source:
    # NumPy would try anything that can be indexed, one item at a time, which can take minutes.
    is_known = isinstance(data, Sequence) or any(
        hasattr(data, f"__array{end}__") for end in ("", "_interface")
    )
    array = data if sparse.issparse(data) else _as_array(data if is_known else None)
    if array.ndim == 0:
        raise TypeError(f"The data has no rows and columns: it is of type {type(data).__name__}. {ACCEPTED}")
    if array.ndim > 2:
        return _read_pictures(array, names)
    if array.dtype.kind == "c":
        raise TypeError("The data holds complex numbers. Pass their real and imaginary parts as columns.")
    array = array.reshape((array.shape[0], 1)) if array.ndim == 1 else array
    check_size(array.shape[0], array.shape[1], getattr(array, "nnz", None))
    names = _checked_names(names, array.shape[1])
    if sparse.issparse(array):
        return MatrixSource(canonical(array), names, shown_digits(array.dtype))
    if array.dtype.kind in "biuf":
        return MatrixSource(np.array(array, np.float64, order="C"), names, shown_digits(array.dtype))
    if any(isinstance(cell, list | tuple | np.ndarray) for cell in array[:, 0]):
        raise ValueError("The rows have different lengths. Give every row one value for each column.")
    columns = [Values(cells.copy()) for cells in array.T]
    if all(values.kind in ("number", "flag") for values in columns):
        return MatrixSource(np.column_stack([values.numbers for values in columns]).astype(np.float64), names)
    return TableSource(columns, names)


def _read_pictures(array: np.ndarray, names: Any) -> Source:
    if sparse.issparse(array) or not are_pictures(array):
        raise ValueError(
            f"The data has shape {array.shape}. Reshape it to rows and columns, or to pictures: "
            "rows, height and width, and perhaps 1, 3 or 4 colours."
        )
    source = _read_array(array.reshape(len(array), math.prod(array.shape[1:])), names)
    source.pictures = source.gather(np.arange(source.header.width), np.arange(len(array))).reshape(
        array.shape
    )
    return source


def _as_array(data: Any) -> np.ndarray:
    if np.ma.is_masked(data):
        return data.astype(np.float64 if data.dtype.kind in "biuf" else object).filled(np.nan)
    try:
        array = np.asarray(data)
    except ValueError:  # Ragged rows, which the caller names.
        return np.fromiter(data, object)
    # NumPy would turn the numbers in a list that also holds text into text.
    return np.array(data, object) if array.dtype.kind in "US" and array is not data else array


def _checked_names(names: Iterable[Any] | None, width: int) -> Sequence[Any] | None:
    if names is None:
        return None
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise TypeError(f"Column names must be a list with one name for each column, not {names!r}.")
    listed = [name.item() if isinstance(name, np.generic) else name for name in names]
    if len(listed) != width:
        raise ValueError(f"Got {count(len(listed), 'name')} for {count(width, 'column')}. Give one for each.")
    return listed
