"""The outside of a model's file: its format, its version and its checksum."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any
from uuid import uuid4

from clusterlab._model.fields import Fields

FORMAT, VERSION = "clusterlab-model", 1


def seal(content: dict[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "checksum": _checksum(content)} | content


def unseal(document: Any) -> Fields:
    """Raises a ValueError whose text follows the file's name."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f'is not a clusterlab model: it lacks "format": "{FORMAT}"')
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise ValueError("is damaged: its version must be a whole number from 1 up")
    if version > VERSION:
        raise ValueError(
            f"has format version {version}, and this clusterlab reads up to {VERSION}. Upgrade clusterlab"
        )
    content = {name: document[name] for name in document if name not in ("format", "version", "checksum")}
    if document.get("checksum", "") not in (None, _checksum(content)):
        raise ValueError(
            "is damaged: its checksum does not match. If you edited it on purpose, set the checksum to null"
        )
    return Fields(content)


def read_json(path: Path) -> Any:
    data = path.read_bytes()
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"is damaged, or is not a model: it cannot be read as JSON ({error})") from None


def write_json(path: Path, document: dict[str, Any]) -> None:
    """A line for each field. A reader finds the old file or the new one, never a part."""
    lines = (f"{json.dumps(name)}: {json.dumps(value, allow_nan=False)}" for name, value in document.items())
    path = path.resolve()
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", "ascii")
        os.replace(draft, path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
