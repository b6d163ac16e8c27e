"""How results travel to the browser.

A *snapshot* is one whole result: a ``TypedDict`` of JSON values, dataclasses and ``encode``d arrays.
scripts/contract.py writes the browser's types from these declarations.
"""

import base64
import json
import math
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Annotated, Any, TypeAlias, TypedDict

import numpy as np


class Array(TypedDict):
    dtype: str
    data: bytes


Uint8: TypeAlias = Annotated[Array, "Uint8Array"]
Int16: TypeAlias = Annotated[Array, "Int16Array"]
Uint32: TypeAlias = Annotated[Array, "Uint32Array"]
Float32: TypeAlias = Annotated[Array, "Float32Array"]
Float64: TypeAlias = Annotated[Array, "Float64Array"]
Indices: TypeAlias = Annotated[Array, "Uint16Array | Uint32Array"]


def encode(values: Any, dtype: str) -> Array:
    """A flat copy, because messages are sent later. As "uint8", label -1 becomes 255."""
    return {"dtype": dtype, "data": np.asarray(values).astype(np.dtype(dtype).newbyteorder("<")).tobytes()}


def pack(snapshot: Any) -> dict[str, Any]:
    """A snapshot, or None, as JSON text and one buffer.

    nbclient keeps the paths of a trait's earlier buffers, and one that no longer exists stops every widget
    of the saved notebook from loading. So each trait always has exactly this one.
    """
    buffer = bytearray()

    def append(data: bytes) -> tuple[int, int]:
        buffer.extend(data)
        return len(buffer) - len(data), len(buffer)

    return {"json": to_json(snapshot, append), "bytes": buffer}


def to_json(snapshot: Any, store: Callable[[bytes], tuple[int, int]]) -> str:
    """``store`` puts an array's bytes in a buffer, and returns where they start and end."""

    def convert(value: Any) -> Any:
        return vars(value) if is_dataclass(value) else store(value)

    return json.dumps(snapshot, default=convert, allow_nan=False, separators=(",", ":"))


def pack_as_text(snapshot: Any) -> dict[str, str]:
    """With the buffer in base64, for a page or a host that takes only text well."""
    packed = pack(snapshot)
    return packed | {"bytes": base64.b64encode(packed["bytes"]).decode("ascii")}


def number(value: Any) -> float | None:
    """A float for JSON, which has no NaN or infinity."""
    return float(value) if value is not None and math.isfinite(value) else None
