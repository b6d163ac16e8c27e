"""A JSON file of a named format and version: reading it, and replacing it so that it is always whole."""

import json
import os
import re
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any, TypeAlias
from uuid import uuid4

Document: TypeAlias = dict[str, Any]

RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4)
"""On Windows a virus scanner or an indexer locks a file for a moment after it changes."""

_lock = Lock()


class Refused(ValueError):
    """``why`` is a sentence about the file, such as "It holds something else."."""

    def __init__(self, why: str, lead: str = "") -> None:
        super().__init__(f"{lead} {why}".lstrip())
        self.why = why


def locate(path: str | os.PathLike[str]) -> Path:
    """The file itself, so that a link to it stays a link and the working directory may change."""
    return Path(os.path.realpath(Path(path).expanduser()))


@dataclass(frozen=True)
class Format:
    noun: str
    """Such as "model"."""
    version: int
    """The one that is written. Those from 1 up to it are read."""

    @property
    def heading(self) -> Document:
        return {"format": f"clusterlab-{self.noun}", "version": self.version}

    def check(self, document: Any) -> Document:
        """Raises ``Refused`` unless it has this format, in a version that can be read."""
        if not isinstance(document, dict) or document.get("format") != self.heading["format"]:
            raise Refused("It holds something else.")
        version = document.get("version")
        if type(version) is not int or version < 1:
            raise Refused("Its heading is damaged.")
        if version > self.version:
            raise Refused(f"Its version is {version}, which needs a newer clusterlab.")
        return document

    def read(self, path: str | os.PathLike[str]) -> Document:
        """The whole object, heading included. Raises ``Refused`` or OSError."""
        file = locate(path)
        try:
            if file.exists() and not file.is_file():
                raise Refused("It is not a file.")
            return self.check(_parse(file.read_bytes()))
        except Refused as refusal:
            raise Refused(refusal.why, f"{file} cannot be read as a {self.noun}.") from None

    def write(
        self,
        path: str | os.PathLike[str],
        body: Mapping[str, Any],
        inspect: Callable[[Document], None] = lambda _: None,
    ) -> None:
        """Write the heading and ``body``, a line for each field. Raises ``Refused`` or OSError.

        Only an empty file or one of this format is replaced. ``inspect`` is given that one just before, and
        may raise to keep it.
        """
        file, fields = locate(path), (self.heading | dict(body)).items()
        lines = (f"{json.dumps(name)}: {json.dumps(value, allow_nan=False)}" for name, value in fields)
        content = ("{\n" + ",\n".join(lines) + "\n}\n").encode("ascii")

        def guard() -> None:
            if file.exists() and (file.stat().st_size or not file.is_file()):
                inspect(self.read(file))

        try:
            with _lock:
                _replace(file, content, guard)
        except Refused as refusal:
            lead = f"{file} is left as it is, since a {self.noun} replaces only a {self.noun}."
            raise Refused(f"{refusal.why} Name another file, or remove this one.", lead) from None
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), str(file)) from None


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise Refused("It is not whole, valid JSON.") from None


def _replace(file: Path, content: bytes, guard: Callable[[], None]) -> None:
    prefix = f".{file.name[:50]}."  # A file's name has a greatest length.
    is_draft = re.compile(re.escape(prefix) + r"[0-9a-f]+\.tmp").fullmatch
    stale = [name for name in os.listdir(file.parent) if is_draft(name)]
    for pause in (*RETRY_SECONDS, None):
        try:
            _write_through(file.with_name(f"{prefix}{uuid4().hex}.tmp"), file, content, guard)
            break
        except (
            PermissionError,
            FileNotFoundError,
        ):  # The latter if another process took our draft for stale.
            if pause is None:
                raise
            time.sleep(pause)
    for name in stale:
        with suppress(OSError):
            file.with_name(name).unlink()


def _write_through(draft: Path, file: Path, content: bytes, guard: Callable[[], None]) -> None:
    try:
        with draft.open("xb") as stream:
            if file.is_file():  # First, so that a private file's content is never open to others.
                shutil.copymode(file, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        guard()
        os.replace(draft, file)
    finally:
        with suppress(OSError):
            draft.unlink()
