"""A cache of results, bounded by the bytes in their arrays."""

import dataclasses
from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")

_OBJECT_BYTES = 200  # Roughly Python's own overhead, so that many tiny results count too.


class Cache:
    """Forgets the least recently used results once they pass a budget."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()
        self.size = 0

    def fetch(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        result = compute()
        size = _bytes_in(result)
        with self._lock:
            if size <= self._budget and key not in self._entries:
                self._entries[key] = result, size
                self.size += size
            while self.size > self._budget:
                self.size -= self._entries.popitem(last=False)[1][1]
        return result


def _bytes_in(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return _OBJECT_BYTES + value.nbytes
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    return _OBJECT_BYTES + (sum(map(_bytes_in, value)) if isinstance(value, list | tuple) else 0)
