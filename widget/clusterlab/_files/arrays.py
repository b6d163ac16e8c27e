"""The two forms of an array in JSON: nested lists that a person can read, and packed bytes."""

import base64
import math
import zlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._files.errors import FieldError, require

PACKED_TYPES = ("|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f4", "<f8")


@dataclass(frozen=True)
class Listed:
    """Marks an array that is written as nested lists. JSON has only finite numbers, so where another is
    allowed, ``null`` says which."""

    number: type[int] | type[float]
    ndim: int | None = 1
    """None allows any."""
    null: float | None = None

    def write(self, array: np.ndarray) -> Any:
        return (array if self.null is None else np.where(np.isfinite(array), array, np.array(None))).tolist()

    def read(self, data: Any) -> np.ndarray:
        require(type(data) is list, "be a list")
        cells, shape = data, [len(data)]
        while (kinds := set(map(type, cells))) == {list}:
            require(len(lengths := set(map(len, cells))) == 1, "have rows of one length")
            cells, shape = [cell for row in cells for cell in row], [*shape, *lengths]
        require(self.ndim in (None, len(shape)), f"be lists nested {self.ndim} deep")
        allowed = {int, self.number} | ({type(None)} if self.null is not None else set())
        require(kinds <= allowed, "hold whole numbers" if self.number is int else "hold numbers")
        with suppress(OverflowError):
            array = np.array(cells, self.number)  # A null becomes NaN.
            is_odd = ~np.isfinite(array)
            if is_odd.sum() == (cells.count(None) if self.null is not None else 0):
                return (array if self.null is None else np.where(is_odd, self.null, array)).reshape(shape)
        raise FieldError("must hold finite numbers")


def pack(array: np.ndarray) -> dict[str, Any]:
    """Booleans take a bit each."""
    if array.dtype.str not in PACKED_TYPES:
        raise TypeError(f"An array of type {array.dtype} cannot be saved.")
    raw = (np.packbits(array) if array.dtype == bool else array).tobytes()
    text = base64.b64encode(zlib.compress(raw, 1)).decode()
    return {"type": array.dtype.str, "shape": list(array.shape), "values": text}


def unpack(data: Any, limit: int) -> np.ndarray:
    """zlib shrinks zeros a thousandfold, so a size past ``limit`` values is refused before it is inflated."""
    require(isinstance(data, dict) and data.keys() == {"type", "shape", "values"}, "be a packed array")
    kind, shape = data["type"], data["shape"]
    require(kind in PACKED_TYPES, f"be one of {', '.join(map(repr, PACKED_TYPES))}", "type")
    is_shape = type(shape) is list and len(shape) <= 32 and all(type(n) is int and n >= 0 for n in shape)
    require(is_shape, "be a list of lengths", "shape")
    require((size := math.prod(shape)) <= limit, f"have at most {limit:,} values")
    if np.dtype(kind) == bool:
        bits = np.frombuffer(inflate(data["values"], -(-size // 8)), np.uint8)
        return np.unpackbits(bits, count=size).view(bool).reshape(shape)
    return np.frombuffer(inflate(data["values"], size * np.dtype(kind).itemsize), kind).reshape(shape)


def inflate(text: Any, n_bytes: int) -> bytearray:
    with suppress(TypeError, ValueError, OverflowError, zlib.error):
        stream = zlib.decompressobj()
        raw = stream.decompress(base64.b64decode(text, validate=True), n_bytes + 1)
        if len(raw) == n_bytes and stream.eof:
            return bytearray(raw)  # The kernels would be compiled again for a read-only array.
    raise FieldError("has damaged packed values")
