"""Reads generated code of version 2, which knew rows by their positions and clusters by hashes of a few."""

import base64
import zlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.identity.marks import digest
from clusterlab._analysis.identity.tables import marks_of
from clusterlab._analysis.run import Run
from clusterlab._tables.read.alignment import read_mask

Remembered: TypeAlias = tuple[str | None, int, str]
"""A cluster's name, its colour, and the marks of a few of its rows."""

_FEWEST_MARKS, _TOGETHER = 2, 0.75


def fingerprint(run: Run) -> str:
    return digest(_marks(run.space), run.clustering.labels.astype("<i2"))


def read_rows(space: FittedSpace, rows: Any) -> np.ndarray:
    if not isinstance(rows, str):
        return read_mask(rows, space.source, "rows")
    bits = np.frombuffer(zlib.decompress(base64.b64decode(rows)), np.uint8)
    return np.unpackbits(bits, count=space.source.n_rows).view(bool)


def names_and_colors(clusters: Sequence[Remembered]) -> dict[str, Any]:
    names = {at: name for at, (name, *_) in enumerate(clusters) if name is not None}
    return {"names": names, "colors": [color for _, color, _ in clusters]}


def recognise(run: Run, clusters: Sequence[Remembered], is_same: bool) -> np.ndarray:
    """Which earlier cluster each one is: that whose marked rows it has, if it has no other's. Else -1."""
    count = run.clustering.count
    if is_same and len(clusters) == count:
        return np.arange(count)
    marks, firsts = np.unique(_marks(run.space)[run.space.prepared.rows], return_index=True)
    labels, earlier, claims = run.clustering.labels[firsts], np.full(count, -1), np.zeros(count, int)
    for was, (*_, text) in enumerate(clusters):
        wanted = np.frombuffer(base64.b64decode(text), "<u4")
        found = labels[np.intersect1d(marks, wanted, assume_unique=True, return_indices=True)[1]]
        if len(found) >= min(_FEWEST_MARKS, max(1, len(wanted))):
            shares = np.bincount(found + 1, minlength=count + 1)[1:] / len(found)
            earlier[shares >= _TOGETHER] = was
            claims += shares > 0.5
    return np.where(claims == 1, earlier, -1)


def _marks(space: FittedSpace) -> np.ndarray:
    return (marks_of(space) >> 32).astype(np.uint32)
