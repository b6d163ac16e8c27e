"""Frozen values as JSON. What is read is decided by our own annotations, and never by a name in the file."""

import base64
import math
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from clusterlab._analysis.core.row_set import RowSet
from clusterlab._tables.wording import shorten

_NUMBER_TYPES = ("<i2", "<i4", "<i8", "<u4", "<f4", "<f8")


class Writer:
    """Remembers what it packed for the last document, since most of that is in the next one too."""

    def __init__(self) -> None:
        self._packed: dict[int, tuple[Any, Any]] = {}
        self._earlier = self._packed

    def document(self, value: Any) -> Any:
        self._earlier, self._packed = self._packed, {}
        return self.write(value)

    def write(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | RowSet):
            self._packed[id(value)] = self._earlier.get(id(value)) or (value, _write_rows(value))
            return self._packed[id(value)][1]
        if isinstance(value, tuple | list):
            return list(map(self.write, value))
        if isinstance(value, Mapping):
            return {name: self.write(item) for name, item in value.items()}
        if is_dataclass(value):
            return {field.name: self.write(getattr(value, field.name)) for field in fields(value)}
        value = value.item() if isinstance(value, np.generic) else value
        return {"float": str(value)} if isinstance(value, float) and not math.isfinite(value) else value


@dataclass(frozen=True)
class Reader:
    """Raises ValueError for data that is not what an annotation calls for.

    ``origins`` gives each row of the present table its position among the ``n_rows`` of the saved one, or -1.
    Sets of rows, and whole numbers of which there is one for each row, are moved to where their rows are now.
    """

    n_rows: int = -1
    origins: np.ndarray | None = None

    def read(self, data: Any, hint: Any) -> Any:
        origin, parts = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):
            for part in parts:
                with suppress(ValueError):
                    return self.read(data, part)
        elif hint is Any:
            return self.read(data, bool | int | float | str | None | tuple[Any, ...])
        elif origin is Literal:
            if data in parts:
                return data
        elif origin is tuple and isinstance(data, list):
            hints = parts[:1] * len(data) if parts[-1] is ... else parts
            if len(hints) == len(data):
                return tuple(map(self.read, data, hints))
        elif origin is list and isinstance(data, list):
            return [self.read(item, parts[0]) for item in data]
        elif origin in (Mapping, dict) and isinstance(data, dict):
            return {name: self.read(item, parts[1]) for name, item in data.items()}
        elif hint is RowSet and _has(data, "rows") and self.origins is not None:
            bits = np.frombuffer(_unpack(data["rows"], -(-self.n_rows // 8)), np.uint8)
            return RowSet(np.append(np.unpackbits(bits, count=self.n_rows).view(bool), False)[self.origins])
        elif hint is np.ndarray and _has(data, "type", "shape", "values"):
            return self._array(data)
        elif is_dataclass(hint) and isinstance(hint, type) and isinstance(data, dict):
            declared = get_type_hints(hint)
            with suppress(KeyError, TypeError):  # A field too many, or one too few.
                return hint(**{name: self.read(item, declared[name]) for name, item in data.items()})
        elif hint is float and _has(data, "float") and data["float"] in ("inf", "-inf", "nan"):
            return float(data["float"])
        elif type(data) is hint and not isinstance(data, dict | list):
            return data
        raise ValueError(f"It has {shorten(repr(data))} where something else belongs.")

    def _array(self, data: dict[str, Any]) -> np.ndarray:
        shape = self.read(data["shape"], tuple[int, ...])
        if data["type"] not in _NUMBER_TYPES or min(shape, default=0) < 1:
            raise ValueError("It has an array of an unknown type or shape.")
        kind = np.dtype(data["type"])
        array = np.frombuffer(_unpack(data["values"], math.prod(shape) * kind.itemsize), kind).reshape(shape)
        if kind.kind != "i" or self.origins is None:
            return array
        if shape != (self.n_rows,):
            raise ValueError("It has labels for another number of rows than its table had.")
        return np.append(array, kind.type(-1))[self.origins]


def _has(data: Any, *names: str) -> bool:
    return isinstance(data, dict) and data.keys() == {*names}


def _write_rows(value: np.ndarray | RowSet) -> dict[str, Any]:
    if isinstance(value, RowSet):
        return {"rows": _pack(value.key)}
    return {"type": value.dtype.str, "shape": list(value.shape), "values": _pack(value.tobytes())}


def _pack(raw: bytes) -> str:
    return base64.b64encode(zlib.compress(raw, 1)).decode()


def _unpack(text: Any, size: int) -> bytes:
    with suppress(TypeError, ValueError, OverflowError, zlib.error):
        stream = zlib.decompressobj()
        raw = stream.decompress(base64.b64decode(text, validate=True), size + 1)
        if len(raw) == size and stream.eof:
            return raw
    raise ValueError("Some of its packed rows are damaged.")
