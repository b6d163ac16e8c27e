"""The settings that a button sets. Each is a whole new value, which keeps the user's other choices."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._tables import Column


def them(number: int) -> str:
    return "it" if number == 1 else "them"


def marked_keys(evidence: Evidence) -> list[Hashable]:
    """The keys of the columns that the user has called categories."""
    source = evidence.source
    return [source.column(key).key for key in evidence.settings["categories"] or ()]


def leave_out(evidence: Evidence, columns: Sequence[Column]) -> dict[str, Any]:
    keys = {column.key for column in columns}
    return {"columns": [key for key in evidence.settings["columns"] if key not in keys]}


def mark_as_categories(evidence: Evidence, columns: Sequence[Column]) -> dict[str, Any]:
    """They leave the distance too, where a category that stayed in ``columns`` would enter it one-hot."""
    keys = dict.fromkeys([*marked_keys(evidence), *(column.key for column in columns)])
    return leave_out(evidence, columns) | {"categories": list(keys)}


def take_logs(evidence: Evidence, columns: Sequence[Column]) -> dict[str, Any]:
    given = evidence.settings["transform"]
    # One transform for all columns leaves none to take logs of, so only a mapping has anything to keep.
    pairs = given.items() if isinstance(given, Mapping) else ()
    kept = {evidence.source.column(name).key: transform for name, transform in pairs}
    return {"transform": kept | {column.key: "log" for column in columns}}


def set_aside(evidence: Evidence, rows: Sequence[int]) -> dict[str, Any]:
    """``rows`` count the rows of the matrix, and the setting those of the input."""
    before = evidence.settings["set_aside"]
    positions = [*(() if before is None else before), *evidence.prepared.rows[list(rows)]]
    return {"set_aside": sorted(set(map(int, positions)))}
