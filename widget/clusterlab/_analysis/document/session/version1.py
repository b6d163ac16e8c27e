"""A session file of version 1 as today's ``Work``. It was made under older defaults, which are written in."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab._analysis.choose import auto
from clusterlab._analysis.core.data import EXAMPLES, Stroke, read_data
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.document.session.reopening import MOST_ARRAYS, Saved
from clusterlab._analysis.document.session.work import (
    Call,
    Given,
    Moment,
    Painting,
    Work,
    describe_arguments,
    digest_header,
    form_of,
)
from clusterlab._analysis.identity.marks import digest
from clusterlab._analysis.identity.names import Name
from clusterlab._analysis.identity.outcome import Coloring
from clusterlab._analysis.identity.tables import Match, digest_rows, marks_in, no_match
from clusterlab._analysis.run import Run
from clusterlab._analysis.state import SETTINGS
from clusterlab._files import codec
from clusterlab._files.errors import require
from clusterlab._tables import Source

_DEFAULTS = {"method": "kmeans", "map": "pca", "missing": "drop"}


@dataclass(frozen=True, eq=False)
class Marked:
    """Version 1 held a hash of each row, and digests of some single columns."""

    columns: tuple[str, ...] | None
    marks: np.ndarray
    witnesses: tuple[tuple[str, str], ...]

    def __post_init__(self) -> None:
        require(self.marks.ndim == 1 and self.marks.dtype == np.uint32, "hash each row", "marks")

    def find_in(self, source: Source) -> Match:
        marks, size = short_marks(source, self.columns), len(self.marks)
        match = no_match(size, source)
        if marks is not None:
            _, here, there = np.intersect1d(_numbered(marks), _numbered(self.marks), True, True)
            match.origins[here] = there
            if len(here) == size == source.n_rows:
                return replace(match, by="values")
        singles = ((short_marks(source, (label,)), known) for label, known in self.witnesses)
        votes = [digest(marks) == known for marks, known in singles if marks is not None]
        if source.n_rows == size and 2 * sum(votes) > len(votes):
            return Match(size, np.arange(size), "order")
        return replace(match, by="ids") if match.origins.max() >= 0 else match


@dataclass(frozen=True, eq=False)
class _Painted:
    origin: str
    columns: tuple[str, ...]
    points: np.ndarray
    rows: tuple[int, ...]
    """The positions, in the table that it began on, of the first points. The rest are new."""


@dataclass(frozen=True, eq=False)
class _File:
    arguments: dict[str, str]
    settings: dict[str, object]
    choices: dict[str, object]
    fit: str | None
    coloring: Coloring | None
    example: str | None
    painted: _Painted | None


def short_marks(source: Source, columns: tuple[str, ...] | None) -> Any:
    marks = marks_in(source, columns)
    return None if marks is None else (marks >> 32).astype(np.uint32)


def migrate(document: dict[str, Any], start: Run, n_bytes: int) -> Saved:
    table = codec.read(document.get("table"), Marked, limit=max(n_bytes, start.space.source.n_rows))
    size = len(table.marks)
    parts = {name: _with_arrays(document[name], size) for name in _File.__annotations__ if name in document}
    file = codec.read(parts, _File, limit=MOST_ARRAYS * size)
    choices = dict(file.choices)
    edits = codec.read(choices.pop("edits", []), tuple[Edit, ...], limit=MOST_ARRAYS * size)
    names = start.state.names
    if "names" in choices or size != start.space.source.n_rows:
        names = codec.read(choices.pop("names", []), tuple[Name, ...], limit=MOST_ARRAYS * size)
    arguments = _arguments(file, start)
    settings = file.settings | _old_defaults(file, table, edits, start)
    edits = tuple(replace(edit, call=edit.call and f"{edit.call} {at}") for at, edit in enumerate(edits))
    calls = [_call_of(edit, Moment(settings, edits[:at])) for at, edit in enumerate(edits) if edit.call]
    # It may have been written between a change and its result.
    count = (start.state.settings | settings)["n_clusters"]
    is_settled = bool(file.coloring and (edits or count in ("auto", len(file.coloring.colors))))
    work = Work(
        release="0.2",
        arguments=arguments,
        header=digest_header(start.space.source),
        now=Moment(settings, edits, names),
        choices=choices,
        coloring=file.coloring,
        is_settled=is_settled,
        example=file.example,
        painting=_painting(file, start),
        calls=tuple(calls),
    )
    return Saved(work, table, start)


def _call_of(edit: Edit, before: Moment) -> Call:
    by_row = {} if edit.clusters else {"rows": edit.rows.mask}
    given = Given("rows of version 1" if by_row else str(edit.call).partition(" ")[0], by_row)
    return Call(str(edit.call), edit.kind, given, before, clusters={"rows": edit.rows} if by_row else {})


def _with_arrays(node: Any, size: int) -> Any:
    """A set of rows was packed without its length."""
    if isinstance(node, dict) and node.keys() == {"rows"} and isinstance(node["rows"], str):
        return {"type": "|b1", "shape": [size], "values": node["rows"]}
    if isinstance(node, dict):
        return {key: _with_arrays(item, size) for key, item in node.items()}
    return [_with_arrays(item, size) for item in node] if isinstance(node, list) else node


def _arguments(file: _File, start: Run) -> dict[str, Given]:
    """Today's description of each argument that is the same, and one that matches nothing for the rest."""
    now, arguments = describe_arguments(start), {}
    for name, value in start.state.settings.items():
        form = digest(repr(value)) if name == "set_aside" else form_of(name, value, start.space.source)
        if name in file.arguments:
            is_same = digest(json.dumps(form)) == file.arguments[name]
        else:
            is_same = name not in now or form == _DEFAULTS.get(name, SETTINGS[name])
        if name in now or not is_same:
            arguments[name] = replace(now[name], by_row={}) if is_same else Given("edited", {})
    return arguments


def _old_defaults(file: _File, table: Marked, edits: tuple[Edit, ...], start: Run) -> dict[str, Any]:
    source, given = (
        start.space.source,
        {n: each for n, each in start.state.settings.items() if n in file.arguments},
    )
    chosen = {"scale": "auto", "n_clusters": "auto", "columns": None} | _DEFAULTS | given | file.settings
    written: dict[str, Any] = {name: chosen[name] for name in _DEFAULTS if name not in given}
    columns = [source.column(label) for label in table.columns or () if source.header.find(label) is not None]
    if chosen["scale"] == "auto":
        has_vectors = any(column.role == "vectors" for column in columns)
        written["scale"] = "standard" if source.is_table and not has_vectors else "none"
    if (
        chosen["columns"] is None
        and table.columns
        and start.space.measured.given is None
        and not file.example
    ):
        written["columns"] = [*table.columns]
    if chosen["method"] == auto.NAME:  # It paid no heed to a count, or to k-means' options.
        written |= {
            name: form_of(name, value, source) for name, value in auto.NEEDS.items() if name != "tool"
        }
    elif (
        chosen["n_clusters"] == "auto" and chosen["method"] in ("kmeans", "tree", "mixture") and file.coloring
    ):
        gains = ((2 if e.n_clusters == "auto" else e.n_clusters) - len(e.clusters) for e in edits)
        written["n_clusters"] = max(1, len(file.coloring.colors) - sum(gains))
    return written


def _painting(file: _File, start: Run) -> Painting | None:
    """It held the points themselves. Strokes of a brush that is too fine to touch two give the same."""
    if not (painted := file.painted):
        return None
    data = start.space.data
    if data.example and file.example in EXAMPLES:
        data = read_data(None, example=file.example)
    if painted.origin != ("" if data.example else digest(short_marks(data.source, None))):
        return Painting("another", ())
    points, rows = painted.points, list(painted.rows)
    is_known = len(rows) <= len(points) and all(0 <= row < data.source.n_rows for row in rows)
    require(
        points.ndim == 2 and points.shape[1] == data.source.header.width == 2 and is_known,
        "fit the table",
        "painted",
    )
    before, fine = data.points, (*(1e-9 * np.nanmax(abs(data.points), axis=0, initial=1)).tolist(),)

    def stroke(mode: Any, *stops: Any) -> Stroke:
        return Stroke(mode, tuple((float(x), float(y)) for x, y in stops), fine)

    moves = {
        (*before[row],): to for row, to in zip(rows, points, strict=False) if abs(before[row] - to).max() > 0
    }
    strokes = [stroke("move", start, to) for start, to in moves.items()]
    strokes += [stroke("add", *points[len(rows) :])] if len(points) > len(rows) else []
    strokes += [stroke("erase", point) for point in np.delete(before, rows, axis=0)]
    return Painting("" if data.example else digest_rows(data.source), tuple(strokes))


def _numbered(marks: np.ndarray) -> np.ndarray:
    """Each mark with the count of equal ones before it, so that repeated rows pair off in order."""
    order = np.argsort(marks, kind="stable")
    ordered, repeats = marks[order], np.empty(len(marks), np.uint64)
    repeats[order] = np.arange(len(marks)) - np.searchsorted(ordered, ordered)
    return marks.astype(np.uint64) << 32 | repeats
