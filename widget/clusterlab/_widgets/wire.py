"""How arrays and numbers travel between Python and the browser."""

import math
from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np

Snapshot: TypeAlias = dict[str, Any]
"""A self-contained result: JSON values, with ``encode``d arrays among them."""


STALE = "The plots changed before that arrived. Please try again."
"""The refusal of a request that names a result by an id which is no longer current."""


def encode(values: Any, dtype: str) -> Snapshot:
    """An array as dtype, shape and bytes. The bytes are a copy, because messages are sent later."""
    array = np.asarray(values, np.dtype(dtype).newbyteorder("<"))
    return {"dtype": dtype, "shape": list(array.shape), "data": array.tobytes()}


def encode_labels(labels: np.ndarray) -> Snapshot:
    """Labels as bytes, in which -1 becomes 255."""
    return encode(labels.astype(np.uint8), "uint8")


def encode_mask(mask: np.ndarray) -> Snapshot:
    return encode(np.packbits(mask, bitorder="little"), "uint8")


def decode_mask(buffer: Any, length: int) -> np.ndarray:
    packed = np.frombuffer(buffer, np.uint8)
    if len(packed) != -(-length // 8):
        raise ValueError(f"The selection has {len(packed)} bytes, which does not fit {length} rows.")
    return np.unpackbits(packed, count=length, bitorder="little").view(bool)


def number(value: Any) -> float | None:
    """A float for JSON, which has no NaN or infinity."""
    return float(value) if value is not None and math.isfinite(value) else None


def identify(key: Hashable) -> str:
    """A short id for a cache key. Snapshots with equal ids describe the same result."""
    return f"{hash(key) % 2**64:x}"


def count_bytes(value: Any) -> int:
    """Roughly what a snapshot weighs on the wire."""
    if isinstance(value, dict):
        return sum(len(key) + count_bytes(item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return sum(map(count_bytes, value))
    return len(value) if isinstance(value, bytes | str) else 8
