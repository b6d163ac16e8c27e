"""Values as JSON, and back. What is read is decided by our annotations, and never by a name in the file.

| Annotation | In JSON |
|---|---|
| None, bool, int, str, Literal | Itself |
| float | A number, or such as {"float": "inf"} |
| tuple, list, Sequence | A list |
| dict, Mapping | An object. Keys are str or int |
| A dataclass or NamedTuple | An object, which may lack fields that have defaults |
| A union | The first part that fits. Records are told apart by a ``kind``: a Literal field, or a ClassVar |
| ``Packed``, or a bare ndarray | Compressed bytes |
| ``Annotated[np.ndarray, Listed(...)]`` | Nested lists |
| ``Annotated[T, Via(...)]``, or a class whose ``saved_as`` is a ``Via`` | Another annotation's form |
| Any | Plain values, whose lists are read as tuples |
| object | Any JSON, as it is |
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    TypeAlias,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from clusterlab._files.arrays import Listed, pack, unpack
from clusterlab._files.errors import FieldError, require, within

Packed: TypeAlias = np.ndarray

_PLAIN = {NoneType: "null", bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_NOT_FINITE = [{"float": text} for text in ("inf", "-inf", "nan")]


@dataclass(frozen=True)
class Via:
    """Marks a value that is saved as another, whose annotation is ``hint``."""

    hint: Any
    save: Callable[[Any], Any]
    load: Callable[[Any], Any]


def write(value: Any, hint: Any = Any) -> Any:
    """``hint`` matters only if it holds a ``Listed`` or a ``Via``. A record's fields bring their own."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint is object:
        return value
    if origin is Annotated:
        form = parts[1]
        return write(form.save(value), form.hint) if isinstance(form, Via) else form.write(value)
    if origin in (Union, UnionType):
        return write(value, next((part for part in parts if _is_instance(value, part)), Any))
    if form := getattr(value, "saved_as", None):
        return write(form.save(value), form.hint)
    if record := _record(value.__class__):
        tag = {"kind": record.kinds[0]} if record.kinds and "kind" not in record.hints else {}
        return tag | {name: write(getattr(value, name), each) for name, each in record.hints.items()}
    if isinstance(value, np.ndarray):
        return pack(value)
    if isinstance(value, tuple | list):
        return list(map(write, value, _item_hints(hint, len(value))))
    if isinstance(value, Mapping):
        return {str(key): write(item, parts[1] if parts else Any) for key, item in value.items()}
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, tuple(_PLAIN)):
        raise TypeError(f"A {type(value).__name__} cannot be saved.")
    return {"float": str(value)} if isinstance(value, float) and not math.isfinite(value) else value


def read(data: Any, hint: Any, *, limit: int = 0) -> Any:
    """Raises a ValueError that names the field. All packed arrays together may have ``limit`` values.

    A record's ``__post_init__`` makes any further checks, and its ValueError gets the record's path.
    """
    try:
        with within():
            return _Reader(limit).read(data, hint)
    except RecursionError:
        raise FieldError("is nested too deeply") from None


@dataclass
class _Reader:
    limit: int
    shared: dict[int, Any] = field(default_factory=dict)
    """By the id of their data, which may occur many times, the values of classes with ``saved_as``."""

    def read(self, data: Any, hint: Any) -> Any:
        origin, parts = get_origin(hint), get_args(hint)
        if hint is object or (type(data) in _PLAIN and hint in (Any, type(data))):
            return data
        if hint is Any:
            return self.read(data, tuple[Any, ...] if isinstance(data, list) else float)
        if origin is Annotated:
            form = parts[1]
            return form.load(self.read(data, form.hint)) if isinstance(form, Via) else form.read(data)
        if origin in (Union, UnionType):
            return self._union(data, parts)
        if origin is Literal:
            require(any(type(data) is type(part) and data == part for part in parts), _one_of(parts))
            return data
        if origin in (tuple, list, Sequence):
            require(isinstance(data, list), "be a list")
            hints = _item_hints(hint, len(data))
            require(len(hints) == len(data), f"have a length of {len(hints)}")
            items = [
                self._part(item, each, at) for at, (item, each) in enumerate(zip(data, hints, strict=True))
            ]
            return items if origin is list else tuple(items)
        if origin in (dict, Mapping):
            require(isinstance(data, dict), "be an object")
            keys = map(int, data) if parts[0] is int else data
            return {
                key: self._part(item, parts[1], key) for key, item in zip(keys, data.values(), strict=True)
            }
        if hint is np.ndarray:
            array = unpack(data, self.limit)
            self.limit -= array.size
            return array
        if form := getattr(hint, "saved_as", None):
            if id(data) not in self.shared:
                self.shared[id(data)] = form.load(self.read(data, form.hint))
            return self.shared[id(data)]
        if record := _record(hint):
            return hint(**self._fields(data, record))
        if hint is float and (type(data) is int or data in _NOT_FINITE):
            return float(data if type(data) is int else data["float"])
        raise FieldError(f"must be {_PLAIN[hint]}")

    def _part(self, data: Any, hint: Any, step: str | int) -> Any:
        if type(data) is hint:  # Long lists of plain values are common, and this is far quicker.
            return data
        with within(step):
            return self.read(data, hint)

    def _fields(self, data: Any, record: "_Record") -> dict[str, Any]:
        require(isinstance(data, dict), "be an object")
        if record.kinds and "kind" not in record.hints:
            require(data.get("kind") in record.kinds, _one_of(record.kinds), "kind")
            data = {name: data[name] for name in data if name != "kind"}
        for name in (*record.required, *data):
            require(name in data, "be present", name)
            require(name in record.hints, "not be present", name)
        return {name: self._part(item, record.hints[name], name) for name, item in data.items()}

    def _union(self, data: Any, parts: tuple[Any, ...]) -> Any:
        if type(data) in _PLAIN and type(data) in parts:
            return data
        tagged = {kind: part for part in parts if (record := _record(part)) for kind in record.kinds}
        if tagged and isinstance(data, dict) and "kind" in data:
            require(data["kind"] in list(tagged), _one_of(list(tagged)), "kind")
            return self.read(data, tagged[data["kind"]])
        errors, limit = [], self.limit
        for part in parts:
            try:
                with within():
                    return self.read(data, part)
            except FieldError as error:
                errors.append(error)
                self.limit = limit
        raise max(errors, key=lambda error: len(error.path))  # The part that got furthest was the one meant.


class _Record(NamedTuple):
    hints: dict[str, Any]
    required: list[str]
    kinds: tuple[str, ...]


@cache
def _record(cls: Any) -> _Record | None:
    if not isinstance(cls, type):
        return None
    if is_dataclass(cls):
        is_required = {f.name: f.default is f.default_factory is MISSING for f in fields(cls) if f.init}
    elif hasattr(cls, "_field_defaults"):
        is_required = {name: name not in cls._field_defaults for name in vars(cls)["_fields"]}
    else:
        return None
    hints = get_type_hints(cls, include_extras=True)
    tag = get_origin(hints.get("kind"))
    kinds = get_args(hints["kind"]) if tag is Literal else (getattr(cls, "kind"),) if tag is ClassVar else ()  # noqa: B009
    return _Record(
        {name: hints[name] for name in is_required}, [*filter(is_required.get, is_required)], kinds
    )


def _item_hints(hint: Any, length: int) -> tuple[Any, ...]:
    parts = get_args(hint) or (Any, ...)
    return parts if get_origin(hint) is tuple and parts[-1] is not ... else parts[:1] * length


def _is_instance(value: Any, hint: Any) -> bool:
    if get_origin(hint) is Annotated:
        return _is_instance(value, get_args(hint)[0])
    cls = get_origin(hint) or hint
    return cls is not Any and isinstance(cls, type) and isinstance(value, cls)


def _one_of(choices: Sequence[Any]) -> str:
    return f"be one of {', '.join(map(repr, choices))}"


__all__ = ["Listed", "Packed", "Via", "read", "write"]
