"""Tell another library's objects without importing it."""

from typing import Any


def is_from(data: Any, library: str) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(data).__mro__)
