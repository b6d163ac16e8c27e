"""A column in which each cell is a list of numbers, such as an embedding."""

from typing import Any, NamedTuple

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._tables.size_checks import check_size

SHOWN_VALUES = 3


class Vectors(NamedTuple):
    """``matrix`` has NaN for a missing vector. If the cells make no matrix, ``fault`` says why."""

    matrix: np.ndarray
    gaps: np.ndarray
    fault: str = ""


def holds_vectors(cells: np.ndarray) -> bool:
    """Whether the first filled cell is a flat list of numbers."""
    first = next((cell for cell in cells if _length(cell)), None)
    return first is not None and all(
        value is None or isinstance(value, int | float | np.integer | np.floating) for value in first
    )


def stack_vectors(cells: np.ndarray) -> Vectors:
    """From an array of rows, or of cells that are each a list, an array or missing."""
    if cells.ndim == 2:
        matrix = cells
    else:
        lengths = np.fromiter(map(_length, cells), np.intp, len(cells))
        filled = np.flatnonzero(lengths)
        width = int(np.bincount(lengths[filled], minlength=1).argmax())
        if len(odd := filled[lengths[filled] != width]):
            cause = f"most have {width:,} values, but the one at position {odd[0]} has {lengths[odd[0]]:,}"
            return _refused(cells, f"vectors of different lengths: {cause}")
        check_size(len(cells), max(1, width))
        is_single = all(getattr(cell, "dtype", None) in (np.float16, np.float32) for cell in cells[filled])
        matrix = np.full((len(cells), max(1, width)), np.nan, np.float32 if is_single else np.float64)
        try:
            for span in row_spans(len(filled), matrix.shape[1]):
                matrix[filled[span]] = np.array(cells[filled[span]].tolist(), matrix.dtype)
        except (TypeError, ValueError):
            return _refused(cells, "vectors that hold more than numbers")
    return Vectors(matrix, np.flatnonzero(~np.isfinite(matrix).all(axis=1)))


def parse_vector(text: str) -> Any:
    """From such as "[0.5, 1]" or "[0.5 1. ]". Words stay text, for ``stack_vectors`` to refuse."""
    items = text.strip().strip("[](){}").replace(",", " ").split()
    try:
        return np.array(items, np.float64)
    except ValueError:
        return items


def vector_text(vector: Any) -> str:
    """Such as "[0.12, -0.3, 1, …] (384)". A missing vector is empty."""
    if not _length(vector) or all(value is None or value != value for value in map(_scalar, vector)):
        return ""
    first = map(_scalar, vector[:SHOWN_VALUES])
    shown = ", ".join(f"{value:.3g}" if isinstance(value, float) else str(value) for value in first)
    return f"[{shown}, …] ({len(vector):,})" if len(vector) > SHOWN_VALUES else f"[{shown}]"


def _scalar(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _length(cell: Any) -> int:
    return len(cell) if isinstance(cell, list | tuple) or (isinstance(cell, np.ndarray) and cell.ndim) else 0


def _refused(cells: np.ndarray, fault: str) -> Vectors:
    return Vectors(np.empty((len(cells), 0)), np.arange(len(cells)), fault)
