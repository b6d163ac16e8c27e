"""A row's *mark* is a hash of its clustered values. Guessing values could undo one, so none is ever saved.

Rows without ids are saved in an order that is keyed by the whole table. A plain sorted one would tell each
row's rank.
"""

import hashlib
import zlib
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from clusterlab._arrays import row_spans
from clusterlab._methods.inputs import Matrix
from clusterlab._tables import Source
from clusterlab._tables.read.ids import Ids

_IGNORED_BITS = 16  # A number that has been through a text file may differ in its last digits.
_ODD = np.uint64(0x9E3779B97F4A7C15)


def mark_rows(source: Source, positions: np.ndarray) -> np.ndarray:
    sums = np.zeros(source.n_rows, np.uint64)
    is_number = np.ones(len(positions), bool)
    for place, position in enumerate(positions.tolist() if source.is_table else ()):
        values = source.values(position)
        if values.kind == "vectors":
            for span in row_spans(*values.vectors.matrix.shape):
                sums[span] += _mix(_sum_rows(values.vectors.matrix[span]), place)
        elif values.array is None:
            codes, levels = values.groups
            sums += _mix(np.array([*map(_hash_text, levels), 0], np.uint64), place)[codes]
        is_number[place] = values.kind != "vectors" and values.array is not None
    if len(numeric := positions[is_number]):
        rows = np.arange(source.n_rows)
        for span in [slice(None)] if source.is_sparse else row_spans(source.n_rows, len(numeric)):
            sums[span] += _sum_rows(source.gather(numeric, rows[span]))
    return sums


def mark_ids(ids: Ids) -> np.ndarray:
    if ids.values.dtype.kind == "i":
        return _mix(ids.values.view(np.uint64), 0)
    hashes = (hashlib.blake2b(_bytes(text), digest_size=8).digest() for text in ids.values)
    return np.frombuffer(b"".join(hashes), "<u8")


def secret_order(marks: np.ndarray, ties: np.ndarray | None = None) -> np.ndarray:
    """An order of the rows that is the same however they came. Only the whole table can give it."""
    key = int(digest("order", np.sort(marks)), 16)
    keyed = _mix(marks ^ np.uint64(key), 0)
    return np.argsort(keyed, kind="stable") if ties is None else np.lexsort((ties, keyed))


def digest(*parts: np.ndarray | str) -> str:
    raw: Sequence[bytes] = [_bytes(part) if isinstance(part, str) else part.tobytes() for part in parts]
    return hashlib.blake2b(b"".join(raw), digest_size=8).hexdigest()


def _sum_rows(matrix: Matrix) -> np.ndarray:
    if not sparse.issparse(matrix):
        return _mix(_bits(matrix), np.arange(matrix.shape[1])).sum(axis=1)
    running = np.append(np.uint64(0), _mix(_bits(matrix.data), matrix.indices).cumsum())
    return np.diff(running[matrix.indptr])


def _bits(numbers: np.ndarray) -> np.ndarray:
    plain = np.where(np.isnan(numbers), np.nan, numbers + 0.0).astype(np.float64)  # One NaN, and one zero.
    return (plain.view(np.uint64) + (1 << _IGNORED_BITS - 1)) >> _IGNORED_BITS


def _mix(bits: np.ndarray, places: np.ndarray | int) -> np.ndarray:
    """Scramble each value with its column's place, so that sums of them tell rows apart."""
    mixed = bits + (np.array(places, np.uint64, ndmin=1) + 1) * _ODD
    for _ in range(3):
        mixed ^= mixed >> 31
        mixed *= _ODD
    return mixed


def _hash_text(text: str) -> int:
    return zlib.crc32(_bytes(text))


def _bytes(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
