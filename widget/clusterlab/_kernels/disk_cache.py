"""Numba's cache of machine code, keyed by a kernel's file and all that it imports from this package.

Numba keys a kernel by its own file, though a kernel inlines helpers from other files.
"""

import hashlib
import pickle
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import config
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps

_SOURCES = sorted(Path(__file__).parent.rglob("[!.]*.py"))
_IMPORT = re.compile(r"^ *(?:from \S+ )?import (?:\([^)]*|.*)", re.MULTILINE)


def cache_on_disk(dispatcher: Any, function: Callable[..., Any]) -> None:
    """Do as ``cache=True`` does. With no sources to read or no folder to write, each process compiles."""
    with suppress(OSError, RuntimeError):
        stamp, files = _stamp(Path(function.__code__.co_filename)), FunctionCache(function)
        files._cache_file = _CheckedFiles(files.cache_path, files._impl.filename_base, stamp)
        dispatcher._cache = files


@cache
def _stamp(source: Path) -> bytes:
    needed = [source]
    for path in needed:
        needed += [each for each in _imported_by(path) if each not in needed]
    return hashlib.sha256(b"\0".join([b"%r" % config.BOUNDSCHECK, *map(Path.read_bytes, needed)])).digest()


@cache
def _imported_by(source: Path) -> list[Path]:
    """Each file whose name is a word of an import statement. One too many is harmless, and ast is slow."""
    words = set(re.findall(r"\w+", " ".join(_IMPORT.findall(source.read_text("utf-8")))))
    return [path for path in _SOURCES if (path.parent if path.stem == "__init__" else path).stem in words]


class _CheckedFiles(IndexDataCacheFile):
    """Each entry holds its own key and a checksum, since an index can point at the wrong code.

    That happens when a process dies between writing the two, or when two processes write at once.
    """

    def save(self, key: Any, data: Any) -> None:
        entry = dumps((key, data))
        with suppress(OSError):  # A full disk costs the next start a compilation, and no more.
            super().save(key, (self._checksum(entry), entry))

    def load(self, key: Any) -> Any:
        try:
            if found := super().load(key):
                checksum, entry = found
                saved_key, data = pickle.loads(entry) if checksum == self._checksum(entry) else (None, None)
                return data if saved_key == key else None
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
        return None

    def _checksum(self, entry: bytes) -> bytes:
        return hashlib.sha256(self._source_stamp + entry).digest()
