"""The file on disk: whose it is, and writing it so that it is whole at every moment."""

import json
import os
import shutil
from contextlib import suppress
from os import PathLike
from pathlib import Path
from threading import Lock
from time import time_ns
from typing import Any

FORMAT, VERSION = "clusterlab-session", 1

_lock = Lock()


class Superseded(Exception):
    """A newer explorer has opened the file."""


class SessionFile:
    def __init__(self, path: str | PathLike[str]) -> None:
        if not isinstance(path, str | PathLike):
            raise TypeError(f"session must be the path of a file, such as 'work.json', not {path!r}.")
        self.path = Path(path).expanduser().resolve()  # The working directory may change later.
        self._opened = time_ns() // 1000
        self._written: tuple[int, ...] | None = None

    def open(self) -> dict[str, Any] | None:
        """The session that is there, if any. From its first write on, this is the file's owner."""
        document = self._read()
        self._opened = max(self._opened, document["opened"] + 1 if document else 0)
        return document

    def write(self, body: dict[str, Any]) -> None:
        """Raises ``Superseded``, OSError, or ValueError if what is there now is not a session."""
        header = {"format": FORMAT, "version": VERSION, "opened": self._opened}
        text = json.dumps(header | {name: body[name] for name in body if name not in header}, indent=1)
        draft = self.path.with_name(f".{self.path.name}.{os.getpid()}.tmp")
        with _lock:
            try:
                with draft.open("w", encoding="ascii") as stream:
                    stream.write(text + "\n")
                    stream.flush()
                    os.fsync(stream.fileno())
                if self.path.exists():
                    shutil.copymode(self.path, draft)
                    is_untouched = _signature(self.path) == self._written
                    if not is_untouched and (found := self._read()) and found["opened"] > self._opened:
                        raise Superseded
                written = _signature(draft)
                draft.replace(self.path)
                self._written = written
            finally:
                with suppress(OSError):
                    draft.unlink()

    def refusal(self, why: str) -> ValueError:
        return ValueError(
            f"{self.path} cannot be read as a session, and is left as it is. {why} Name another file, or "
            "remove this one to start afresh."
        )

    def _read(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        if not self.path.is_file():
            raise self.refusal("It is not a file.")
        try:
            document = json.loads(self.path.read_bytes())
        except (ValueError, RecursionError):
            raise self.refusal("It is not whole, valid JSON.") from None
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise self.refusal("It holds something else.")
        version = document.get("version")
        if type(version) is int and version > VERSION:
            raise self.refusal(f"Its version is {version}, which needs a newer clusterlab.")
        if version != VERSION or type(document.get("opened")) is not int:
            raise self.refusal("Its heading is damaged.")
        return document


def _signature(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
