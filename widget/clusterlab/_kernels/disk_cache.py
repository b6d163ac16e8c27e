"""Numba's cache of machine code, keyed by the content of this whole package.

Numba keys a kernel by its own file, though a kernel inlines helpers from other files.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import config
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps

_SOURCES = sorted(Path(__file__).parent.rglob("[!.]*.py"))
_STAMP = hashlib.sha256(b"\0".join([b"%r" % config.BOUNDSCHECK, *map(Path.read_bytes, _SOURCES)])).digest()


def cache_on_disk(dispatcher: Any, function: Callable[..., Any]) -> None:
    """Do as ``cache=True`` does. With no sources to read or no folder to write, each process compiles."""
    if _SOURCES:
        with suppress(RuntimeError):
            cache = FunctionCache(function)
            cache._cache_file = _CheckedFiles(cache.cache_path, cache._impl.filename_base, _STAMP)
            dispatcher._cache = cache


class _CheckedFiles(IndexDataCacheFile):
    """Each entry holds its own key and a checksum, since an index can point at the wrong code.

    That happens when a process dies between writing the two, or when two processes write at once.
    """

    def save(self, key: Any, data: Any) -> None:
        entry = dumps((key, data))
        with suppress(OSError):  # A full disk costs the next start a compilation, and no more.
            super().save(key, (_checksum(entry), entry))

    def load(self, key: Any) -> Any:
        try:
            if found := super().load(key):
                checksum, entry = found
                saved_key, data = pickle.loads(entry) if checksum == _checksum(entry) else (None, None)
                return data if saved_key == key else None
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
        return None


def _checksum(entry: bytes) -> bytes:
    return hashlib.sha256(_STAMP + entry).digest()
