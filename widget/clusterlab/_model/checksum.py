"""A model's checksum. A changed digit leaves a file valid, and would change predictions in silence."""

import hashlib
import json

from clusterlab._files.disk import Document, Refused


def seal(content: Document) -> Document:
    return {"checksum": _checksum(content)} | content


def unseal(document: Document) -> Document:
    content = {name: document[name] for name in document if name not in ("format", "version", "checksum")}
    if document.get("checksum", "") not in (None, _checksum(content)):
        raise Refused("Its checksum does not match. If you edited it on purpose, set the checksum to null.")
    return content


def _checksum(content: Document) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
