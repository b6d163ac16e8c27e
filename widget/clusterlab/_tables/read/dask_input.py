"""Sample and label Dask collections block by block. Dask is imported only once one has been passed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from narwhals.stable.v2.dependencies import get_pandas

from clusterlab._tables.read.libraries import is_from
from clusterlab._tables.size_checks import check_size

SAMPLE_ROWS = 100_000


def is_dask(data: Any) -> bool:
    """An xarray has Dask's methods too, whatever it holds."""
    return hasattr(type(data), "__dask_graph__") and not is_from(data, "xarray")


def draw_sample(data: Any) -> tuple[Any, np.ndarray, int]:
    """A seeded uniform sample in memory, the sorted positions of its rows, and the full row count."""
    import dask

    data = _by_whole_rows(data)
    blocks = data.to_delayed().ravel().tolist() if _is_array(data) else data.to_delayed()
    if _is_array(data) and not np.isnan(data.shape[0]):
        lengths = data.chunks[0]
    else:
        lengths = dask.compute(*[block.shape[0] for block in blocks])
    starts = np.cumsum([0, *lengths])
    n_rows = int(starts[-1])
    check_size(min(n_rows, SAMPLE_ROWS), data.shape[1] if data.ndim == 2 else 1)
    rows = np.sort(np.random.default_rng(0).choice(n_rows, min(n_rows, SAMPLE_ROWS), replace=False))
    shares = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    taken = zip(blocks, shares, starts, strict=False)
    parts = dask.compute(*[block.take(share - start, axis=0) for block, share, start in taken if len(share)])
    return (np.concatenate if _is_array(data) else get_pandas().concat)(parts), rows, n_rows


def map_blocks(data: Any, label_rows: Callable[[Any], np.ndarray]) -> Any:
    """A lazy array of one label for each row."""
    import dask.array

    label_block = partial(_label_block, label_rows)
    data = _by_whole_rows(data)
    if _is_array(data):
        dropped = [1] if data.ndim == 2 else []
        return data.map_blocks(label_block, drop_axis=dropped, meta=np.empty(0, np.int64))
    labels = map(dask.delayed(label_block), data.to_delayed())
    return dask.array.concatenate([dask.array.from_delayed(part, (np.nan,), np.int64) for part in labels])


def map_lazily(data: Any, function: Callable[[Any], Any]) -> list[Any]:
    """A delayed result for each block of whole rows."""
    import dask

    data = _by_whole_rows(data)
    return [*map(dask.delayed(function), data.to_delayed().ravel() if _is_array(data) else data.to_delayed())]


def outline(data: Any) -> Any:
    """One row of gaps with the collection's columns, to check them without computing anything."""
    if _is_array(data):
        return np.full((1, *data.shape[1:]), np.nan)
    return {name: [np.nan] for name in (data.columns if data.ndim == 2 else [data.name or "value"])}


def _label_block(label_rows: Callable[[Any], np.ndarray], block: Any) -> np.ndarray:
    return label_rows(block) if block.shape[0] else np.empty(0, np.int64)


def _is_array(data: Any) -> bool:
    return hasattr(data, "chunks")


def _by_whole_rows(data: Any) -> Any:
    if getattr(data, "ndim", None) not in (1, 2):
        raise TypeError("A Dask collection must be a DataFrame, or an array of rows and columns.")
    return data.rechunk({1: -1}) if _is_array(data) and data.ndim == 2 else data
