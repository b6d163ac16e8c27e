"""What only describes or shows the rows: a second table, and pictures."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from clusterlab._analysis.core.data import Data
from clusterlab._tables import Source, read_source
from clusterlab._tables.kinds.image import Image, Pictures, are_pictures
from clusterlab._tables.read.alignment import in_table_order
from clusterlab._tables.read.described import described_by
from clusterlab._tables.wording import count


def with_extras(data: Data, describe: Any, images: Any) -> Data:
    source = data.source
    if source.is_sampled and not (describe is None and (images is None or _is_name(images))):
        raise ValueError(
            "A Dask collection is sampled, so describe and images must be among its own columns."
        )
    if describe is not None:
        is_list = (
            isinstance(describe, list | tuple | np.ndarray) and len(describe) and isinstance(describe[0], str)
        )
        table = read_source({"text": describe} if is_list else in_table_order(describe, source, "describe"))
        _check_length("describe", table.n_rows, "row", source)
        source = described_by(source, table)
    return replace(data, source=source, pictures=_find_pictures(source, images))


def _find_pictures(source: Source, images: Any) -> Pictures | None:
    """A file is opened only if the user has named its path, or the column that holds it, as ``images``."""
    if images is not None:
        cell = _of_column(source, images) if _is_name(images) else _of_list(source, images)
    elif source.pictures is not None:
        cell = source.pictures.__getitem__
    elif column := next((column for column in source.left_out() if column.role == Image.name), None):
        cell = _of_column(source, column)
    else:
        return None
    return Pictures(cell, source.n_rows, lambda at: source.row_names([at])[0], opens_paths=images is not None)


def _of_column(source: Source, name: Any) -> Callable[[int], Any]:
    column = source.column(name)
    if (values := source.values(column.position)).kind != "text":
        raise ValueError(f"Column {name!r} holds no pictures, and no paths to any.")
    return lambda at: values.objects(slice(at, at + 1))[0]


def _of_list(source: Source, images: Any) -> Callable[[int], Any]:
    """It is not copied, since pictures may well be larger than the memory."""
    if nw.dependencies.is_into_series(images):
        images = nw.from_native(in_table_order(images, source, "images"), series_only=True).to_list()
    is_listed = hasattr(images, "__len__") and hasattr(images, "__getitem__")
    if not is_listed or isinstance(images, Mapping | bytes) or nw.dependencies.is_into_dataframe(images):
        raise TypeError(
            "images must be an array of pictures, a list of pictures or paths, or a column's name, "
            f"not {type(images).__name__}."
        )
    if isinstance(images, np.ndarray) and images.dtype.kind in "biuf" and not are_pictures(images):
        raise ValueError(f"images has shape {images.shape}. Reshape it to rows, height and width.")
    _check_length("images", len(images), "picture", source)
    return images.__getitem__


def _is_name(images: Any) -> bool:
    return isinstance(images, str | int)


def _check_length(name: str, length: int, noun: str, source: Source) -> None:
    if length != source.n_rows:
        raise ValueError(
            f"{name} has {count(length, noun)} for {count(source.n_rows, 'row')}. Give one for each."
        )
