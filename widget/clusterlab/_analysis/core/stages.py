"""A *stage* is a function of a fitted space and other frozen values. Its arguments are its cache key."""

import dataclasses
import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from threading import Lock
from typing import Any, NoReturn, TypeVar, cast

import numpy as np

from clusterlab._kernels.progress import checkpoint

Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

_OBJECT_BYTES = 200  # Roughly Python's own overhead, so that many tiny results count too.

_is_peeking = ContextVar("is_peeking", default=False)
_listener: ContextVar[Callable[[Any], None]] = ContextVar("listener", default=lambda _: None)


class NotReady(Exception):
    """A result was asked for that the worker has yet to compute, or has since replaced."""


def not_ready() -> NoReturn:
    raise NotReady


def expect(is_current: object) -> None:
    """Go on only if what a request or a reader has in mind is what the run has now."""
    if not is_current:
        not_ready()


def stage(activity: str | None) -> Callable[[Function], Function]:
    """``activity`` is what the status line says meanwhile. A stage with none is quick, and never waits."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def fetch(space: Any, *arguments: Any) -> Any:
            def compute() -> Any:
                if activity and _is_peeking.get():
                    raise NotReady(activity)
                if activity:
                    checkpoint()
                    report(activity)
                return function(space, *arguments)

            return space.cache.fetch(function, keys_of(space, *arguments), compute)

        return cast(Function, fetch)

    return decorate


@contextmanager
def _setting(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


peeking = partial(_setting, _is_peeking, True)
"""Within this, a stage that would have to compute raises ``NotReady`` instead."""
listening = partial(_setting, _listener)
"""Within this, the given function hears each ``report``."""
quietly = partial(listening, lambda _: None)
"""For work on the side, whose steps and partial results are not the ones to show."""


def if_ready(read: Callable[[], Result]) -> Result | None:
    try:
        with peeking():
            return read()
    except NotReady:
        return None


def report(news: Any) -> None:
    """Tell the listener of an activity that begins, or of a result that is still growing."""
    _listener.get()(news)


def key_of(value: Any) -> Hashable:
    """Equal for values that lead to equal results. A value may name its own ``key``."""
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.blake2b(value.tobytes(), digest_size=16).digest()
    if isinstance(value, Mapping):
        return tuple((name, key_of(item)) for name, item in value.items())
    if hasattr(value, "key"):
        return value.key
    if dataclasses.is_dataclass(value) and type(value).__eq__ is not object.__eq__:
        return keys_of(type(value).__qualname__, *_fields_of(value))
    return tuple(value) if isinstance(value, list) else value


def keys_of(*values: Any) -> tuple[Hashable, ...]:
    return tuple(map(key_of, values))


def identify(*values: Any) -> str:
    """A short id for some values. Snapshots with equal ids describe the same result."""
    keys = keys_of(*values)
    return f"{hash((keys, repr(keys))) % 2**64:x}"  # Alone, hash() takes -1 for -2.


class Cache:
    """Keeps each stage's latest result whatever its size, and earlier ones within a budget of bytes."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._latest: dict[Hashable, tuple[Hashable, Any]] = {}
        self._earlier: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()
        self._size = 0

    def fetch(self, owner: Hashable, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if (latest := self._latest.get(owner)) and latest[0] == key:
                return latest[1]
            known = self._earlier.pop((owner, key), None)
            self._size -= known[1] if known else 0
        result = known[0] if known else compute()
        with self._lock:
            if (latest := self._latest.get(owner)) and (size := _bytes_in(latest[1])) <= self._budget:
                self._size += size - self._earlier.pop((owner, latest[0]), (None, 0))[1]
                self._earlier[owner, latest[0]] = latest[1], size
            self._latest[owner] = key, result
            while self._size > self._budget:
                self._size -= self._earlier.popitem(last=False)[1][1]
        return result


def _fields_of(value: Any) -> list[Any]:
    return [getattr(value, field.name) for field in dataclasses.fields(value)]


def _bytes_in(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return _OBJECT_BYTES + value.nbytes
    if dataclasses.is_dataclass(value):
        value = _fields_of(value)
    elif isinstance(value, partial):
        value = value.args
    elif isinstance(value, Mapping):
        value = list(value.values())
    return _OBJECT_BYTES + (sum(map(_bytes_in, value)) if isinstance(value, list | tuple) else 0)
