"""The saved form of all that the user did. docs/sessions.md describes it for other programs."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, get_type_hints

import numpy as np

from clusterlab._analysis.core.data import Stroke
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.stages import if_ready
from clusterlab._analysis.document.session.outline import Outline, outline_of
from clusterlab._analysis.identity.marks import digest
from clusterlab._analysis.identity.names import Name
from clusterlab._analysis.identity.outcome import Coloring
from clusterlab._analysis.identity.tables import digest_rows, record_table
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds import KINDS
from clusterlab._analysis.state import SETTINGS, State, differing
from clusterlab._files import codec
from clusterlab._files.errors import within
from clusterlab._files.sharing import share
from clusterlab._tables import Source

RELEASE = version("clusterlab")

CHOICES = {
    name: hint
    for name, hint in get_type_hints(State).items()
    if name not in ("space", "options", "edits", "n_discarded", "names", *SETTINGS)
}
"""The annotation of each further part of a ``State``, so that a new one is saved with no line here."""


@dataclass(frozen=True, eq=False)
class Moment:
    """The clusters and their names at one time."""

    settings: dict[str, object]
    """The form of each that differed from the arguments."""
    edits: tuple[Edit, ...] = ()
    names: tuple[Name, ...] = ()


@dataclass(frozen=True, eq=False)
class Given:
    """Stands for what Python passed, to tell whether it passes the same again."""

    digest: str
    by_row: dict[str, np.ndarray]
    """The parts that say something of each row, which are the same if they have moved with their rows."""

    def is_same(self, other: "Given") -> bool:
        mine, theirs = self.by_row, other.by_row
        if self.digest == other.digest or not mine or mine.keys() != theirs.keys():
            return self.digest == other.digest
        return self.digest.split()[0] == other.digest.split()[0] and all(
            np.array_equal(mine[name], theirs[name]) for name in mine
        )


@dataclass(frozen=True, eq=False)
class Call:
    """An assignment or a method's call, which a notebook makes again when it is run again."""

    id: str
    kind: str
    """The method, or the traits that were assigned."""
    given: Given
    before: Moment
    cell: str | None = None
    line: str | None = None
    reads: tuple[str, ...] = ()
    """The lines of its cell that read results just before it."""
    clusters: dict[str, RowSet] | None = None
    """The rows of each cluster that it spoke of, by the ``repr`` of the number or the name."""
    texts: dict[int, str] | None = None
    """The names that it assigned."""
    discarded_by: str | None = None
    """The id of the assignment that discarded its edit."""
    is_lost: bool = False
    """Whether what it did could not be restored, so that it is tried again."""


@dataclass(frozen=True, eq=False)
class Painting:
    canvas: str
    """A digest of the table that it began on, or nothing for an example."""
    strokes: tuple[Stroke, ...]


@dataclass(frozen=True, eq=False)
class Work:
    release: str
    arguments: dict[str, Given]
    header: str
    """A digest of the names of all the table's columns."""
    now: Moment
    choices: dict[str, object]
    is_settled: bool
    """Whether ``coloring`` is the result of ``now``, and not of the settings before."""
    example: str | None
    painting: Painting | None
    coloring: Coloring | None = None
    outline: Outline | None = None
    cell: str | None = None
    """The one that made the explorer."""
    calls: tuple[Call, ...] = ()

    def __post_init__(self) -> None:
        if self.outline:
            with within("outline"):
                count = len(self.coloring.colors) if self.coloring else 0
                self.outline.predictor.check(count, self.outline.preparation.width)

    @property
    def is_empty(self) -> bool:
        return not (self.now.settings or self.now.edits or self.now.names or self.choices or self.painting)


def describe_settings(settings: Mapping[str, Any], source: Source) -> Given:
    """The digest has two words: one for the plain parts, and one for those that go by row."""
    by_row = {n: rows for n in settings if (rows := KINDS[n].by_row(settings[n], source)) is not None}
    forms = [[name, form_of(name, settings[name], source)] for name in sorted(settings)]
    plain = [[name, share(form)[0] if name in by_row else form] for name, form in forms]
    return Given(f"{digest(json.dumps(plain))} {digest(*by_row.values())}", by_row)


def describe_arguments(start: Run) -> dict[str, Given]:
    given = differing(start.state.settings, SETTINGS)
    return {name: describe_settings({name: value}, start.space.source) for name, value in given.items()}


def digest_header(source: Source) -> str:
    return digest(repr(source.header.names or source.header.width))


def form_of(name: str, value: Any, source: Source) -> object:
    return codec.write(KINDS[name].save(value, source))


class Recorder:
    """It writes only what differs from ``start``, so that all else goes on following the arguments."""

    def __init__(self, start: Run) -> None:
        self._start, self._arguments = start, describe_arguments(start)
        self._written: dict[str, tuple[Any, object]] = {}

    def moment(self, run: Run) -> Moment:
        state, source = run.state, run.space.source
        forms = {
            name: self._once(f"setting {name}", value, lambda: form_of(name, value, source))  # noqa: B023
            for name, value in self._start.state.differences(state.settings).items()
        }
        return Moment(forms, state.edits, state.names)

    def write(self, run: Run, calls: tuple[Call, ...], cell: str | None) -> dict[str, object]:
        state, data, now = run.state, run.space.data, self.moment(run)
        shown = run.settled if run.settled and run.settled.space.data is data else None
        choices = {
            name: self._once(name, value, lambda: codec.write(value))
            for name in CHOICES
            if (value := getattr(state, name)) != getattr(self._start.state, name)
        }
        has_rows = (
            state.edits
            or state.names
            or state.groups
            or state.group_names
            or state.selection
            or state.space.set_aside
        )
        outline = outline_of(shown.space, shown.clustering) if shown and has_rows else None
        coloring = Coloring(shown.labels, tuple(shown.colors)) if shown else None
        is_settled = bool(shown and not shown.error and if_ready(lambda: run.outcome))
        canvas = "" if data.example or not data.canvas else digest_rows(data.canvas.source)
        painting, header = Painting(canvas, data.strokes) if data.canvas else None, digest_header(data.source)
        work = Work(RELEASE, {}, header, now, choices, is_settled, data.example, painting, cell=cell)
        table = record_table(run.space)
        return codec.write(work) | {
            "arguments": self._once("arguments", None, lambda: codec.write(self._arguments)),
            "coloring": self._once("coloring", shown, lambda: codec.write(coloring)),
            "outline": self._once("outline", outline, lambda: codec.write(outline, Outline | None)),
            "calls": [self._once(call.id, call, lambda: codec.write(call)) for call in calls],  # noqa: B023
            "table": self._once("table", table, lambda: codec.write(table)),
        }

    def _once(self, place: str, value: Any, write: Any) -> object:
        """Most of what one save packs is in the next too."""
        if place not in self._written or self._written[place][0] is not value:
            self._written[place] = value, write()
        return self._written[place][1]
