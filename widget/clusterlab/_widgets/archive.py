"""The snapshots of a saved lesson, with each text and each array held once however many states share it."""

import base64
from typing import Any

from clusterlab._widgets.runtime.wire import to_json


class Archive:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._spans: dict[bytes, tuple[int, int]] = {}
        self._n_bytes = 0

    def add(self, snapshot: Any) -> int:
        """Returns its number, which equal snapshots share."""
        return self._numbers.setdefault(to_json(snapshot, self._store), len(self._numbers))

    def write(self) -> dict[str, Any]:
        return {
            "texts": list(self._numbers),
            "bytes": base64.b64encode(b"".join(self._spans)).decode("ascii"),
        }

    def _store(self, data: bytes) -> tuple[int, int]:
        if data not in self._spans:
            self._spans[data] = self._n_bytes, self._n_bytes + len(data)
            self._n_bytes += len(data)
        return self._spans[data]
