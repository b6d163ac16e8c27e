"""``cached_property`` without the lock that Python 3.11 gives it, which a forked child may inherit held."""

from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class cached(cached_property[T]):
    def __get__(self, instance: Any, owner: Any = None) -> T:  # type: ignore[override]
        if instance is None:
            return self  # type: ignore[return-value]
        # Two threads that ask first both compute, and both get the result that was stored first.
        return instance.__dict__.setdefault(self.attrname, self.func(instance))
