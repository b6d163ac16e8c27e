"""A row's *mark* is a hash of its clustered values, by which it is found again in another table."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._arrays import row_spans
from clusterlab._methods.inputs import Matrix
from clusterlab._tables import Source

_WITNESSES = 12
_IGNORED_BITS = 16  # A number that has been through a text file may differ in its last digits.
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Marked:
    """What is kept of a table, to tell later which of another's rows it had."""

    columns: tuple[str, ...] | None
    """The labels of the marked columns, or None for all of an array's."""
    marks: np.ndarray
    witnesses: tuple[tuple[str, str], ...]
    """Digests of some single columns. They vouch for the rows' order when other columns have changed."""

    def __post_init__(self) -> None:
        if self.marks.ndim != 1 or self.marks.dtype != np.uint32:
            raise ValueError("The marks of the table's rows are damaged.")

    def find_in(self, source: Source) -> tuple[np.ndarray, bool]:
        """For each of the source's rows its position here, or -1; and whether nothing has changed."""
        found = map(source.header.find, self.columns) if self.columns else range(source.header.width)
        positions, in_order = list(found), np.arange(source.n_rows)
        marks = None if None in positions else mark_rows(source, np.array(positions))
        if marks is not None and np.array_equal(marks, self.marks):
            return in_order, True
        votes = [
            digest(mark_rows(source, np.array([position]))) == known
            for label, known in self.witnesses
            if (position := source.header.find(label)) is not None
        ]
        if source.n_rows == len(self.marks) and 2 * sum(votes) > len(votes):
            return in_order, False
        origins = np.full(source.n_rows, -1)
        if marks is not None:
            _, here, there = np.intersect1d(_numbered(marks), _numbered(self.marks), True, True)
            origins[here] = there
        return origins, False


@stage(None)
def marks_of(space: FittedSpace) -> np.ndarray:
    """One for each input row."""
    return mark_rows(space.source, space.prepared.positions)


@stage(None)
def mark_table(space: FittedSpace) -> Marked:
    source, positions = space.source, space.prepared.positions
    is_all = not source.is_table and np.array_equal(positions, np.arange(source.header.width))
    spread = [] if source.is_sparse else positions[:: -(-len(positions) // _WITNESSES)].tolist()
    singles = ((source.header.label(at), mark_rows(source, np.array([at]))) for at in spread)
    return Marked(
        None if is_all else tuple(map(source.header.label, positions.tolist())),
        marks_of(space),
        tuple((label, digest(marks)) for label, marks in singles if (marks != marks[0]).any()),
    )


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
    return (sums >> 32).astype(np.uint32)


def digest(*parts: np.ndarray | str) -> str:
    raw: Sequence[bytes] = [part.encode() if isinstance(part, str) else part.tobytes() for part in parts]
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
    return zlib.crc32(text.encode(errors="backslashreplace"))


def _numbered(marks: np.ndarray) -> np.ndarray:
    """Each mark with the count of equal ones before it, so that repeated rows pair off in order."""
    order = np.argsort(marks, kind="stable")
    ordered, repeats = marks[order], np.empty(len(marks), np.uint64)
    repeats[order] = np.arange(len(marks)) - np.searchsorted(ordered, ordered)
    return marks.astype(np.uint64) << 32 | repeats
